// The z pass. A block takes a tile of neighbouring columns of one unit, kept as (z, column) in shared memory.
#pragma once

#include "planewave/gpu/stage.hpp"

namespace psk::planewave {

// Only if Scaled do the operands' factors act, and may a unit have several directions.
template <class Config, int Side, bool Scaled>
class ColumnTile {
 public:
  using Real = typename Config::Real;
  using Stored = typename Config::Stored;

  // Coming out of more than two folds, several rows of columns read the same part of the slabs. The tiles
  // then go strip by strip along y, so that those reads meet in the L2 cache.
  PSK_FN ColumnTile(const ColumnArguments& arguments, unsigned block, void* shared)
      : arguments_(arguments),
        tile_(Side == outward && folds > 2 ? arguments.strips[block % arguments.tiles]
                                           : block % arguments.tiles),
        index_(block / arguments.tiles),
        member_(arguments.units.member_of(arguments.first_unit + index_)),
        shared_(static_cast<Packed<Real>*>(shared)),
        twiddles_(static_cast<const Packed<Real>*>(arguments.twiddles)) {}

  template <class Block>
  PSK_FN void run(Block& block) const {
    if constexpr (Side == inward) {
      forward(block);
    } else {
      const int directions = Scaled ? arguments_.units.directions : 1;
      PSK_NO_UNROLL
      for (int direction = 0; direction < directions; ++direction)
        back(block, index_ * directions + direction, direction);
    }
  }

 private:
  static constexpr int length = Config::shape().line[Side][along_z].length;
  static constexpr int width = Config::shape().line[Side][along_z].width;
  static constexpr int stages = Config::shape().line[Side][along_z].stages;
  static constexpr int folds = Config::shape().folds();
  static constexpr int columns = Config::shape().tile_columns;
  static constexpr int slab_pitch = Config::shape().slab_pitch(Side);

  template <class Block>
  PSK_FN void forward(Block& block) const {
    const unsigned unit = Scaled ? arguments_.units.unit_of(index_) : index_;
    const auto direction = static_cast<int>(index_ - unit * arguments_.units.directions);
    const UnitReader<Stored> read(arguments_.in.psi, arguments_.units, arguments_.first_unit + unit);
    const auto coefficient = [&](int at) {
      Complex<Stored> factor = {};
      if (Scaled && at >= 0) factor = arguments_.in.factor<Stored>(at, direction);
      return convert<Complex<Real>>(Scaled ? factor * read(at) : read(at));
    };
    unrolled<stages>([&](auto tag) {
      constexpr int stage = decltype(tag)::value;
      // Not before the first stage, whose loads would then wait for the weight.
      if (stage > 0 && read.skipped()) return;
      for_butterflies<stage>(block, [&](auto& fly, unsigned column) {
        if constexpr (stage == 0) {
          fly.forward([&](unsigned position) { return coefficient(entry(position, column)); });
        } else {
          fly.template forward_from<columns>(shared_ + column);
        }
        if constexpr (stage == stages - 1) {
          write_slabs(fly, column);
        } else {
          fly.template write_legs<columns>(shared_ + column);
        }
      });
    });
  }

  template <class Block>
  PSK_FN void back(Block& block, unsigned slab, int direction) const {
    unrolled<stages>([&](auto tag) {
      constexpr int stage = stages - 1 - decltype(tag)::value;
      for_butterflies<stage>(block, [&](auto& fly, unsigned column) {
        if constexpr (stage == stages - 1) {
          read_slabs(fly, slab, column);
        } else {
          fly.template read_legs<columns>(shared_ + column);
        }
        if constexpr (stage == 0) {
          write_bands(fly, direction, column);
        } else {
          fly.template back_to<columns>(shared_ + column);
        }
      });
    });
  }

  template <int Stage, class Block, class Body>
  PSK_FN void for_butterflies(Block& block, Body&& body) const {
    using Fly = Butterfly<Config, Side, along_z, Stage>;
    block.phase([&](int thread) {
      for_items<columns * Fly::count, Config::shape().columns.threads>(thread, [&](unsigned item) {
        Fly fly(item / columns, twiddles_);
        body(fly, item % columns);
      });
    });
  }

  PSK_FN int entry(unsigned position, unsigned column) const {
    const Index tile = (arguments_.units.first_member + member_) * arguments_.tiles + tile_;
    return (arguments_.entries + tile * (width * columns))[position * columns + column];
  }
  PSK_FN ColumnPlace place(unsigned column) const { return arguments_.places[tile_ * columns + column]; }

  // The plane of a last-stage butterfly's leg 0; leg a is a * count planes further on.
  template <class Fly>
  PSK_FN Packed<Real>* first_plane(const Fly& fly, unsigned slab, int plane) const {
    return static_cast<Packed<Real>*>(arguments_.slabs) +
           (Index{slab} * length + result_index<Config, Side, along_z>(fly.first)) * plane;
  }

  template <class Fly>
  PSK_FN void write_slabs(const Fly& fly, unsigned column) const {
    constexpr int plane = Config::shape().in_slab();
    const ColumnPlace at = place(column);
    if (at.y < 0) return;
    Packed<Real>* const to = first_plane(fly, index_, plane) + (at.y * slab_pitch + at.x);
    PSK_UNROLL
    for (int a = 0; a < Fly::radix; ++a) to[Index{a} * Fly::count * plane].set(fly.leg[a]);
  }

  // The sum over the folds, each times the conjugate of the factor that folded this y into it.
  template <class Fly>
  PSK_FN void read_slabs(Fly& fly, unsigned slab, unsigned column) const {
    constexpr Shape shape = Config::shape();
    constexpr int plane = shape.out_slab();
    constexpr int fold_slab = shape.fold_slab();
    const ColumnPlace at = place(column);
    PSK_UNROLL
    for (int a = 0; a < Fly::radix; ++a) fly.leg[a] = {};
    if (at.y < 0 || at.x >= shape.line[outward][along_x].width) return;
    const auto row = static_cast<unsigned>(at.y);
    const Packed<Real>* const from =
        first_plane(fly, slab, plane) + (row % shape.line[outward][along_y].length * slab_pitch + at.x);
    PSK_UNROLL
    for (int a = 0; a < Fly::radix; ++a) fly.leg[a] = from[Index{a} * Fly::count * plane].get();
    PSK_NO_UNROLL
    for (int fold = 1; fold < folds; ++fold) {
      const Complex<Real> w = fold_factor<Config>(twiddles_, fold, row);
      PSK_UNROLL
      for (int a = 0; a < Fly::radix; ++a) {
        const Complex<Real> x = from[Index{a} * Fly::count * plane + fold * fold_slab].get();
        fly.leg[a] = {fly.leg[a].re + x.re * w.re + x.im * w.im, fly.leg[a].im + x.im * w.re - x.re * w.im};
      }
    }
  }

  // All reads come before the first write, which would otherwise hold up each later one.
  template <class Fly>
  PSK_FN void write_bands(Fly& fly, int direction, unsigned column) const {
    constexpr int outputs = Config::shape().line[Side][along_z].inputs(0);
    const Sink& sink = arguments_.out;
    const Index band = arguments_.first_unit + index_;
    int wave[outputs];
    Complex<Stored> result[outputs] = {};
    PSK_UNROLL
    for (int j = 0; j < outputs; ++j) {
      const unsigned position = fly.first + j * Fly::span;
      wave[j] = position < width ? entry(position, column) : -1;
      if (wave[j] >= sink.out.count) wave[j] = -1;
    }
    fly.back([&](unsigned position, Complex<Real> value) {
      const unsigned j = (position - fly.first) / Fly::span;
      result[j] = sink.term<Stored, Scaled>(larger(wave[j], 0), direction, 1, [&](int) { return value; });
    });
    if (direction > 0) {
      PSK_UNROLL
      for (int j = 0; j < outputs; ++j) {
        if (wave[j] >= 0) result[j] += sink.out.at<Stored>(band, wave[j]);
      }
    } else if (sink.reads()) {
      PSK_UNROLL
      for (int j = 0; j < outputs; ++j) {
        if (wave[j] >= 0) result[j] += sink.addend<Stored, Scaled>(band, wave[j], member_);
      }
    }
    PSK_UNROLL
    for (int j = 0; j < outputs; ++j) {
      if (wave[j] >= 0) sink.out.at<Stored>(band, wave[j]) = result[j];
    }
  }

  const ColumnArguments& arguments_;
  unsigned tile_;
  unsigned index_;  // of the slab going in, and of the unit coming out
  Index member_;    // a set's units have one direction
  Packed<Real>* shared_;
  const Packed<Real>* twiddles_;
};

}  // namespace psk::planewave
