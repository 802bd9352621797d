// The CPU's map and reduce launchers: how the work is shared among threads. The loops are in cpu/loops.hpp.
#pragma once

#include <vector>

#include "core/traversal.hpp"
#include "cpu/isa.hpp"
#include "cpu/threads.hpp"

namespace psk::cpu {

template <Isa, class Map>
void map_range(const Map& functor, const Traversal& traversal, Range elements);

template <Isa, class Reduction>
void reduce_range(const Reduction& functor, const Traversal& traversal, Index result, Range elements,
                  typename Reduction::Total& total);

// Threads meet at multiples of this many elements, so they seldom share a cache line.
constexpr Index share_granule = 64;

template <class Map>
void map(Isa isa, int threads, const Map& functor, const Traversal& traversal) {
  void (*loop)(const Map&, const Traversal&, Range) = nullptr;
  with_isa(isa, [&](auto set) { loop = map_range<decltype(set)::value, Map>; });
  const int parts = parts_for(threads, traversal.bytes());
  parallel(parts, [&](int part) {
    loop(functor, traversal, share(traversal.layout.size, parts, part, share_granule));
  });
}

template <class Reduction>
void reduce(Isa isa, int threads, const Reduction& functor, const Traversal& traversal) {
  using Total = typename Reduction::Total;
  void (*loop)(const Reduction&, const Traversal&, Index, Range, Total&) = nullptr;
  with_isa(isa, [&](auto set) { loop = reduce_range<decltype(set)::value, Reduction>; });
  const int parts = parts_for(threads, traversal.bytes());
  const Index size = traversal.layout.size;

  // Each thread takes equally many whole results, and then a share of each that is left.
  const Index each = traversal.results / parts;
  const Index left = traversal.results % parts;
  std::vector<Total> shares(left * parts);
  parallel(parts, [&](int part) {
    for (Index result = part * each; result < (part + 1) * each; ++result) {
      Total total;
      loop(functor, traversal, result, {0, size}, total);
      functor.finish(total, result);
    }
    for (Index i = 0; i < left; ++i) {
      loop(functor, traversal, parts * each + i, share(size, parts, part, share_granule),
           shares[i * parts + part]);
    }
  });
  for (Index i = 0; i < left; ++i) {
    Total total = Total::start();
    for (int part = 0; part < parts; ++part) total.merge(shares[i * parts + part]);
    functor.finish(total, parts * each + i);
  }
}

}  // namespace psk::cpu
