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

template <class Real, int Layers>
PSK_FN void load_layers(const Pairs& pairs, const void* stack, Index unit, Index point,
                        Real (&values)[Layers]) {
  PSK_UNROLL
  for (int c = 0; c < Layers; ++c)
    values[c] = static_cast<const Real*>(stack)[(unit * Layers + c) * pairs.layer_points + point];
}

// Adds potentials that are in the order of the layers to the sums. A thread takes one point of all pairs, a
// few sources at a time, and so may meet the same sums as a target's and as a source's.
template <Kernel K>
struct SumPairs {
  Pairs pairs;
  Batch targets;
  const void* potentials;  // (target, source, point)
  Index points;

  using Point = PairPoint<K>;
  static constexpr int together = 8 / Point::source_layers;

  PSK_FN Index size() const { return points; }

  template <class Real, class Stored>
  PSK_FN void at(Index point) const {
    const Index sources = pairs.sources.count();
    for (Index first = 0; first < sources; first += together) {
      Real phi[together][Point::source_layers] = {};
      Stored sums[together][Point::source_layers] = {};
      PSK_UNROLL
      for (int i = 0; i < together; ++i) {
        if (first + i < sources) load_layers(pairs, pairs.source_layers, first + i, point, phi[i]);
      }
      for (Index target = 0; target < targets.count; ++target)
        add_target<Stored>(target, first, point, phi, sums);
      PSK_UNROLL
      for (int i = 0; i < together; ++i) {
        if (pairs.mutual && first + i < sources) add(pairs.source_sums, first + i, point, sums[i]);
      }
    }
  }

  template <class Stored, class Real>
  PSK_FN void add_target(Index target, Index first, Index point,
                         const Real (&phi)[together][Point::source_layers],
                         Stored (&sums)[together][Point::source_layers]) const {
    const Index sources = pairs.sources.count();
    PairWeights<Stored> weights[together] = {};
    Complex<Real> v[together] = {};
    bool wanted = false;
    PSK_UNROLL
    for (int i = 0; i < together; ++i) {
      if (first + i < sources) weights[i] = pairs.weights<Stored>(targets.first + target, first + i);
      wanted = wanted || weights[i].wanted();
    }
    if (!wanted) return;
    PSK_UNROLL
    for (int i = 0; i < together; ++i) {
      if (weights[i].wanted())
        v[i] = static_cast<const Packed<Real>*>(potentials)[(target * sources + first + i) * points + point]
                   .get();
    }
    Real psi[Point::target_layers] = {};
    Stored sum[Point::target_layers] = {};
    if (pairs.mutual) load_layers(pairs, pairs.target_layers, targets.first + target, point, psi);
    PSK_UNROLL
    for (int i = 0; i < together; ++i) {
      const auto of_source = convert<Complex<Real>>(weights[i].source);
      const auto of_target = static_cast<Real>(weights[i].target);
      if (!is_zero(of_source))
        add_term<Real>(sum, [&](Real* to) { Point::add_for_target(to, phi[i], v[i], of_source); });
      if (of_target != 0)
        add_term<Real>(sums[i], [&](Real* to) { Point::add_for_source(to, psi, v[i], of_target); });
    }
    add(pairs.target_sums, targets.first + target, point, sum);
  }

  template <class Stored, int Layers>
  PSK_FN void add(void* stack, Index unit, Index point, const Stored (&values)[Layers]) const {
    Stored old[Layers];
    load_layers(pairs, stack, unit, point, old);
    PSK_UNROLL
    for (int c = 0; c < Layers; ++c)
      static_cast<Stored*>(stack)[(unit * Layers + c) * pairs.layer_points + point] = old[c] + values[c];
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
