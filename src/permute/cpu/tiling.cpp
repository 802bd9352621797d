#include "permute/cpu/tiling.hpp"

namespace psk::permute {
namespace {

// The leading axes of one array, as far as a tile covers them.
struct Side {
  int order[max_rank];
  int covered = 0;    // how many lie wholly in the tile
  Index stretch = 1;  // elements in those
  bool stuck = false;
};

}  // namespace

NestTiling::NestTiling(const Nest& whole, Index element_size) : whole_(whole) {
  grow(element_size);
  order_corners();
}

// Doubles the shorter of the tile's stretches, in the input or the output, until the tile is full.
void NestTiling::grow(Index element_size) {
  const int rank = whole_.rank;
  Side in;
  Side out;
  order_by_input(whole_, in.order);
  for (int k = 0; k < rank; ++k) {
    out.order[k] = k;
    extent_[k] = 1;
  }
  const auto stretch_of = [&](Side& side) {
    for (; side.covered < rank; ++side.covered) {
      const int axis = side.order[side.covered];
      if (extent_[axis] < whole_.loop[axis].extent) return side.stretch * extent_[axis];
      side.stretch *= extent_[axis];
    }
    side.stuck = true;
    return side.stretch;
  };

  Index bytes = element_size;
  for (;;) {
    const Index in_stretch = stretch_of(in);
    const Index out_stretch = stretch_of(out);
    if (in.stuck && out.stuck) break;
    Side& side = out.stuck || (!in.stuck && in_stretch < out_stretch) ? in : out;
    const int axis = side.order[side.covered];
    const Loop& loop = whole_.loop[axis];
    const Index now = extent_[axis];
    const Index slice = bytes / now;
    const bool shared = loop.from == element_size && loop.to == element_size;
    const Index most = shared ? max_tile_bytes / slice : smaller(max_tile_bytes / slice, max_tile_extent);
    // An axis that is nearly covered is taken whole, which spares a thin tile at its end.
    extent_[axis] = loop.extent <= smaller(3 * now, most) ? loop.extent : smaller(2 * now, most);
    side.stuck = extent_[axis] == now;
    bytes = slice * extent_[axis];
  }

  // Pieces of about one length, and of whole cache lines where they are long enough.
  for (const Side* side : {&in, &out}) {
    if (side->covered == rank) continue;
    const int axis = side->order[side->covered];
    const Index length = whole_.loop[axis].extent;
    const Index step = side->stretch * element_size;
    const Index granule = cache_line / smaller(cache_line, step & -step);
    const Index most = extent_[axis] < 2 * granule ? extent_[axis] : extent_[axis] / granule * granule;
    extent_[axis] = smaller(most, round_up(ceil_div(length, ceil_div(length, most)), granule));
  }
}

// The next tile goes on where this one ends in the input, which meets the same pages again.
void NestTiling::order_corners() {
  Nest steps;
  for (int k = 0; k < whole_.rank; ++k) {
    const Loop& loop = whole_.loop[k];
    const Index pieces = ceil_div(loop.extent, extent_[k]);
    steps.add({pieces, loop.from * extent_[k], loop.to * extent_[k]});
    count_ *= pieces;
  }
  int order[max_rank];
  order_by_input(steps, order);
  for (int k = 0; k < steps.rank; ++k) {
    if (steps.loop[order[k]].extent == 1) continue;
    axis_of_[corners_.rank] = order[k];
    corners_.add(steps.loop[order[k]]);
  }
}

unsigned NestTiling::shape_at(const NestWalk& corner) const {
  unsigned shortened = 0;
  for (int k = 0; k < corners_.rank; ++k) {
    const int axis = axis_of_[k];
    if ((corner.index[k] + 1) * extent_[axis] > whole_.loop[axis].extent) shortened |= 1U << axis;
  }
  return shortened;
}

void NestTiling::tile_at(const NestWalk& corner, Nest& tile) const {
  const unsigned shortened = shape_at(corner);
  tile.rank = 0;
  for (int axis = 0; axis < whole_.rank; ++axis) {
    const Loop& loop = whole_.loop[axis];
    const Index extent = (shortened >> axis & 1) != 0 ? loop.extent % extent_[axis] : extent_[axis];
    if (extent > 1) tile.add({extent, loop.from, loop.to});
  }
}

}  // namespace psk::permute
