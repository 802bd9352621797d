// The steps of the general path, which keeps whole boxes.
#pragma once

#include <type_traits>

#include "planewave/gpu/common_steps.hpp"
#include "planewave/pointwise.hpp"

namespace psk::planewave {

// The point (z, y, x) is negative for the mirror image of G = 0, and in the padding of a set.
struct alignas(8) BoxEntry {
  int entry, point;
};

// The slabs of a batch lie in groups, each of which is (z, slab, y, x): as many of the size `group` as there
// are, and then one for each bit of the remainder. With groups of one they are (slab, point).
struct Boxes {
  void* data;
  Extents extents;
  Units units;
  Batch batch;
  unsigned group = 1;   // a power of two
  unsigned padded = 0;  // the number of slabs in the groups
  // Added to the Miller index along z. That multiplies plane z in real space by phases[z], if they are given.
  int shift = 0;
  const void* phases = nullptr;

  struct Place {
    unsigned z, within;
  };

  PSK_FN Index slabs() const { return batch.count * units.directions; }
  PSK_FN Index member_of(Index unit) const { return units.member_of(batch.first + unit); }
  PSK_FN BoxEntry entry(const BoxEntry* entries, Index count, Index unit, Index i) const {
    return entries[(units.first_member + member_of(unit)) * count + i];
  }

  PSK_FN unsigned plane_points() const { return extents.y * extents.x; }
  PSK_FN Place place(unsigned point) const { return {point / plane_points(), point % plane_points()}; }
  PSK_FN Place shifted_place(unsigned point) const {
    const Place at = place(point);
    return {(at.z + shift) % extents.z, at.within};
  }

  // From the first slab's point to that of the next, which holds for `count` slabs.
  struct Run {
    Index first, step;
    int count;
  };

  PSK_FN Run run(Index slab, Place where) const {
    const auto index = static_cast<unsigned>(slab);
    unsigned size = group;
    while (size > 1 && size > (index ^ padded)) size /= 2;
    const unsigned member = index & (size - 1);
    const Index plane = Index{index - member} * extents.z + Index{where.z} * size + member;
    return {plane * plane_points() + where.within, size > 1 ? plane_points() : extents.points(),
            static_cast<int>(size > 1 ? size - member : slabs() - slab)};
  }

  template <class Real>
  PSK_FN Packed<Real>& at(Index offset) const {
    return static_cast<Packed<Real>*>(data)[offset];
  }
  template <class Real>
  PSK_FN Packed<Real>& at(Index slab, Place where) const {
    return at<Real>(run(slab, where).first);
  }
  // With groups of one.
  template <class Real>
  PSK_FN Complex<Real>* box(Index slab) const {
    return static_cast<Complex<Real>*>(data) + slab * extents.points();
  }
};

struct Scatter {
  Boxes boxes;
  Source in;
  const BoxEntry* entries;
  Index count;

  PSK_FN Index size() const { return boxes.batch.count * count; }

  template <class Real, class Stored>
  PSK_FN void at(Index i) const {
    const Index unit = i / count;
    const auto [entry, point] = boxes.entry(entries, count, unit, i - unit * count);
    const UnitReader<Stored> read(in.psi, boxes.units, boxes.batch.first + unit);
    if (point < 0 || read.skipped()) return;
    const Boxes::Place place = boxes.shifted_place(point);
    const Complex<Stored> value = read(entry);
    for (int direction = 0; direction < boxes.units.directions; ++direction) {
      boxes.at<Real>(unit * boxes.units.directions + direction, place)
          .set(convert<Complex<Real>>(in.scaled() ? in.factor<Stored>(entry, direction) * value : value));
    }
  }
};

struct Gather {
  Boxes boxes;
  Sink sink;
  const BoxEntry* entries;

  PSK_FN Index size() const { return boxes.batch.count * sink.out.count; }

  template <class Real, class Stored>
  PSK_FN void at(Index i) const {
    const Index unit = i / sink.out.count;
    const auto [entry, point] = boxes.entry(entries, sink.out.count, unit, i - unit * sink.out.count);
    const int directions = boxes.units.directions;
    if (point < 0) return;
    const Index member = boxes.member_of(unit);
    const Boxes::Place place = boxes.shifted_place(point);
    const auto transform = [&](int direction) {
      return boxes.at<Real>(unit * directions + direction, place).get();
    };
    if (sink.scaled())
      return sink.put<Stored, true>(boxes.batch.first + unit, entry, directions, transform, member);
    sink.put<Stored, false>(boxes.batch.first + unit, entry, 1, transform, member);
  }
};

// A thread takes one point of one part of the slabs. Where these are summed, all parts but the first have
// sums of their own.
template <Kernel K>
struct InRealSpace {
  Boxes boxes[2];  // for each function
  Field field;
  int parts;
  Field partial_sums;

  static constexpr int together = traits_of(K).per_unit() ? 1 : 4;  // slabs whose loads are in flight

  PSK_FN Index size() const { return boxes[0].extents.points() * parts; }

  template <class Real, class Stored>
  PSK_FN void at(Index i) const {
    constexpr KernelTraits traits = traits_of(K);
    const Index part = i / boxes[0].extents.points();
    const Index point = i - part * boxes[0].extents.points();
    const Boxes::Place place = boxes[0].place(static_cast<unsigned>(point));
    const auto* const phases = static_cast<const Complex<Real>*>(boxes[0].phases);
    const Complex<Real> phase = phases != nullptr ? phases[place.z] : Complex<Real>{1, 0};
    std::conditional_t<traits.accumulates(), Stored, Real> values[traits.components] = {};
    if (traits.to_sphere && !traits.per_unit()) read(0, point, values);
    const Index each = round_up(ceil_div(static_cast<int>(boxes[0].slabs()), parts), together);
    const Index end = smaller(boxes[0].slabs(), (part + 1) * each);
    for (Index slab = part * each; slab < end;) {
      Boxes::Run run = boxes[0].run(slab, place);
      const Index stop = smaller(end, slab + run.count);
      for (; slab + together <= stop; slab += together) take<together>(slab, run, point, phase, values);
      for (; together > 1 && slab < stop; ++slab) take<1>(slab, run, point, phase, values);
    }
    if (traits.accumulates())
      write(part == 0 ? field : partial_sums, part == 0 ? 0 : part - 1, point, values);
  }

  // Advances the run.
  template <int Slabs, class Real, class Value, int Count>
  PSK_FN void take(Index first, Boxes::Run& run, Index point, Complex<Real> phase,
                   Value (&values)[Count]) const {
    constexpr KernelTraits traits = traits_of(K);
    const Units& units = boxes[0].units;
    Complex<Real> psi[Slabs][traits.functions] = {};
    PSK_UNROLL
    for (int j = 0; j < Slabs; ++j) {
      for (int f = 0; f < traits.functions && traits.from_sphere; ++f)
        psi[j][f] = boxes[f].template at<Real>(run.first + j * run.step).get();
    }
    PSK_UNROLL
    for (int j = 0; j < Slabs; ++j) {
      const Index unit = boxes[0].batch.first + units.unit_of(static_cast<unsigned>(first + j));
      const Complex<Real> weight = traits.accumulates() ? units.template weight<Real>(unit) : Complex<Real>{};
      for (int f = 0; f < traits.functions; ++f) psi[j][f] = conj(phase) * psi[j][f];
      if (traits.to_sphere && traits.per_unit()) read(unit, point, values);
      add_term<Real>(values, [&](Real* own) { at_point<K>(psi[j], own, weight); });
      for (int f = 0; f < traits.functions && traits.to_sphere; ++f)
        boxes[f].template at<Real>(run.first + j * run.step).set(phase * psi[j][f]);
      if (!traits.to_sphere && traits.per_unit()) write(field, unit, point, values);
    }
    run.first += Slabs * run.step;
  }

  PSK_FN Index offset(const Field& in, Index unit, int component, Index point) const {
    return boxes[0].extents.offset(in, unit, component, static_cast<unsigned>(point));
  }

  template <class Real, int Count>
  PSK_FN void read(Index unit, Index point, Real (&values)[Count]) const {
    for (int c = 0; c < Count; ++c) {
      const auto sign = static_cast<Real>(c == 1 ? field.conj_sign : 1);
      values[c] = c < field.present(unit) ? sign * field.get<Real>(offset(field, unit, c, point)) : 0;
    }
  }

  template <class Real, int Count>
  PSK_FN void write(const Field& to, Index unit, Index point, const Real (&values)[Count]) const {
    for (int c = 0; c < Count; ++c) {
      if (c < to.present(unit)) to.put(offset(to, unit, c, point), values[c]);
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
