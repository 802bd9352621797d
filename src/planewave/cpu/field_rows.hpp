// Between the caller's field and rows that have a plane in each lane.
#pragma once

#include "cpu/transpose.hpp"
#include "planewave/operands.hpp"

namespace psk::planewave {
namespace {

// The points (z ... z + planes - 1, y, 0 ... length - 1) of one unit's field.
struct FieldRow {
  const Field& field;
  Index unit;
  int z, planes, y, length;
  int next_y;           // of the row that will be wanted next
  const int* position;  // of each x among the row's values
};

// How much of a row can move as whole squares of vectors.
template <class Real>
int vector_length(const FieldRow& row) {
  const bool dense = row.field.stride[2] == 1 && row.field.wide == (sizeof(Real) == sizeof(double));
  return dense ? row.length - row.length % cpu::lanes<Real> : 0;
}

// Rows come in the y pass's order, which the processor's own prefetcher cannot follow.
template <class Real>
PSK_FN void prefetch_next_row(const FieldRow& row, const Real* start, int planes, int whole) {
  const Real* const next = start + (row.next_y - row.y) * row.field.stride[1];
  for (int i = 0; i < planes; ++i) {
    for (int x = 0; x < whole; x += 64 / sizeof(Real)) __builtin_prefetch(next + i * row.field.stride[0] + x);
  }
}

// Lanes and components that the field lacks become zero.
template <class Real>
void read_row(const FieldRow& row, int component, cpu::Vector<Real>* values) {
  constexpr int lanes = cpu::lanes<Real>;
  const Field field = row.field;
  const int* const position = row.position;
  const int planes = component < field.present(row.unit) ? row.planes : 0;
  const Real* const start = static_cast<const Real*>(field.data) +
                            field.offset(row.unit, planes > 0 ? component : 0, row.z, row.y, 0);
  const auto sign = static_cast<Real>(component == 1 ? field.conj_sign : 1);
  const int whole = vector_length<Real>(row);  // a complex field is never dense, so these need no sign
  for (int x = 0; x < whole; x += lanes) {
    cpu::Vector<Real> square[lanes];
    PSK_UNROLL
    for (int i = 0; i < lanes; ++i)
      square[i] = i < planes ? cpu::load(start + i * field.stride[0] + x) : cpu::Vector<Real>{};
    cpu::transpose(square);
    PSK_UNROLL
    for (int i = 0; i < lanes; ++i) values[position[x + i]] = square[i];
  }
  prefetch_next_row(row, start, planes, whole);
  for (int x = whole; x < row.length; ++x) values[position[x]] = cpu::Vector<Real>{};
  for (int i = 0; i < planes; ++i) {
    const Real* const line = start + i * field.stride[0];
    for (int x = whole; x < row.length; ++x) values[position[x]][i] = sign * line[x * field.stride[2]];
  }
}

template <class Real, class Stored>
void write_row_as(const FieldRow& row, int component, const cpu::Vector<Real>* values, bool add) {
  constexpr int lanes = cpu::lanes<Real>;
  const Field field = row.field;
  const int* const position = row.position;
  Stored* const start = static_cast<Stored*>(field.data) + field.offset(row.unit, component, row.z, row.y, 0);
  const int whole = vector_length<Real>(row);
  if constexpr (sizeof(Real) == sizeof(Stored)) {
    for (int x = 0; x < whole; x += lanes) {
      cpu::Vector<Real> square[lanes];
      PSK_UNROLL
      for (int i = 0; i < lanes; ++i) square[i] = values[position[x + i]];
      cpu::transpose(square);
      PSK_UNROLL
      for (int i = 0; i < lanes; ++i) {
        if (i >= row.planes) continue;
        Real* const to = start + i * field.stride[0] + x;
        cpu::store(to, add ? cpu::load(to) + square[i] : square[i]);
      }
    }
    prefetch_next_row(row, start, row.planes, whole);
  }
  for (int i = 0; i < row.planes; ++i) {
    for (int x = whole; x < row.length; ++x) {
      Stored& to = start[i * field.stride[0] + x * field.stride[2]];
      to = add ? to + values[position[x]][i] : values[position[x]][i];
    }
  }
}

template <class Real>
void write_row(const FieldRow& row, int component, const cpu::Vector<Real>* values, bool add) {
  if (component >= row.field.present(row.unit)) return;
  if (row.field.wide) return write_row_as<Real, double>(row, component, values, add);
  write_row_as<Real, Real>(row, component, values, add);
}

}  // namespace
}  // namespace psk::planewave
