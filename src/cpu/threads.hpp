// Work on several threads. It is cut into parts by the context's thread count alone, so results do not
// depend on how many threads OpenMP grants.
#pragma once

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

}  // namespace psk::cpu
