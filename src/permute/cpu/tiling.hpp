// Cuts a move into tiles that fit the cache and have long stretches in both arrays.
#pragma once

#include "permute/cpu/nest.hpp"

namespace psk::permute {

// A tile, its stage and the next tile stay in a second-level cache of 512 KiB. Reversals of axes measured a
// tenth slower with 64 KiB and with 192 KiB.
constexpr Index max_tile_bytes = Index{96} << 10;

// A tile is no longer than this along an axis, unless both arrays are contiguous there.
constexpr Index max_tile_extent = 1024;

class NestTiling {
 public:
  // The loops of `whole` are in the output's order.
  NestTiling(const Nest& whole, Index element_size);

  Index count() const { return count_; }

  // Its points are the tiles' corners.
  const Nest& corners() const { return corners_; }

  // The loops of the tile at a corner, in the output's order and without those of extent 1.
  void tile_at(const NestWalk& corner, Nest& tile) const;

  // Tiles with the same number have the same loops.
  unsigned shape_at(const NestWalk& corner) const;

 private:
  void grow(Index element_size);
  void order_corners();

  const Nest& whole_;
  Index extent_[max_rank];  // of a tile that no edge shortens
  Nest corners_;
  int axis_of_[max_rank];  // each of the corners' loops
  Index count_ = 1;
};

}  // namespace psk::permute
