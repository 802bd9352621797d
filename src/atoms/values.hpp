// Floating arrays as the kernels of this family see them, with the type chosen at run time.
#pragma once

#include "core/array.hpp"

namespace psk::atoms {

template <class R>
struct Factors {
  Complex<R> alpha, beta;

  static Factors of(psikern_scalar alpha, psikern_scalar beta) {
    return {from_scalar<Complex<R>>(alpha), from_scalar<Complex<R>>(beta)};
  }
  PSK_FN bool reads_output() const { return beta.re != 0 || beta.im != 0; }
};

// Offsets and strides count real numbers. A real array reads as complex, and is given the real part.
struct Values {
  static constexpr int most_axes = 5;

  char* data;
  Dtype dtype;
  bool conjugated;
  Index stride[most_axes];

  static Values of(const Array& array) {
    Values values = {array.data, array.dtype, array.conjugated, {}};
    for (int axis = 0; axis < array.rank; ++axis) values.stride[axis] = array.stride[axis] * values.parts();
    return values;
  }

  PSK_FN int parts() const { return is_complex(dtype) ? 2 : 1; }

  PSK_FN Values from(Index offset) const {
    Values rest = *this;
    rest.data += offset * (is_single(dtype) ? 4 : 8);
    return rest;
  }

  // R is the array's own precision.
  template <class R>
  PSK_FN R* address(Index offset) const {
    return reinterpret_cast<R*>(data) + offset;
  }

  template <class R>
  PSK_FN Complex<R> read(const R* at) const {
    const R im = is_complex(dtype) ? at[1] : R{0};
    return {at[0], conjugated ? -im : im};
  }

  template <class R>
  PSK_FN Complex<R> get(Index offset) const {
    return read(address<R>(offset));
  }

  template <class R>
  PSK_FN void set(Index offset, Complex<R> value) const {
    address<R>(offset)[0] = value.re;
    if (is_complex(dtype)) address<R>(offset)[1] = value.im;
  }

  // element = beta element + alpha value
  template <class R>
  PSK_FN void update(Index offset, const Factors<R>& by, Complex<R> value) const {
    value = by.alpha * value;
    if (by.reads_output()) value += by.beta * get<R>(offset);
    set(offset, value);
  }

  // For either precision.
  PSK_FN Complex<double> get_wide(Index offset) const {
    return is_single(dtype) ? convert<Complex<double>>(get<float>(offset)) : get<double>(offset);
  }

  PSK_FN void set_wide(Index offset, Complex<double> value) const {
    if (is_single(dtype)) return set(offset, convert<Complex<float>>(value));
    set(offset, value);
  }
};

// Bands or their projections: (band, spin, column). A row is one spin component of a band.
struct Stack : Values {
  Index bands;
  int spins;  // 1 or 2

  static Stack of(const Array& array) {
    Array full = array.rank == 1 ? array.broadcast(0, 1) : array;
    if (full.rank == 2) full = full.broadcast(1, 1);
    return {Values::of(full), full.extent[0], static_cast<int>(full.extent[1])};
  }

  // Without gaps, at `memory`.
  static Stack dense(char* memory, Dtype dtype, Index bands, int spins, Index columns) {
    const Index parts = is_complex(dtype) ? 2 : 1;
    return {{memory, dtype, false, {spins * columns * parts, columns * parts, parts}}, bands, spins};
  }

  PSK_FN Index rows() const { return bands * spins; }
  PSK_FN Index at(Index row, Index column) const {
    return (row >> (spins - 1)) * stride[0] + (row & (spins - 1)) * stride[1] + column * stride[2];
  }

  // At most `count` bands.
  PSK_FN Stack slice(Index first, Index count) const {
    return {from(first * stride[0]), smaller(count, bands - first), spins};
  }
  PSK_FN Stack from_column(Index column) const { return {from(column * stride[2]), bands, spins}; }
};

// (-i)^power z
template <class R>
PSK_FN Complex<R> turned(Complex<R> z, int power) {
  if ((power & 2) != 0) z = -z;
  return (power & 1) != 0 ? Complex<R>{z.im, -z.re} : z;
}

}  // namespace psk::atoms
