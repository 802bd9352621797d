// How a map or reduction is cut up among GPU threads. Plain host code.
//
// A pack is as many neighbouring elements as make 16 bytes of the widest operand. A group of lanes, a warp at
// most, takes a tile: a stretch of the innermost axis with a few packs for each lane. A reduction gives each
// result to one or more teams of groups.
#pragma once

#include "core/functor.hpp"
#include "core/traversal.hpp"
#include "gpu/runtime.hpp"

namespace psk::gpu {

constexpr int block_bits = 8;
constexpr int block_threads = 1 << block_bits;

// Kernels walk this many axes beyond the innermost; for any more the host launches piece after piece.
constexpr int max_outer_axes = 4;

struct LaneShape {
  int pack;   // elements
  int packs;  // loaded from each operand before the first is used
};

// Four packs in flight hide the memory's latency. Beyond 48 registers of them, the threads that no longer fit
// cost more than that gains.
template <class... O>
constexpr LaneShape lane_shape(OperandList<O...> /*operands*/) {
  std::size_t widest = 0;
  ((widest = larger(widest, sizeof(typename O::Type))), ...);
  const std::size_t pack = 16 / widest;
  return {static_cast<int>(pack), pack * ((O::steady ? 0 : sizeof(typename O::Type)) + ...) > 48 ? 2 : 4};
}

// As Divisor, for any Index.
struct WideDivisor {
  Index value;
  unsigned long multiplier;
  int shift;

  static WideDivisor of(Index divisor);

  // Returns the quotient and leaves the remainder in n.
  PSK_FN Index take(Index& n) const {
    const auto dividend = static_cast<unsigned long>(n);
    const auto high = static_cast<unsigned long>((static_cast<__uint128_t>(dividend) * multiplier) >> 64);
    const auto quotient = static_cast<Index>((high + dividend) >> shift);
    n -= quotient * value;
    return quotient;
  }
};

struct Tiling {
  Tiling(const Layout& layout, LaneShape shape);

  Index length;  // of the innermost axis
  Index tiles;   // of one result in one piece
  Index pieces = 1;
  int group_bits = 0;  // a group has 2^group_bits lanes
  int outer_axes;
  // Tiles are numbered along a section of a row, then over the outer axes, then over the sections.
  Index section_tiles;
  WideDivisor tiles_per_section = {};  // zero if there is only one
  WideDivisor tiles_per_step[max_outer_axes] = {};
};

// Steps count bytes.
struct OperandSteps {
  OperandSteps(const Traversal& traversal, int operand, Index piece);

  char* data;
  Index result_step;
  Index step;
  Index outer_step[max_outer_axes] = {};
  int conj_sign;
};

// Results that several teams share, and so the tickets that a context keeps.
constexpr Index max_shared_results = 8192;

struct Teams {
  // No more than `most_partials` totals are left in memory, unless the pieces need more.
  Teams(const Tiling& tiling, Index result_count, int multiprocessors, Index most_partials);

  Index blocks() const { return ceil_div(results * per_piece, block_threads >> team_bits); }
  Index partial_count() const { return per_result > 1 ? results * per_result : 0; }

  Index results;
  int team_bits;      // a team is one group, or a block
  int per_piece = 1;  // teams for each result
  int per_result = 1;
  int piece = 0;
  // Where teams share a result, each leaves its total and takes a ticket, and the last one merges them in
  // order. Tickets are zero between calls.
  void* partials = nullptr;
  unsigned* tickets = nullptr;
};

// Both are defined in gpu/kernels.cuh.
template <class Map>
void map(const Queue& queue, const Map& functor, const Traversal& traversal, const Tiling& tiling);

template <class Reduction>
void reduce(const Queue& queue, const Reduction& functor, const Traversal& traversal, const Tiling& tiling,
            Teams teams);

}  // namespace psk::gpu
