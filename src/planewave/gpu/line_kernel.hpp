// The y pass of a split plane. A block takes a tile of neighbouring x in one plane, kept as (x, y) in shared
// memory. Row q of the sheets is leg q / count of butterfly q % count in the last stage.
#pragma once

#include "planewave/gpu/stage.hpp"

namespace psk::planewave {

template <class Config, int Side>
class LineTile {
 public:
  using Real = typename Config::Real;

  PSK_FN LineTile(const LineArguments& arguments, unsigned block, void* shared)
      : arguments_(arguments),
        first_x_(block % tiles * columns),
        plane_(block / tiles),
        slab_(plane_ / arguments.planes.count),
        shared_(static_cast<Packed<Real>*>(shared)) {}

  template <class Block>
  PSK_FN void run(Block& block) const {
    const Units& units = arguments_.units;
    if (is_zero(units.weight<typename Config::Stored>(arguments_.first_unit + units.unit_of(slab_)))) return;
    unrolled<stages>([&](auto tag) {
      constexpr int stage = Side == inward ? decltype(tag)::value : stages - 1 - decltype(tag)::value;
      using Fly = Butterfly<Config, Side, along_y, stage>;
      block.phase([&](int thread) {
        for_items<columns * Fly::count, Config::shape().lines.threads>(thread, [&](unsigned item) {
          // Neighbouring threads take what lies side by side in the slab, or in the last stage in the sheets.
          const unsigned column = stage == stages - 1 ? item / Fly::count : item % columns;
          const unsigned index = stage == stages - 1 ? item % Fly::count : item / columns;
          if (first_x_ + column < width) run_butterfly<stage>(Fly(index, twiddles()), index, column);
        });
      });
    });
  }

 private:
  static constexpr int stages = Config::shape().line[Side][along_y].stages;
  static constexpr unsigned last_radix = Config::shape().line[Side][along_y].last_radix();
  static constexpr unsigned width = Config::shape().line[Side][along_x].width;
  static constexpr int columns = Config::shape().line_columns;
  static constexpr unsigned tiles = Config::shape().line_tiles(Side);
  static constexpr int slab_pitch = Config::shape().slab_pitch(Side);

  PSK_FN static constexpr unsigned spread(unsigned y) { return last_radix % 2 == 0 ? y + y / last_radix : y; }

  PSK_FN const Packed<Real>* twiddles() const {
    constexpr int start = Config::shape().y_twiddles(Side);
    return static_cast<const Packed<Real>*>(arguments_.twiddles) + start;
  }

  PSK_FN Packed<Real>* slab_column(unsigned x) const {
    constexpr int planes = Config::shape().line[Side][along_z].length;
    constexpr int plane = Config::shape().line[Side][along_y].width * slab_pitch;
    const unsigned z = arguments_.planes.first + plane_ - slab_ * arguments_.planes.count;
    return static_cast<Packed<Real>*>(arguments_.slabs) + ((Index{slab_} * planes + z) * plane + x);
  }

  PSK_FN Packed<Real>& in_sheets(unsigned x, unsigned q) const {
    constexpr unsigned rows = Config::shape().sheet_rows;
    constexpr int sheet = Config::shape().sheet_elements();
    constexpr int plane = Config::shape().parts() * sheet;
    return (static_cast<Packed<Real>*>(arguments_.sheets) +
            Index{plane_} * plane)[q / rows * sheet + x * rows + q % rows];
  }

  template <int Stage, class Fly>
  PSK_FN void run_butterfly(Fly fly, unsigned index, unsigned column) const {
    constexpr int pitch = Config::shape().line_pitch();
    const unsigned x = first_x_ + column;
    const Interval interval = arguments_.intervals[x];
    Packed<Real>* const near = shared_ + (column * pitch + spread(fly.first));
    Packed<Real>* const far = slab_column(x) + fly.first * slab_pitch;
    // Of an input of the forward stage, and of its results.
    const auto before = [&](unsigned y) -> Packed<Real>& {
      return Stage == 0 ? far[(y - fly.first) * slab_pitch] : near[spread(y - fly.first)];
    };
    const auto after = [&](int a) -> Packed<Real>& {
      return Stage == stages - 1 ? in_sheets(x, a * Fly::count + index) : near[spread(a * Fly::span)];
    };
    if constexpr (Side == inward) {
      fly.forward(
          [&](unsigned y) { return Stage > 0 || interval.has(y) ? before(y).get() : Complex<Real>{}; });
      PSK_UNROLL
      for (int a = 0; a < Fly::radix; ++a) after(a).set(fly.leg[a]);
    } else {
      PSK_UNROLL
      for (int a = 0; a < Fly::radix; ++a) fly.leg[a] = after(a).get();
      fly.back([&](unsigned y, Complex<Real> value) {
        if (Stage > 0 || interval.has(y)) before(y).set(value);
      });
    }
  }

  const LineArguments& arguments_;
  unsigned first_x_;
  unsigned plane_;  // among those of all slabs
  unsigned slab_;
  Packed<Real>* shared_;
};

}  // namespace psk::planewave
