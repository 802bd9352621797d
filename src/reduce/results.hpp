// Where reductions leave their results, and the gamma-point correction of a sum.
#pragma once

#include "core/array.hpp"
#include "core/functor.hpp"

namespace psk {

// Of any floating type, so that one kernel serves them all. A real array takes the real part.
struct Results {
  char* data;
  Index step;  // in bytes
  Dtype dtype;

  // The array has one axis, or one element.
  static Results of(const Array& array) {
    return {array.data, array.rank == 1 ? array.stride[0] * array.element_size() : 0, array.dtype};
  }

  PSK_FN void store(Index result, double re, double im = 0) const {
    if (is_single(dtype)) {
      store_as<float>(result, re, im);
    } else {
      store_as<double>(result, re, im);
    }
  }

 private:
  template <class R>
  PSK_FN void store_as(Index result, double re, double im) const {
    R* const parts = reinterpret_cast<R*>(data + result * step);
    parts[0] = static_cast<R>(re);
    if (is_complex(dtype)) parts[1] = static_cast<R>(im);
  }
};

// The coefficient of G = 0 in each band of an array, or zero if the array lacks it.
template <class T>
struct Origin {
  const T* data = nullptr;
  Index stride = 0;
  RealOf<T> conj_sign = 1;

  PSK_FN T operator[](Index band) const {
    return data == nullptr ? T{} : conj_by(data[band * stride], conj_sign);
  }
};

// From a sum over half the sphere to the sum over all of it, in which G = 0 counts once.
template <int N>
PSK_FN Sums<N> whole_sphere(Sums<N> half, const Sums<N>& origin) {
  PSK_UNROLL
  for (int i = 0; i < N; ++i) half.part[i] += half.part[i] - origin.part[i];
  return half;
}

}  // namespace psk
