// Between a field, or a stack, and rows that have a plane in each lane. A row's values are (component, x).
#pragma once

#include <cstring>

#include "cpu/transpose.hpp"
#include "planewave/cpu/passes.hpp"

namespace psk::planewave {
namespace {

// As many numbers as a vector of Real has lanes.
template <class Real, class Stored>
using Widened = typename cpu::VectorOf<Stored, cpu::lanes<Real> * sizeof(Stored)>::Aligned;

template <class Real, class Stored>
PSK_FN cpu::Vector<Real> load_as(const Stored* from) {
  if constexpr (sizeof(Real) == sizeof(Stored)) {
    return cpu::load(from);
  } else {
    Widened<Real, Stored> stored;
    std::memcpy(&stored, from, sizeof stored);
    return __builtin_convertvector(stored, cpu::Vector<Real>);
  }
}

template <class Real, class Stored>
PSK_FN void store_as(Stored* to, cpu::Vector<Real> value, bool add) {
  if constexpr (sizeof(Real) == sizeof(Stored)) {
    cpu::store(to, add ? cpu::load(to) + value : value);
  } else {
    const auto wide = __builtin_convertvector(value, Widened<Real, Stored>);
    cpu::Vector<Stored> halves[2];
    std::memcpy(halves, &wide, sizeof wide);
    store_as<Stored>(to, halves[0], add);
    store_as<Stored>(to + cpu::lanes<Stored>, halves[1], add);
  }
}

// The points (z ... z + planes - 1, y, 0 ... length - 1) of one unit's field.
template <class Real>
class FieldRow {
 public:
  using Vector = cpu::Vector<Real>;

  // `row` counts in the order in which the y pass leaves them.
  // The components of the values are `pitch` apart.
  FieldRow(const CpuPass& pass, const Field& field, Index unit, Index bundle, int row, Index pitch)
      : field_(field),
        present_(field.present(unit)),
        planes_(smaller(lanes, pass.extent[z_axis] - static_cast<int>(bundle) * lanes)),
        length_(pass.extent[x_axis]),
        pitch_(pitch),
        position_(pass.stages[x_axis].position) {
    const int* const y = pass.stages[y_axis].index;
    start_ = field.offset(unit, 0, static_cast<int>(bundle) * lanes, y[row], 0);
    to_next_ = (y[smaller(row + 1, pass.extent[y_axis] - 1)] - y[row]) * field.stride[1];
  }

  // Lanes and components that the field lacks become zero.
  void read(int components, Vector* values) const {
    field_.wide ? read_as<double>(values) : read_as<Real>(values);
    for (int c = present_; c < components; ++c) std::memset(values + c * pitch_, 0, length_ * sizeof(Vector));
    for (int x = 0; field_.conj_sign < 0 && x < length_; ++x) values[pitch_ + x] = -values[pitch_ + x];
  }

  void write(const Vector* values, bool add) const {
    field_.wide ? write_as<double>(values, add) : write_as<Real>(values, add);
  }

 private:
  static constexpr int lanes = cpu::lanes<Real>;

  // A dense complex row moves as a real one of twice the length.
  bool interleaved() const { return present_ == 2 && field_.component_stride == 1 && field_.stride[2] == 2; }
  bool dense() const { return field_.stride[2] == 1 && length_ >= lanes; }

  template <int Parts>
  PSK_FN Index place_of(int number) const {
    return number % Parts * pitch_ + position_[number / Parts];
  }

  // Rows come in the y pass's order, which the processor's own prefetcher cannot follow.
  template <class Stored>
  PSK_FN void prefetch_in_next_row(const Stored* at) const {
    PSK_UNROLL
    for (std::size_t done = 0; done < lanes; done += 64 / sizeof(Stored))
      __builtin_prefetch(at + to_next_ + done);
  }

  template <class Stored>
  void read_as(Vector* values) const {
    const Stored* start = static_cast<const Stored*>(field_.data) + start_;
    if (interleaved() && 2 * length_ >= lanes) return read_squares<2>(start, values);
    for (int c = 0; c < present_; ++c, start += field_.component_stride, values += pitch_) {
      if (dense()) {
        read_squares<1>(start, values);
        continue;
      }
      for (int x = 0; x < length_; ++x) values[x] = Vector{};
      for (int i = 0; i < planes_; ++i) {
        for (int x = 0; x < length_; ++x)
          values[position_[x]][i] = static_cast<Real>(start[i * field_.stride[0] + x * field_.stride[2]]);
      }
    }
  }

  // The last square overlaps the one before.
  template <int Parts, class Stored>
  void read_squares(const Stored* start, Vector* values) const {
    const FieldRow row = *this;
    for (int done = 0; done < Parts * row.length_; done += lanes) {
      const int first = smaller(done, Parts * row.length_ - lanes);
      Vector square[lanes];
      PSK_UNROLL
      for (int i = 0; i < lanes; ++i) {
        const Stored* const from = start + i * row.field_.stride[0] + first;
        square[i] = i < row.planes_ ? load_as<Real>(from) : Vector{};
        row.prefetch_in_next_row(from);
      }
      cpu::transpose(square);
      PSK_UNROLL
      for (int i = 0; i < lanes; ++i)
        values[i % Parts * row.pitch_ + row.position_[first / Parts + i / Parts]] = square[i];
    }
  }

  template <class Stored>
  void write_as(const Vector* values, bool add) const {
    Stored* start = static_cast<Stored*>(field_.data) + start_;
    if (interleaved() && 2 * length_ >= lanes) return write_squares<2>(start, values, add);
    for (int c = 0; c < present_; ++c, start += field_.component_stride, values += pitch_) {
      if (dense()) {
        write_squares<1>(start, values, add);
        continue;
      }
      for (int i = 0; i < planes_; ++i) {
        for (int x = 0; x < length_; ++x) {
          Stored& to = start[i * field_.stride[0] + x * field_.stride[2]];
          to = add ? to + values[position_[x]][i] : values[position_[x]][i];
        }
      }
    }
  }

  // A sum cannot take an overlapping square, and ends one number at a time.
  template <int Parts, class Stored>
  void write_squares(Stored* start, const Vector* values, bool add) const {
    const FieldRow row = *this;
    const int numbers = Parts * row.length_;
    const int whole = add ? numbers - numbers % lanes : numbers;
    for (int done = 0; done < whole; done += lanes) {
      const int first = smaller(done, numbers - lanes);
      Vector square[lanes];
      PSK_UNROLL
      for (int i = 0; i < lanes; ++i)
        square[i] = values[i % Parts * row.pitch_ + row.position_[first / Parts + i / Parts]];
      cpu::transpose(square);
      PSK_UNROLL
      for (int i = 0; i < lanes; ++i) {
        if (i >= row.planes_) continue;
        Stored* const to = start + i * row.field_.stride[0] + first;
        store_as<Real>(to, square[i], add);
        row.prefetch_in_next_row(to);
      }
    }
    for (int i = 0; i < row.planes_; ++i) {
      for (int number = whole; number < numbers; ++number)
        start[i * row.field_.stride[0] + number] += values[row.template place_of<Parts>(number)][i];
    }
  }

  Field field_;
  int present_, planes_, length_;
  Index pitch_;
  const int* position_;  // of each x among the row's values
  Index start_ = 0, to_next_ = 0;
};

// The two layers of one unit in a stack, from `point` on.
template <class Real>
struct StackRow {
  const Field& stack;
  Index unit, point;
  int length;

  void read(cpu::Vector<Real>* values) const {
    for_vectors([values](Index i, auto* at) { values[i] = load_as<Real>(at); });
  }
  void write(const cpu::Vector<Real>* values) const {
    for_vectors([values](Index i, auto* at) { store_as<Real>(at, values[i], false); });
  }

 private:
  template <class Body>
  PSK_FN void for_vectors(Body body) const {
    const auto as = [&, count = length](auto* start) {
      for (Index c = 0; c < 2; ++c, start += stack.component_stride) {
        for (Index x = 0; x < count; ++x) body(c * count + x, start + x * cpu::lanes<Real>);
      }
    };
    const Index offset = unit * stack.unit_stride + point;
    stack.wide ? as(static_cast<double*>(stack.data) + offset) : as(static_cast<Real*>(stack.data) + offset);
  }
};

}  // namespace
}  // namespace psk::planewave
