// Maps and sums on the CPU over interleaved bands: those that lie closer together than their plane waves.
//
// A chunk is a few plane waves of all bands, and is one dense run to the loops. An operand that is not dense
// in that order, such as a value for each band, is first written out in a buffer. Each place of a chunk has a
// total of its own, and the places of a band are merged at the end. Where the bands of one plane wave
// are a long enough run by themselves, nothing is copied.
#pragma once

#include <vector>

#include "bands/into_totals.hpp"
#include "context/context.hpp"
#include "cpu/launch.hpp"

namespace psk {

// Whether the CPU should take these arrays in chunks.
bool interleaved(const Context& context, std::initializer_list<const Array*> arrays);

// A map whose last operands are the parts of the totals, if it has any.
struct ChunkStep {
  static constexpr int most_total_parts = 2;

  const void* functor;
  void (*run)(const void* functor, const Traversal& chunk, cpu::Range elements);
  unsigned read, written;  // a bit for each operand

  template <cpu::Isa Set, class Map, class... O>
  static ChunkStep of(const Map& map, OperandList<O...> /*operands*/) {
    ChunkStep step = {&map, nullptr, 0, 0};
    step.run = [](const void* erased, const Traversal& chunk, cpu::Range elements) {
      cpu::map_range<Set>(*static_cast<const Map*>(erased), chunk, elements);
    };
    unsigned bit = 1;
    ((step.read |= O::read ? bit : 0, step.written |= O::written ? bit : 0, bit *= 2), ...);
    return step;
  }
};

// For a range of the points of every band. Adds to totals[part * bands.results + band].
template <cpu::Isa Set>
void run_chunks(const ChunkStep& step, const Traversal& bands, cpu::Range points, int total_parts,
                double* totals);

// On the context's threads. Returns the totals, in that order.
std::vector<double> run_interleaved(const Context& context, const ChunkStep& step, const Traversal& bands,
                                    int total_parts);

template <class Map>
std::vector<double> map_interleaved(const Context& context, const Map& functor, const Traversal& bands) {
  using Operands = typename Map::Operands;
  ChunkStep step = {};
  cpu::with_isa(context.isa(),
                [&](auto isa) { step = ChunkStep::of<decltype(isa)::value>(functor, Operands{}); });
  return run_interleaved(context, step, bands, Operands::count - bands.layout.operands);
}

// finish(total, band) for each band.
template <class Reduction, class Finish>
void sum_interleaved(const Context& context, const Reduction& functor, const Traversal& bands,
                     const Finish& finish) {
  using Total = typename Reduction::Total;
  static_assert(Total::count <= ChunkStep::most_total_parts);
  const std::vector<double> totals = map_interleaved(context, IntoTotals<Reduction>{functor}, bands);
  for (Index band = 0; band < bands.results; ++band) {
    Total total = {};
    for (int part = 0; part < Total::count; ++part) total.part[part] = totals[part * bands.results + band];
    finish(total, band);
  }
}

}  // namespace psk
