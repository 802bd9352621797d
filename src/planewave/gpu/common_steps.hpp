// The steps that both paths use.
#pragma once

#include "planewave/gpu/shape.hpp"

namespace psk::planewave {

struct Slot {
  int z, y, x;
};

struct Extents {
  int z, y, x;

  PSK_FN Index points() const { return Index{z} * y * x; }
  PSK_FN Slot slot(unsigned point) const {
    const unsigned row = point / x;
    return {static_cast<int>(row / y), static_cast<int>(row % y), static_cast<int>(point % x)};
  }
  PSK_FN Index offset(const Field& field, Index unit, int component, unsigned point) const {
    const Slot at = slot(point);
    return field.offset(unit, component, at.z, at.y, at.x);
  }
};

// Parts paired bands that were kept by Sink::packing_into.
struct Unpack {
  Sink sink;
  Units units;
  Batch batch;
  const void* packed;

  PSK_FN Index size() const { return batch.count * sink.out.count; }

  template <class Real, class Stored>
  PSK_FN void at(Index i) const {
    const Index unit = i / sink.out.count;
    const auto wave = static_cast<int>(i - unit * sink.out.count);
    const auto* const transforms =
        static_cast<const Complex<Stored>*>(packed) + 2 * unit * units.directions * sink.out.count;
    if (sink.scaled()) return sink.put_pair<true>(units, batch.first + unit, wave, transforms);
    sink.put_pair<false>(units, batch.first + unit, wave, transforms);
  }
};

// Adds dense partial sums to the field, in their order.
struct AddPartialSums {
  Field partial_sums;
  int count;
  Field field;
  Extents extents;

  PSK_FN Index size() const { return extents.points(); }

  template <class Real, class Stored>
  PSK_FN void at(Index point) const {
    if (field.wide) return add<double>(point);
    add<float>(point);
  }

  template <class Stored>
  PSK_FN void add(Index point) const {
    for (int c = 0; c < field.per_unit; ++c) {
      const Stored* const from =
          static_cast<const Stored*>(partial_sums.data) + c * partial_sums.component_stride + point;
      Stored& to =
          static_cast<Stored*>(field.data)[extents.offset(field, 0, c, static_cast<unsigned>(point))];
      Stored sum = to;
      for (int i = 0; i < count; ++i) sum += from[i * partial_sums.unit_stride];
      to = sum;
    }
  }
};

template <class Real, int Layers>
PSK_FN void load_layers(const Pairs& pairs, const void* stack, Index unit, Index point,
                        Real (&values)[Layers]) {
  PSK_UNROLL
  for (int c = 0; c < Layers; ++c)
    values[c] = static_cast<const Real*>(stack)[(unit * Layers + c) * pairs.layer_points + point];
}

// Adds potentials that are in the order of the layers to the sums of the targets, or of the sources. A thread
// takes one point of one band, and the bands of a piece of points follow each other, so that they find the
// other party's values in the L2 cache.
template <Kernel K, bool ForSources>
struct SumPairs {
  Pairs pairs;
  Batch targets;
  const void* potentials;  // (target, source, point)
  Index points;
  unsigned run, used;  // of each run of points, those after the used ones are padding

  using Point = PairPoint<K>;
  static constexpr int own_layers = ForSources ? Point::source_layers : Point::target_layers;
  static constexpr int other_layers = ForSources ? Point::target_layers : Point::source_layers;
  static constexpr int piece = 256;
  static constexpr int together = 4;  // pairs whose loads are in flight

  PSK_FN Index bands() const { return ForSources ? pairs.sources.count() : targets.count; }
  PSK_FN Index size() const { return round_up(points, piece) * bands(); }

  template <class Real, class Stored>
  PSK_FN void at(Index i) const {
    const auto block = static_cast<unsigned>(i / piece);
    const int own = static_cast<int>(block % static_cast<unsigned>(bands()));
    const Index point = Index{block / static_cast<unsigned>(bands())} * piece + i % piece;
    if (point >= points || (used < run && static_cast<unsigned>(point) % run >= used)) return;
    const Index unit = ForSources ? own : targets.first + own;
    void* const stack = ForSources ? pairs.source_sums : pairs.target_sums;
    Stored old[own_layers];
    Stored sum[own_layers] = {};
    load_layers(pairs, stack, unit, point, old);
    const auto others = static_cast<int>(ForSources ? targets.count : pairs.sources.count());
    for (int first = 0; first < others; first += together) add_some<Real>(own, first, others, point, sum);
    PSK_UNROLL
    for (int c = 0; c < own_layers; ++c)
      static_cast<Stored*>(stack)[(unit * own_layers + c) * pairs.layer_points + point] = old[c] + sum[c];
  }

  template <class Real, class Stored>
  PSK_FN void add_some(int own, int first, int end, Index point, Stored (&sum)[own_layers]) const {
    Complex<Real> weight[together] = {};
    Complex<Real> v[together] = {};
    Real band[together][other_layers] = {};
    PSK_UNROLL
    for (int j = 0; j < together; ++j) {
      const int other = smaller(first + j, end - 1);
      const PairWeights<Stored> both =
          pairs.weights<Stored>(targets.first + (ForSources ? other : own), ForSources ? own : other);
      if (first + j < end)
        weight[j] = convert<Complex<Real>>(ForSources ? Complex<Stored>{both.target, 0} : both.source);
    }
    PSK_UNROLL
    for (int j = 0; j < together; ++j) {
      if (is_zero(weight[j])) continue;
      const int other = first + j;
      const Index slab = (ForSources ? other : own) * pairs.sources.count() + (ForSources ? own : other);
      v[j] = static_cast<const Packed<Real>*>(potentials)[slab * points + point].get();
      load_layers(pairs, ForSources ? pairs.target_layers : pairs.source_layers,
                  ForSources ? targets.first + other : other, point, band[j]);
    }
    PSK_UNROLL
    for (int j = 0; j < together; ++j) {
      add_term<Real>(sum, [&](Real* to) {
        if constexpr (ForSources) {
          Point::add_for_source(to, band[j], v[j], weight[j].re);
        } else {
          Point::add_for_target(to, band[j], v[j], weight[j]);
        }
      });
    }
  }
};

// In the order of the layers: that of the box for the general path, or else of the lines y and x.
struct Restack {
  Restacking work;
  Extents extents;
  bool general;
  GpuLine y, x;
  int fold_layer;

  PSK_FN Index size() const { return extents.points(); }

  template <class Real, class Stored>
  PSK_FN void at(Index i) const {
    Slot slot = extents.slot(static_cast<unsigned>(i));
    Index point = i;
    if (!general) {
      const int per_fold = y.length * x.length;
      const auto fold = static_cast<int>(i / per_fold);
      const auto within = static_cast<int>(i % per_fold);
      const int leg_step = per_fold / x.last_radix();
      slot.y = fold % y.folds + y.folds * y.index_at(within % y.length);
      slot.x = x.index_at(within % leg_step / y.length * x.last_radix() + within / leg_step);
      point = Index{fold} * fold_layer + within;
    }
    for (Index unit = 0; unit < work.units.count(); ++unit) work.move(unit, slot.z, slot.y, slot.x, point);
  }
};

}  // namespace psk::planewave
