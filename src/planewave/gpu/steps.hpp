// Small steps around the transforms. Each is called once for every index below its size().
#pragma once

#include "gpu/runtime.hpp"
#include "planewave/job.hpp"

namespace psk::planewave {

struct Extents {
  int z, y, x;

  PSK_FN Index points() const { return Index{z} * y * x; }
  PSK_FN Index offset(const Field& field, Index unit, int component, unsigned point) const {
    const unsigned row = point / x;
    return field.offset(unit, component, static_cast<int>(row / y), static_cast<int>(row % y),
                        static_cast<int>(point % x));
  }
};

// Adds the groups' dense partial sums to the field, in the order of the groups.
struct AddPartialSums {
  Field partial_sums;
  int count;
  Field field;
  Extents extents;

  PSK_FN Index size() const { return extents.points(); }

  template <class Real>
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

// Parts paired bands that were kept by Sink::packing_into.
struct Unpack {
  Sink sink;
  Units units;
  Batch batch;
  const void* packed;

  PSK_FN Index size() const { return batch.count * sink.out.count; }

  template <class Real>
  PSK_FN void at(Index i) const {
    const Index unit = i / sink.out.count;
    sink.put_pair(units, batch.first + unit, static_cast<int>(i - unit * sink.out.count),
                  static_cast<const Complex<Real>*>(packed) + 2 * unit * sink.out.count);
  }
};

// The general path keeps whole boxes as (unit, wave, point), and has these three steps.
struct Boxes {
  void* data;
  int waves;
  Extents extents;
  Units units;
  Batch batch;

  template <class Real>
  PSK_FN Complex<Real>* box(Index unit, int wave) const {
    return static_cast<Complex<Real>*>(data) + (unit * waves + wave) * extents.points();
  }
};

struct Scatter {
  Boxes boxes;
  int wave;
  Bands in;
  const int* points;
  Index entries;

  PSK_FN Index size() const { return boxes.batch.count * entries; }

  template <class Real>
  PSK_FN void at(Index i) const {
    const Index unit = i / entries;
    const auto entry = static_cast<int>(i - unit * entries);
    const UnitReader<Real> read(in, boxes.units, boxes.batch.first + unit);
    if (points[entry] >= 0) boxes.box<Real>(unit, wave)[points[entry]] = read(entry);
  }
};

struct Gather {
  Boxes boxes;
  int wave;
  Sink sink;
  Index first_band;
  const int* points;

  PSK_FN Index size() const { return boxes.batch.count * sink.out.count; }

  template <class Real>
  PSK_FN void at(Index i) const {
    const Index unit = i / sink.out.count;
    const auto entry = static_cast<int>(i - unit * sink.out.count);
    if (points[entry] >= 0) sink.put(first_band + unit, entry, boxes.box<Real>(unit, wave)[points[entry]]);
  }
};

template <Kernel K>
struct InRealSpace {
  Boxes boxes;
  Field field;

  PSK_FN Index size() const { return boxes.extents.points(); }

  template <class Real>
  PSK_FN void at(Index point) const {
    constexpr KernelTraits traits = traits_of(K);
    Real values[traits.components] = {};
    for (Index unit = 0; unit < boxes.batch.count; ++unit) {
      const Index in_job = boxes.batch.first + unit;
      Complex<Real> wave[traits.waves] = {};
      for (int w = 0; w < traits.waves && traits.forward; ++w) wave[w] = boxes.box<Real>(unit, w)[point];
      if (traits.back && (traits.per_unit || unit == 0)) read(traits.per_unit ? in_job : 0, point, values);
      at_point<K>(wave, values, boxes.units.weight<Real>(in_job));
      for (int w = 0; w < traits.waves && traits.back; ++w) boxes.box<Real>(unit, w)[point] = wave[w];
      if (!traits.back && traits.per_unit) write<Real>(in_job, point, values);
    }
    if (traits.accumulates()) field.wide ? write<double>(0, point, values) : write<Real>(0, point, values);
  }

  template <class Real, int Count>
  PSK_FN void read(Index unit, Index point, Real (&values)[Count]) const {
    for (int c = 0; c < Count; ++c) {
      const Index at = boxes.extents.offset(field, unit, c, static_cast<unsigned>(point));
      values[c] = c < field.present(unit)
                      ? (c == 1 ? field.conj_sign : 1) * static_cast<const Real*>(field.data)[at]
                      : 0;
    }
  }

  template <class Stored, class Real, int Count>
  PSK_FN void write(Index unit, Index point, const Real (&values)[Count]) const {
    for (int c = 0; c < Count; ++c) {
      if (c >= field.present(unit)) return;
      Stored& to = static_cast<Stored*>(
          field.data)[boxes.extents.offset(field, unit, c, static_cast<unsigned>(point))];
      to = traits_of(K).accumulates() ? to + values[c] : values[c];
    }
  }
};

template <class Step>
void launch_step(const gpu::Queue& queue, bool single, const Step& step);

}  // namespace psk::planewave
