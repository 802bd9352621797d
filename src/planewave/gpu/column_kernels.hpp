// The z pass. A block takes a tile of neighbouring columns of one unit, kept as (z, column) in shared memory.
#pragma once

#include "planewave/gpu/stage.hpp"

namespace psk::planewave {

template <class Config>
class ColumnTile {
 public:
  using Real = typename Config::Real;

  // Coming back from more than two folds, several rows of columns read the same part of the slabs. The tiles
  // then go strip by strip along y, so that those reads meet in the L2 cache.
  PSK_FN ColumnTile(const ColumnArguments& arguments, bool back, unsigned block, void* shared)
      : arguments_(arguments),
        tile_(back && folds > 2 ? arguments.strips[block % arguments.tiles] : block % arguments.tiles),
        unit_(block / arguments.tiles),
        shared_(static_cast<Packed<Real>*>(shared)),
        twiddles_(static_cast<const Packed<Real>*>(arguments.twiddles)) {}

  template <class Block>
  PSK_FN void forward(Block& block) const {
    const UnitReader<Real> read(arguments_.in, arguments_.units, arguments_.first_unit + unit_);
    unrolled<stages>([&](auto tag) {
      constexpr int stage = decltype(tag)::value;
      // Not before the first stage, whose loads would then wait for the weight.
      if (stage > 0 && read.skipped()) return;
      for_butterflies<stage>(block, [&](auto& fly, unsigned column) {
        if constexpr (stage == 0) {
          fly.forward([&](unsigned position) { return read(entry(position, column)); });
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
  PSK_FN void back(Block& block) const {
    unrolled<stages>([&](auto tag) {
      constexpr int stage = stages - 1 - decltype(tag)::value;
      for_butterflies<stage>(block, [&](auto& fly, unsigned column) {
        if constexpr (stage == stages - 1) {
          read_slabs(fly, column);
        } else {
          fly.template read_legs<columns>(shared_ + column);
        }
        if constexpr (stage == 0) {
          write_bands(fly, column);
        } else {
          fly.template back_to<columns>(shared_ + column);
        }
      });
    });
  }

 private:
  static constexpr int length = Config::shape().line[along_z].length;
  static constexpr int width = Config::shape().line[along_z].width;
  static constexpr int stages = Config::shape().line[along_z].stages;
  static constexpr int folds = Config::shape().line[along_y].folds;
  static constexpr int columns = Config::shape().tile_columns;
  static constexpr int slab_pitch = Config::shape().slab_pitch();

  template <int Stage, class Block, class Body>
  PSK_FN void for_butterflies(Block& block, Body&& body) const {
    using Fly = Butterfly<Config, along_z, Stage>;
    block.phase([&](int thread) {
      for_items<columns * Fly::count, Config::shape().column_threads>(thread, [&](unsigned item) {
        Fly fly(item / columns, twiddles_);
        body(fly, item % columns);
      });
    });
  }

  PSK_FN int entry(unsigned position, unsigned column) const {
    return (arguments_.entries + Index{tile_} * (width * columns))[position * columns + column];
  }
  PSK_FN ColumnPlace place(unsigned column) const { return arguments_.places[tile_ * columns + column]; }

  // The slab of a last-stage butterfly's leg 0; leg a is a * count planes further on.
  template <class Fly>
  PSK_FN Packed<Real>* first_slab(const Fly& fly, int slab) const {
    return static_cast<Packed<Real>*>(arguments_.slabs) +
           (Index{unit_} * length + result_index<Config, along_z>(fly.first)) * slab;
  }

  template <class Fly>
  PSK_FN void write_slabs(const Fly& fly, unsigned column) const {
    constexpr int slab = Config::shape().in_slab();
    const ColumnPlace at = place(column);
    if (at.y < 0) return;
    Packed<Real>* const to = first_slab(fly, slab) + (at.y * slab_pitch + at.x);
    PSK_UNROLL
    for (int a = 0; a < Fly::radix; ++a) to[Index{a} * Fly::count * slab].set(fly.leg[a]);
  }

  // The sum over the folds, each times the conjugate of the factor that folded this y into it.
  template <class Fly>
  PSK_FN void read_slabs(Fly& fly, unsigned column) const {
    constexpr Shape shape = Config::shape();
    constexpr GpuLine y = shape.line[along_y];
    constexpr int slab = shape.out_slab();
    constexpr int fold_slab = slab / y.folds;
    constexpr int fold_twiddles = y.twiddle_count();
    constexpr int factors = shape.y_twiddles() + y.twiddle_start(y.stages);
    constexpr unsigned span = y.span(0);
    const ColumnPlace at = place(column);
    PSK_UNROLL
    for (int a = 0; a < Fly::radix; ++a) fly.leg[a] = {};
    if (at.y < 0 || at.x >= shape.line[along_x].width) return;
    const auto row = static_cast<unsigned>(at.y);
    const Packed<Real>* const from = first_slab(fly, slab) + (row % y.length * slab_pitch + at.x);
    PSK_UNROLL
    for (int a = 0; a < Fly::radix; ++a) fly.leg[a] = from[Index{a} * Fly::count * slab].get();
    PSK_NO_UNROLL
    for (int fold = 1; fold < y.folds; ++fold) {
      const Complex<Real> w = twiddles_[factors + fold * fold_twiddles + row / span].get();
      PSK_UNROLL
      for (int a = 0; a < Fly::radix; ++a) {
        const Complex<Real> x = from[Index{a} * Fly::count * slab + fold * fold_slab].get();
        fly.leg[a] = {fly.leg[a].re + x.re * w.re + x.im * w.im, fly.leg[a].im + x.im * w.re - x.re * w.im};
      }
    }
  }

  // All reads come before the first write, which would otherwise hold up each later one.
  template <class Fly>
  PSK_FN void write_bands(Fly& fly, unsigned column) const {
    constexpr int outputs = Config::shape().line[along_z].inputs(0);
    const Sink& sink = arguments_.out;
    const Index band = arguments_.first_band + unit_;
    int wave[outputs];
    Complex<Real> result[outputs] = {};
    PSK_UNROLL
    for (int j = 0; j < outputs; ++j) {
      const unsigned position = fly.first + j * Fly::span;
      wave[j] = position < width ? entry(position, column) : -1;
      if (wave[j] >= sink.out.count) wave[j] = -1;
    }
    fly.back([&](unsigned position, Complex<Real> value) {
      result[(position - fly.first) / Fly::span] = static_cast<Real>(sink.scale) * value;
    });
    if (sink.reads()) {
      PSK_UNROLL
      for (int j = 0; j < outputs; ++j) {
        if (wave[j] >= 0) result[j] += sink.addend<Real>(band, wave[j]);
      }
    }
    PSK_UNROLL
    for (int j = 0; j < outputs; ++j) {
      if (wave[j] >= 0) sink.out.at<Real>(band, wave[j]) = result[j];
    }
  }

  const ColumnArguments& arguments_;
  unsigned tile_, unit_;
  Packed<Real>* shared_;
  const Packed<Real>* twiddles_;
};

}  // namespace psk::planewave
