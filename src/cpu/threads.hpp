// Work on several threads. It is cut into parts by the context's thread count alone, so results do not
// depend on how many threads OpenMP grants.
#pragma once

#include <atomic>

#include "core/portable.hpp"

namespace psk::cpu {

int default_threads();

// Into how many parts, at most `threads`, to cut work that moves `bytes`: small work wakes no thread.
int parts_for(int threads, Index bytes);

void run_parts(int parts, void (*run)(const void* body, int part), const void* body);

// body(part) for each part, in parallel. The body must not throw.
template <class Body>
PSK_FN void parallel(int parts, const Body& body) {
  run_parts(
      parts, [](const void* erased, int part) { (*static_cast<const Body*>(erased))(part); }, &body);
}

// How far a part has come. It fills a cache line, which the other parts leave alone until they ask.
class alignas(64) Progress {
 public:
  // Returns the steps before.
  Index advance(Index steps);
  // Returns the steps so far, once they are as many. Only a later part may wait, since a thread that has
  // several takes them in order.
  Index await(Index steps) const;

 private:
  std::atomic<Index> steps_{0};
};

struct Range {
  Index begin, end;
};

// One of `parts` nearly equal pieces of [0, count), cut at multiples of `granule`.
PSK_FN constexpr Range share(Index count, int parts, int part, Index granule = 1) {
  const Index granules = ceil_div(count, granule);
  const Index each = granules / parts;
  const Index extra = granules % parts;
  const Index first = part * each + smaller<Index>(part, extra);
  const Index last = first + each + (part < extra ? 1 : 0);
  return {smaller(first * granule, count), smaller(last * granule, count)};
}

// body(item) for the part's share of [0, count), and then for what is left of the others'. So a core that is
// slow, or shared, delays no other. With several parts, `progress` has an element for each, which starts at
// zero.
template <class Body>
PSK_FN void share_and_help(Index count, int parts, int part, Progress* progress, const Body& body) {
  constexpr int most_helped = 15;  // asking takes a cache miss
  const Index piece = parts == 1 ? count : 4;
  for (int turn = 0; turn < smaller(parts, 1 + most_helped); ++turn) {
    const int owner = (part + turn) % parts;
    const Range items = share(count, parts, owner);
    for (Index end = items.begin; end < items.end;) {
      const Index first = items.begin + (parts == 1 ? 0 : progress[owner].advance(piece));
      end = smaller(first + piece, items.end);
      for (Index item = first; item < end; ++item) body(item);
    }
  }
}

}  // namespace psk::cpu
