// The loops behind cpu/launch.hpp. A family's CPU file includes this first, and names its functors in
// PSK_CPU_MAP and PSK_CPU_REDUCE.
#pragma once

// With either of these on, g++ 12 turns a functor's selects into branches and leaves the loop scalar.
#ifndef __clang__
#pragma GCC optimize("no-tree-pre", "no-trapping-math")
#endif

#include <type_traits>
#include <utility>

#include "core/functor.hpp"
#include "cpu/launch.hpp"
#include "cpu/prefetch.hpp"
#include "cpu/rows.hpp"
#include "cpu/target.hpp"

namespace psk::cpu {
namespace {

// The vectorised loop has this fixed length, which fills the widest register with floats and needs no
// remainder loop. A reduction keeps as many totals.
constexpr int block = 16;

// An operand along one run.
template <class O>
struct Cursor {
  using T = typename O::Type;
  T* at;
  Index stride;
  RealOf<T> conj_sign;

  // A repeated value is spread over `spare`, so that one loop serves the strides 0 and 1.
  PSK_FN Cursor in_blocks(void* spare) const {
    if (O::written || stride != 0) return *this;
    const T value = *at;
    for (int lane = 0; lane < block; ++lane) static_cast<T*>(spare)[lane] = value;
    return {static_cast<T*>(spare), 0, conj_sign};
  }
};

// Apart from the loop, since OpenMP would turn each temporary inside it into an array.
template <bool Dense, class Step, class... O>
PSK_FN void run_lane(Step& step, int lane, Index index, const Cursor<O>&... cursors) {
  step(lane, Element<O>(cursors.at + (Dense ? index : index * cursors.stride), cursors.conj_sign)...);
}

// A prefetch speeds up a loop over one array by a tenth or more, and one that only reads complex floats,
// whose shuffles hold its loads back, by 15 to 35%. It slows other loops over two or three arrays, and on
// Zen 4 also those over one array of real doubles, by as much as Zen 3 gains there.
template <class... O>
constexpr bool prefetches = sizeof...(O) == 1 || (!(O::written || ...) &&
                                                  (std::is_same_v<typename O::Type, Complex<float>> || ...));

template <class Step, class... O>
PSK_FN void run_blocks(Step& step, Index blocks, Cursor<O>... cursors) {
  for (Index done = 0; done < blocks; ++done) {
    if constexpr (prefetches<O...>) (prefetch<block * sizeof(typename O::Type)>(cursors.at, 2048), ...);
#pragma omp simd
    for (int lane = 0; lane < block; ++lane) run_lane<true>(step, lane, lane, cursors...);
    ((cursors.at += cursors.stride * block), ...);
  }
}

template <class Step, class... O, std::size_t... K>
PSK_FN void run_row(Step& step, const Rows& row, std::index_sequence<K...> /*operands*/,
                    Cursor<O>... cursors) {
  const Index length = row.length;
  const Index blocks = row.contiguous ? length / block : 0;
  alignas(64) char spare[sizeof...(O)][block * sizeof(Complex<double>)];
  if (blocks > 0) run_blocks(step, blocks, cursors.in_blocks(spare[K])...);
    // Kept scalar: vector versions of this loop would double the build time.
#ifdef __clang__
#pragma clang loop vectorize(disable)
#else
#pragma omp simd safelen(1) simdlen(1)
#endif
  for (Index i = blocks * block; i < length; ++i)
    run_lane<false>(step, static_cast<int>(i & (block - 1)), i, cursors...);
}

// step(lane, elements...) for each element of the range.
template <class Step, class... O, std::size_t... K>
PSK_FN void run_rows(Step& step, const Traversal& traversal, Index result, Range elements,
                     OperandList<O...> /*types*/, std::index_sequence<K...> operands) {
  for (Rows row(traversal, result, elements); row.next();) {
    run_row(step, row, operands,
            Cursor<O>{reinterpret_cast<typename O::Type*>(row.data[K]), traversal.layout.stride[0][K],
                      static_cast<RealOf<typename O::Type>>(traversal.conj_sign[K])}...);
  }
}

template <class Map>
struct MapStep {
  Map functor;  // a copy, which the loop's stores cannot alias

  template <class... O>
  PSK_FN void operator()(int /*lane*/, Element<O>... elements) const {
    visit_element(functor, elements...);
  }
};

template <class Reduction>
struct ReduceStep {
  using Total = typename Reduction::Total;
  const Reduction& functor;
  typename Total::Part (&totals)[Total::count][block];

  PSK_FN Total get(int lane) const {
    Total total;
    PSK_UNROLL
    for (int i = 0; i < Total::count; ++i) total.part[i] = totals[i][lane];
    return total;
  }

  PSK_FN void set(int lane, const Total& total) const {
    PSK_UNROLL
    for (int i = 0; i < Total::count; ++i) totals[i][lane] = total.part[i];
  }

  // Merges all lanes into the first, by halves, so that few merges wait for each other.
  template <int Half = block / 2>
  PSK_FN void fold() const {
    PSK_UNROLL
    for (int lane = 0; lane < Half; ++lane) {
      Total total = get(lane);
      total.merge(get(lane + Half));
      set(lane, total);
    }
    if constexpr (Half > 1) fold<Half / 2>();
  }

  template <class... O>
  PSK_FN void operator()(int lane, Element<O>... elements) const {
    Total total = get(lane);
    visit_element(Accumulate<Reduction>{functor, total}, elements...);
    set(lane, total);
  }
};

}  // namespace

template <Isa, class Map>
void map_range(const Map& functor, const Traversal& traversal, Range elements) {
  using Operands = typename Map::Operands;
  const MapStep<Map> step = {functor};
  run_rows(step, traversal, 0, elements, Operands{}, std::make_index_sequence<Operands::count>{});
}

template <Isa, class Reduction>
void reduce_range(const Reduction& functor, const Traversal& traversal, Index result, Range elements,
                  typename Reduction::Total& total) {
  using Operands = typename Reduction::Operands;
  using Total = typename Reduction::Total;
  const Reduction copy = functor;
  alignas(64) typename Total::Part totals[Total::count][block];
  const ReduceStep<Reduction> step = {copy, totals};
  for (int lane = 0; lane < block; ++lane) step.set(lane, Total::start());
  run_rows(step, traversal, result, elements, Operands{}, std::make_index_sequence<Operands::count>{});
  step.fold();
  total = step.get(0);
}

}  // namespace psk::cpu

#define PSK_CPU_MAP(...) \
  template void cpu::map_range<cpu::this_isa>(const __VA_ARGS__&, const Traversal&, cpu::Range);
#define PSK_CPU_REDUCE(...)                                                                               \
  template void cpu::reduce_range<cpu::this_isa>(const __VA_ARGS__&, const Traversal&, Index, cpu::Range, \
                                                 __VA_ARGS__::Total&);
