// The turn of exchange: along z, times the Coulomb kernel, and back, in place in the slabs.
//
// A block takes a tile of neighbouring (row, x) in all folds. Across the folds, y = row + m rows is a short
// transform, so they are unfolded on the way in and folded again on the way out, and each plane block later
// reads only its own part. Shared memory is (m, z, column). The transform with exp(+i...) leaves -G where the
// table has its value, and the phase of the window's origin cancels on the way back.
#pragma once

#include "planewave/gpu/stage.hpp"

namespace psk::planewave {

template <class Config>
class TurnTile {
 public:
  using Real = typename Config::Real;

  PSK_FN TurnTile(const TurnArguments& arguments, unsigned block, void* shared)
      : arguments_(arguments),
        block_(block),
        tile_(block / arguments.together % tiles),
        slab_(block / arguments.together / tiles * arguments.together + block % arguments.together),
        live_(arguments.live[tile_]),
        shared_(static_cast<Packed<Real>*>(shared)),
        twiddles_(static_cast<const Packed<Real>*>(arguments.twiddles)),
        first_(static_cast<Packed<Real>*>(arguments.slabs) + Index{slab_} * length * plane +
               tile_ * columns) {}

  template <class Block>
  PSK_FN void run(Block& block) const {
    if (arguments_.ahead > 0)
      block.each([&](int thread) {
        TurnTile(arguments_, block_ + arguments_.ahead, shared_).prefetch<Block>(thread);
      });
    if (!wanted()) return;
    if constexpr (folds > 1) block.phase([&](int thread) { unfold(thread); });
    unrolled<2 * stages - 1>([&](auto tag) { run_stage<decltype(tag)::value>(block); });
    if constexpr (folds > 1) block.each([&](int thread) { fold(thread); });
  }

 private:
  static constexpr int length = Config::shape().line[outward][along_z].length;
  static constexpr int stages = Config::shape().line[outward][along_z].stages;
  static constexpr unsigned last_radix = Config::shape().line[outward][along_z].last_radix();
  static constexpr int folds = Config::shape().folds();
  static constexpr int columns = Config::shape().turn_columns;
  static constexpr unsigned tiles = Config::shape().turn_tiles();
  static constexpr int threads = Config::shape().turn.threads;
  static constexpr int plane = Config::shape().out_slab();
  static constexpr int fold_slab = Config::shape().fold_slab();
  static constexpr unsigned slab_pitch = Config::shape().slab_pitch(outward);
  static constexpr bool gaps = Config::shape().turn_has_gaps();
  static constexpr int m_step = Config::shape().turn_length() * columns;
  // Across the folds a thread keeps its column, and takes every z_step-th plane.
  static constexpr unsigned z_step = threads / columns;

  PSK_FN static constexpr unsigned spread(unsigned z) { return (gaps ? z + z / last_radix : z) * columns; }
  PSK_FN bool live(unsigned column) const { return (live_ >> column & 1U) != 0; }

  PSK_FN bool wanted() const {
    if (slab_ >= arguments_.slab_count || live_ == 0) return false;
    const auto sources = static_cast<unsigned>(arguments_.pairs.sources.count());
    return arguments_.pairs
        .template weights<typename Config::Stored>(arguments_.first_target + slab_ / sources, slab_ % sources)
        .wanted();
  }

  // Starts the tile's way into the L2 cache, so that memory stays busy while the blocks compute.
  template <class Block>
  PSK_FN void prefetch(int thread) const {
    constexpr int step = smaller<int>(32 / sizeof(Real), columns);  // 64 bytes
    constexpr int pieces = columns / step;
    const unsigned column = thread % pieces * step;
    if (!wanted() || (live_ >> column & ((1U << step) - 1)) == 0) return;
    for_items<length * folds * pieces, threads>(
        thread, [&](unsigned item) { Block::prefetch(first_ + (item / pieces * fold_slab + column)); });
  }

  PSK_FN Complex<Real> factor(int s, unsigned column) const {
    return fold_factor<Config>(twiddles_, s, (tile_ * columns + column) / slab_pitch);
  }

  // As many loads are in flight as the longest butterfly has legs.
  PSK_FN void unfold(unsigned thread) const {
    constexpr int rounds = ceil_div(length, static_cast<int>(z_step));
    constexpr int most = larger(1, Config::shape().line[outward][along_z].longest_radix() / folds);
    constexpr int together = ceil_div(rounds, ceil_div(rounds, most));
    const unsigned column = thread % columns;
    if (!live(column)) return;
    PSK_NO_UNROLL
    for (unsigned first = thread / columns; first < length; first += together * z_step) {
      Complex<Real> values[together][folds] = {};
      PSK_UNROLL
      for (int i = 0; i < together * folds; ++i) {
        if (first + i / folds * z_step < length)
          values[i / folds][i % folds] =
              (first_ + (first * plane + column))[i / folds * z_step * plane + i % folds * fold_slab].get();
      }
      PSK_UNROLL
      for (int i = 0; i < together; ++i) {
        if (first + i * z_step >= length) break;
        PSK_UNROLL
        for (int s = 1; s < folds; ++s) values[i][s] = values[i][s] * conj(factor(s, column));
        inverse_butterfly<Real>(values[i]);
        PSK_UNROLL
        for (int m = 0; m < folds; ++m)
          (shared_ + spread(first + i * z_step) + column)[m * m_step].set(values[i][m]);
      }
    }
  }

  PSK_FN void fold(unsigned thread) const {
    const unsigned column = thread % columns;
    if (!live(column)) return;
    Complex<Real> factors[folds];
    PSK_UNROLL
    for (int s = 1; s < folds; ++s) factors[s] = factor(s, column);
    PSK_NO_UNROLL
    for (unsigned z = thread / columns; z < length; z += z_step) {
      Packed<Real>* const to = first_ + (z * plane + column);
      Complex<Real> values[folds];
      PSK_UNROLL
      for (int m = 0; m < folds; ++m) values[m] = (shared_ + spread(z) + column)[m * m_step].get();
      butterfly<Real>(values);
      PSK_UNROLL
      for (int s = 0; s < folds; ++s) to[s * fold_slab].set(s == 0 ? values[s] : values[s] * factors[s]);
    }
  }

  // Steps up to the last stage go forward, those from it on go back.
  template <int Step, class Block>
  PSK_FN void run_stage(Block& block) const {
    constexpr int stage = Step < stages ? Step : 2 * stages - 2 - Step;
    constexpr bool in_slab = stage == 0 && folds == 1;
    using Fly = Butterfly<Config, outward, along_z, stage>;
    block.phase([&](int thread) {
      for_items<folds * Fly::count * columns, threads>(thread, [&](unsigned item) {
        const unsigned column = item % columns;
        const unsigned m = folds == 1 ? 0 : item / (Fly::count * columns);
        const unsigned within = item - m * (Fly::count * columns);
        if (!live(column)) return;
        Fly fly(within / columns, twiddles_);
        Packed<Real>* const near = shared_ + (m * m_step + spread(fly.first) + column);
        Packed<Real>* const outer = in_slab ? first_ + (fly.first * plane + column) : near;
        const auto input = [&](unsigned z) -> Packed<Real>& {
          return outer[in_slab ? (z - fly.first) * plane : spread(z - fly.first)];
        };
        Real factors[Fly::radix];
        if constexpr (stage == stages - 1) {
          const Real* const table = static_cast<const Real*>(arguments_.coulomb) +
                                    ((tile_ * folds + m) * length * columns + within);
          PSK_UNROLL
          for (int a = 0; a < Fly::radix; ++a) factors[a] = table[a * Fly::count * columns];
        }
        if constexpr (Step < stages) fly.forward([&](unsigned z) { return input(z).get(); });
        PSK_UNROLL
        for (int a = 0; a < Fly::radix; ++a) {
          if constexpr (stage == stages - 1) {
            fly.leg[a] = factors[a] * fly.leg[a];
          } else if constexpr (Step < stages) {
            near[spread(a * Fly::span)].set(fly.leg[a]);
          } else {
            fly.leg[a] = near[spread(a * Fly::span)].get();
          }
        }
        if constexpr (Step >= stages - 1)
          fly.back([&](unsigned z, Complex<Real> value) { input(z).set(value); });
      });
    });
  }

  const TurnArguments& arguments_;
  unsigned block_, tile_, slab_, live_;
  Packed<Real>* shared_;
  const Packed<Real>* twiddles_;
  Packed<Real>* first_;  // of the tile, at z = 0 in fold 0
};

}  // namespace psk::planewave
