#include "gpu/tiling.hpp"

#include <limits>

namespace psk::gpu {

WideDivisor WideDivisor::of(Index divisor) {
  const auto d = static_cast<unsigned long>(divisor);
  const int bits = d == 1 ? 0 : 64 - __builtin_clzl(d - 1);
  return {divisor, static_cast<unsigned long>(ceil_div(static_cast<__uint128_t>((1UL << bits) - d) << 64, d)),
          bits};
}

Tiling::Tiling(const Layout& layout, LaneShape shape)
    : length(layout.extent[0]), outer_axes(smaller(layout.rank - 1, max_outer_axes)) {
  const Index lanes = larger<Index>(1, ceil_div(length / shape.pack, shape.packs));
  while ((1 << group_bits) < smaller<Index>(lanes, warp_size)) ++group_bits;
  tiles = section_tiles = length == 0 ? 0 : ceil_div(lanes, 1 << group_bits);
  if (outer_axes == 0) return;

  // A long row is cut into sections of 2 MiB, so that an operand common to all rows stays in the L2 cache.
  constexpr Index most_section_tiles = 1024;
  const Index sections = ceil_div(tiles, most_section_tiles);
  tiles = section_tiles = ceil_div(tiles, sections);
  for (int axis = 0; axis < outer_axes; ++axis) {
    tiles_per_step[axis] = WideDivisor::of(tiles);
    tiles *= layout.extent[axis + 1];
  }
  if (sections > 1) tiles_per_section = WideDivisor::of(tiles);
  tiles *= sections;
  for (int axis = outer_axes + 1; axis < layout.rank; ++axis) pieces *= layout.extent[axis];
}

OperandSteps::OperandSteps(const Traversal& traversal, int operand, Index piece)
    : data(traversal.layout.data[operand]),
      result_step(traversal.result_step[operand]),
      step(traversal.layout.stride[0][operand] * traversal.layout.element_size[operand]),
      conj_sign(traversal.conj_sign[operand]) {
  const Layout& layout = traversal.layout;
  for (int axis = 1; axis < layout.rank; ++axis) {
    const Index bytes = layout.stride[axis][operand] * layout.element_size[operand];
    if (axis <= max_outer_axes) {
      outer_step[axis - 1] = bytes;
    } else {
      data += piece % layout.extent[axis] * bytes;
      piece /= layout.extent[axis];
    }
  }
}

Teams::Teams(const Tiling& tiling, Index result_count, int multiprocessors, Index most_partials)
    : results(result_count), team_bits(block_bits) {
  // Several rounds of blocks, so that the last one's idle time is small; more only lengthen the final merge.
  constexpr Index blocks_per_multiprocessor = 32;
  const Index enough_blocks = smaller(blocks_per_multiprocessor * multiprocessors, max_shared_results);
  const int groups = block_threads >> tiling.group_bits;
  // A result too short to occupy a block goes to one group, if there are results enough to fill the GPU.
  if (tiling.pieces == 1 && (tiling.tiles <= 1 || (tiling.tiles < groups && results >= enough_blocks))) {
    team_bits = tiling.group_bits;
    return;
  }
  if (tiling.pieces > 1 &&
      (results > max_shared_results || tiling.pieces > std::numeric_limits<int>::max())) {
    refuse(Fault::layout, "the strides leave too many axes that cannot be merged");
  }
  const Index rounds = ceil_div(tiling.tiles, groups);
  const Index most = smaller(enough_blocks, most_partials) / (results * tiling.pieces);
  // No more teams than it takes to finish in as few rounds.
  per_piece = static_cast<int>(ceil_div(rounds, ceil_div(rounds, larger<Index>(most, 1))));
  per_result = static_cast<int>(per_piece * tiling.pieces);
}

}  // namespace psk::gpu
