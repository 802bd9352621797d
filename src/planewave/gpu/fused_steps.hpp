// The steps that only the fused path uses.
#pragma once

#include "planewave/gpu/common_steps.hpp"

namespace psk::planewave {

// The parts of the turn's table; see TurnArguments.
struct TurnTable {
  void* values;
  char* nonzero;  // (y, x) in the window, with the slabs' pitch
  Interval* intervals;
  unsigned* live;
};

// The values, and where they are not zero. `nonzero` has been cleared.
struct FillTurnTable {
  Coulomb coulomb;
  Shape shape;
  TurnTable table;

  PSK_FN Index size() const {
    return Index{shape.turn_tiles()} * shape.folds() * shape.line[outward][along_z].length *
           shape.turn_columns;
  }

  template <class Real, class Stored>
  PSK_FN void at(Index i) const {
    const GpuLine& z = shape.line[outward][along_z];
    const GpuLine& y = shape.line[outward][along_y];
    const GpuLine& x = shape.line[outward][along_x];
    const auto line = static_cast<unsigned>(i / shape.turn_columns);
    const int flat =
        static_cast<int>(line / z.length / y.folds * shape.turn_columns + i % shape.turn_columns);
    const int pitch = shape.slab_pitch(outward);
    Real value = 0;
    if (flat < shape.fold_slab() && flat % pitch < x.length) {
      const int butterflies = z.length / z.last_radix();
      const auto place = static_cast<int>(line % z.length);
      const int k = z.index_at(place % butterflies * z.last_radix() + place / butterflies);
      const int row = flat / pitch + static_cast<int>(line / z.length % y.folds) * y.length;
      value = static_cast<Real>(coulomb.at(k == 0 ? 0 : z.length - k, (y.origin + row) % y.extent(),
                                           (x.origin + flat % pitch) % x.length));
      if (value != 0) table.nonzero[row * pitch + flat % pitch] = 1;
    }
    static_cast<Real*>(table.values)[i] = value;
  }
};

// Neighbours that share a sector of the slab share their interval.
struct FindIntervals {
  Shape shape;
  TurnTable table;

  PSK_FN Index size() const { return shape.slab_pitch(outward); }

  template <class Real, class Stored>
  PSK_FN void at(Index x) const {
    constexpr int sector = columns_per_sector(sizeof(Real));
    const int height = shape.line[outward][along_y].width;
    int first = height;
    int end = 0;
    for (int y = 0; y < height; ++y) {
      PSK_UNROLL
      for (int i = 0; i < sector; ++i) {
        const bool found = table.nonzero[y * size() + x / sector * sector + i] != 0;
        first = found ? smaller(first, y) : first;
        end = found ? y + 1 : end;
      }
    }
    table.intervals[x] = {static_cast<unsigned short>(smaller(first, end)),
                          static_cast<unsigned short>(larger(end - first, 0))};
  }
};

struct FindLiveColumns {
  Shape shape;
  TurnTable table;

  PSK_FN Index size() const { return shape.turn_tiles(); }

  template <class Real, class Stored>
  PSK_FN void at(Index tile) const {
    const GpuLine& y = shape.line[outward][along_y];
    const int pitch = shape.slab_pitch(outward);
    unsigned bits = 0;
    for (int column = 0; column < shape.turn_columns; ++column) {
      const auto flat = static_cast<int>(tile * shape.turn_columns + column);
      if (flat < shape.fold_slab() && flat % pitch < shape.line[outward][along_x].length &&
          table.intervals[flat % pitch].has_folded(flat / pitch, y.length, y.folds))
        bits |= 1U << column;
    }
    table.live[tile] = bits;
  }
};

}  // namespace psk::planewave
