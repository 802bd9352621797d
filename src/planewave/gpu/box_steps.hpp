// The steps of the general path, which keeps whole boxes as (slab, point).
#pragma once

#include <type_traits>

#include "planewave/gpu/common_steps.hpp"
#include "planewave/pointwise.hpp"

namespace psk::planewave {

struct Boxes {
  void* data;
  Extents extents;
  Units units;
  Batch batch;

  PSK_FN Index slabs() const { return batch.count * units.directions; }
  PSK_FN Index member_of(Index unit) const { return units.member_of(batch.first + unit); }
  // `points` is (member, entry).
  PSK_FN int point(const int* points, Index entries, Index unit, int entry) const {
    return points[(units.first_member + member_of(unit)) * entries + entry];
  }
  template <class Real>
  PSK_FN Complex<Real>* box(Index slab) const {
    return static_cast<Complex<Real>*>(data) + slab * extents.points();
  }
};

struct Scatter {
  Boxes boxes;
  Source in;
  const int* points;
  Index entries;

  PSK_FN Index size() const { return boxes.batch.count * entries; }

  template <class Real, class Stored>
  PSK_FN void at(Index i) const {
    const Index unit = i / entries;
    const auto entry = static_cast<int>(i - unit * entries);
    const UnitReader<Stored> read(in.psi, boxes.units, boxes.batch.first + unit);
    const int point = boxes.point(points, entries, unit, entry);
    if (point < 0 || read.skipped()) return;
    for (int direction = 0; direction < boxes.units.directions; ++direction) {
      boxes.box<Real>(unit * boxes.units.directions + direction)[point] = convert<Complex<Real>>(
          in.scaled() ? in.factor<Stored>(entry, direction) * read(entry) : read(entry));
    }
  }
};

struct Gather {
  Boxes boxes;
  Sink sink;
  const int* points;

  PSK_FN Index size() const { return boxes.batch.count * sink.out.count; }

  template <class Real, class Stored>
  PSK_FN void at(Index i) const {
    const Index unit = i / sink.out.count;
    const auto entry = static_cast<int>(i - unit * sink.out.count);
    const int directions = boxes.units.directions;
    const int point = boxes.point(points, sink.out.count, unit, entry);
    const Index member = boxes.member_of(unit);
    const auto transform = [&](int direction) {
      return boxes.box<Real>(unit * directions + direction)[point];
    };
    if (point < 0) return;
    if (sink.scaled())
      return sink.put<Stored, true>(boxes.batch.first + unit, entry, directions, transform, member);
    sink.put<Stored, false>(boxes.batch.first + unit, entry, 1, transform, member);
  }
};

template <Kernel K>
struct InRealSpace {
  Boxes boxes[2];  // for each function
  Field field;

  PSK_FN Index size() const { return boxes[0].extents.points(); }

  template <class Real, class Stored>
  PSK_FN void at(Index point) const {
    constexpr KernelTraits traits = traits_of(K);
    const Boxes& first = boxes[0];
    std::conditional_t<traits.accumulates(), Stored, Real> values[traits.components] = {};
    for (unsigned slab = 0; slab < first.slabs(); ++slab) {
      const Index unit = first.batch.first + first.units.unit_of(slab);
      Complex<Real> psi[traits.functions] = {};
      for (int f = 0; f < traits.functions && traits.from_sphere; ++f)
        psi[f] = boxes[f].template box<Real>(slab)[point];
      if (traits.to_sphere && (traits.per_unit() || slab == 0))
        read(traits.per_unit() ? unit : 0, point, values);
      add_term<Real>(values, [&](Real* own) { at_point<K>(psi, own, first.units.weight<Real>(unit)); });
      for (int f = 0; f < traits.functions && traits.to_sphere; ++f)
        boxes[f].template box<Real>(slab)[point] = psi[f];
      if (!traits.to_sphere && traits.per_unit()) write(unit, point, values);
    }
    if (traits.accumulates()) write(0, point, values);
  }

  PSK_FN Index offset(Index unit, int component, Index point) const {
    return boxes[0].extents.offset(field, unit, component, static_cast<unsigned>(point));
  }

  template <class Real, int Count>
  PSK_FN void read(Index unit, Index point, Real (&values)[Count]) const {
    for (int c = 0; c < Count; ++c) {
      const auto sign = static_cast<Real>(c == 1 ? field.conj_sign : 1);
      values[c] = c < field.present(unit) ? sign * field.get<Real>(offset(unit, c, point)) : 0;
    }
  }

  template <class Real, int Count>
  PSK_FN void write(Index unit, Index point, const Real (&values)[Count]) const {
    for (int c = 0; c < Count; ++c) {
      if (c < field.present(unit)) field.put(offset(unit, c, point), values[c]);
    }
  }
};

// Of `batch`, whose units are the targets. A pair that is not wanted is zero.
template <Kernel K>
struct PairDensities {
  Boxes boxes;
  Pairs pairs;

  PSK_FN Index size() const { return boxes.extents.points(); }

  template <class Real, class Stored>
  PSK_FN void at(Index point) const {
    using Point = PairPoint<K>;
    const Index sources = pairs.sources.count();
    for (Index target = 0; target < boxes.batch.count; ++target) {
      Real psi[Point::target_layers];
      load_layers(pairs, pairs.target_layers, boxes.batch.first + target, point, psi);
      for (Index source = 0; source < sources; ++source) {
        Complex<Real> density = {};
        if (pairs.weights<Stored>(boxes.batch.first + target, source).wanted()) {
          Real phi[Point::source_layers];
          load_layers(pairs, pairs.source_layers, source, point, phi);
          density = Point::density(psi, phi);
        }
        boxes.box<Real>(target * sources + source)[point] = density;
      }
    }
  }
};

struct CopyCoulomb {
  Coulomb coulomb;
  Extents extents;
  void* table;

  PSK_FN Index size() const { return extents.points(); }

  template <class Real, class Stored>
  PSK_FN void at(Index point) const {
    const Slot slot = extents.slot(static_cast<unsigned>(point));
    static_cast<Real*>(table)[point] = static_cast<Real>(coulomb.at(slot.z, slot.y, slot.x));
  }
};

struct MultiplyByCoulomb {
  Boxes boxes;
  Index slabs;
  const void* table;

  PSK_FN Index size() const { return boxes.extents.points(); }

  template <class Real, class Stored>
  PSK_FN void at(Index point) const {
    const Real factor = static_cast<const Real*>(table)[point];
    for (Index slab = 0; slab < slabs; ++slab)
      boxes.box<Real>(slab)[point] = factor * boxes.box<Real>(slab)[point];
  }
};

}  // namespace psk::planewave
