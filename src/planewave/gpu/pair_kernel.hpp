// The plane passes of exchange. A block takes one target through a group of the sources, with the target's
// values, or its sums, in registers. Blocks that follow each other have the same plane and so read the same
// sources.
#pragma once

#include "planewave/gpu/plane_transforms.hpp"

namespace psk::planewave {

template <class Config>
class PairPlane : PlaneTransforms<Config> {
  using Base = PlaneTransforms<Config>;
  using Base::arguments;

 public:
  using Real = typename Config::Real;
  using Stored = typename Config::Stored;

  PSK_FN PairPlane(const PlaneArguments& given, unsigned block, void* shared)
      : Base(given, block / (given.count * given.groups), shared),
        pairs_(given.pairs),
        target_(block % given.count),
        group_(block / given.count % given.groups),
        sources_(static_cast<int>(given.pairs.sources.count())) {}

  template <class Block>
  PSK_FN void out(Block& block) const {
    auto target = block.template registers<Values>();
    block.phase([&](int thread) {
      this->template fetch_tables<false, true>(thread);
      load_target(thread, target[thread]);
    });
    for (int source = group_; source < sources_; source += arguments.groups) {
      if (!weights(source).wanted()) continue;
      block.phase([&](int thread) {
        Own::for_own_butterflies(thread, [&](int round, unsigned row, unsigned index) {
          auto fly = this->template last_butterfly<outward>(index);
          const Real* const layers = source_at(source, row, index);
          PSK_UNROLL
          for (int a = 0; a < radix; ++a)
            fly.leg[a] = Point::density(target[thread].at[round][a], load(layers, a).at);
          fly.template back_to<1>(this->row_of(0, row));
        });
        prefetch_source<Block>(thread, source + arguments.groups);
      });
      this->back(block, target_ * sources_ + source);
    }
  }

  template <bool Turned, class Block>
  PSK_FN void in(Block& block) const {
    const bool adds = arguments.groups == 1;
    auto sums = block.template registers<Sums>();
    block.phase([&](int thread) {
      this->template fetch_tables<true, false>(thread);
      sums[thread] = {};
    });
    for (int source = group_; source < sources_; source += arguments.groups) {
      const PairWeights<Stored> weight = weights(source);
      if (!weight.wanted()) continue;
      const int slab = target_ * sources_ + source;
      this->template forward<Turned>(block, slab, [&](int thread) {
        prefetch_source<Block>(thread, source);
        if (source + arguments.groups < sources_)
          this->template prefetch<Turned, Block>(thread, slab + arguments.groups);
      });
      const bool keeps = Turned && (!adds || weight.target != 0);
      block.phase([&](int thread) {
        Own::for_own_butterflies(thread, [&](int round, unsigned row, unsigned index) {
          auto fly = this->template last_butterfly<inward>(index);
          fly.template forward_from<1>(this->row_of(0, row));
          add_potential(fly.leg, source_at(source, row, index), convert<Complex<Real>>(weight.source),
                        sums[thread].at[round]);
          if (keeps)
            keep_potential(fly.leg, this->fold_in(arguments.in[0], slab) + (index * Base::rows + row));
        });
      });
    }
    if (!adds) return;
    block.each([&](int thread) {
      // All reads come before the first write, which would otherwise hold up each later one.
      Own::for_own_butterflies(thread, [&](int round, unsigned row, unsigned index) {
        Stored* const first = static_cast<Stored*>(pairs_.target_sums) + target_start(row, index);
        PSK_UNROLL
        for (int c = 0; c < Point::target_layers; ++c) {
          Stored* const layer = first + c * pairs_.layer_points;
          Stored old[radix];
          PSK_UNROLL
          for (int a = 0; a < radix; ++a) old[a] = layer[a * Own::leg_step];
          PSK_UNROLL
          for (int a = 0; a < radix; ++a) layer[a * Own::leg_step] = old[a] + sums[thread].at[round][a][c];
        }
      });
    });
  }

 private:
  using Own = PlaneField<Config>;
  using Values = typename Own::template Values<Real>;
  using Sums = typename Own::template Values<Stored>;
  using Point = PairPoint<Base::kernel>;
  static constexpr int radix = Own::Fly::radix;

  struct SourceValues {
    Real at[Point::source_layers];
  };

  PSK_FN PairWeights<Stored> weights(int source) const {
    return pairs_.template weights<Stored>(arguments.first_unit + target_, source);
  }
  PSK_FN Index target_start(unsigned row, unsigned index) const {
    return (arguments.first_unit + target_) * Point::target_layers * pairs_.layer_points +
           this->field().layer_point(row, index);
  }
  PSK_FN const Real* source_at(int source, unsigned row, unsigned index) const {
    return static_cast<const Real*>(pairs_.source_layers) +
           source * Point::source_layers * pairs_.layer_points + this->field().layer_point(row, index);
  }
  PSK_FN SourceValues load(const Real* layers, int leg) const {
    SourceValues values;
    PSK_UNROLL
    for (int c = 0; c < Point::source_layers; ++c)
      values.at[c] = (layers + c * pairs_.layer_points)[leg * Own::leg_step];
    return values;
  }

  PSK_FN void load_target(int thread, Values& values) const {
    Own::for_own_butterflies(thread, [&](int round, unsigned row, unsigned index) {
      const Real* const first = static_cast<const Real*>(pairs_.target_layers) + target_start(row, index);
      PSK_UNROLL
      for (int i = 0; i < radix * Point::target_layers; ++i)
        values.at[round][i % radix][i / radix] =
            (first + i / radix * pairs_.layer_points)[i % radix * Own::leg_step];
    });
  }

  template <class Block>
  PSK_FN void prefetch_source(int thread, int source) const {
    constexpr int step = 128 / sizeof(Real);
    constexpr int pieces = ceil_div(radix * Own::leg_step, step);
    if (source >= sources_) return;
    for_items<Point::source_layers * pieces, Base::threads>(thread, [&](unsigned item) {
      Block::prefetch(source_at(source, 0, 0) + item / pieces * pairs_.layer_points + item % pieces * step);
    });
  }

  PSK_FN void add_potential(const Complex<Real> (&v)[radix], const Real* source, Complex<Real> weight,
                            Stored (&sums)[radix][Point::target_layers]) const {
    PSK_UNROLL
    for (int a = 0; a < radix; ++a)
      add_term<Real>(sums[a],
                     [&](Real* sum) { Point::add_for_target(sum, load(source, a).at, v[a], weight); });
  }

  // In the slab, for SumPairs.
  PSK_FN static void keep_potential(const Complex<Real> (&v)[radix], Packed<Real>* to) {
    PSK_UNROLL
    for (int a = 0; a < radix; ++a) to[a * Own::leg_step].set(v[a]);
  }

  const Pairs& pairs_;
  int target_, group_, sources_;
};

}  // namespace psk::planewave
