// What each kernel does at one point in real space. T is a real type, or a vector of them.
#pragma once

#include "core/complex.hpp"
#include "planewave/kernels.hpp"

namespace psk::planewave {

// `weight` has the weights of the real and the imaginary part, which differ where these are two real bands.
template <Kernel K, class T>
PSK_FN void at_point(Complex<T>* psi, T* field, [[maybe_unused]] Complex<T> weight) {
  if constexpr (K == Kernel::to_grid) {
    field[0] = psi[0].re;
    field[1] = psi[0].im;
  } else if constexpr (K == Kernel::to_sphere) {
    psi[0] = {field[0], field[1]};
  } else if constexpr (K == Kernel::density) {
    field[0] = field[0] + weight.re * psi[0].re * psi[0].re + weight.im * psi[0].im * psi[0].im;
  } else if constexpr (K == Kernel::spinor_density) {
    const T up = norm(psi[0]);
    const T down = norm(psi[1]);
    const Complex<T> cross = conj(psi[0]) * psi[1];
    field[0] += weight.re * (up + down);
    field[1] += (weight.re + weight.re) * cross.re;
    field[2] += (weight.re + weight.re) * cross.im;
    field[3] += weight.re * (up - down);
  } else if constexpr (K == Kernel::pair_density) {
    const Complex<T> product = psi[0] * conj(psi[1]);
    field[0] += weight.re * product.re;
    field[1] += weight.re * product.im;
  } else if constexpr (K == Kernel::potential) {
    psi[0] = field[0] * psi[0];
  } else if constexpr (K == Kernel::complex_potential) {
    psi[0] = Complex<T>{field[0], field[1]} * psi[0];
  } else {
    static_assert(K == Kernel::spinor_potential, "each kernel needs a branch of its own");
    const Complex<T> up = psi[0];
    const Complex<T> transverse = {field[1], field[2]};  // Bx + i By
    psi[0] = (field[0] + field[3]) * up + conj(transverse) * psi[1];
    psi[1] = (field[0] - field[3]) * psi[1] + transverse * up;
  }
}

// add(sums) adds a term in the precision Real. To sums in a higher one it is added on its own.
template <class Real, class Sum, int Count, class Add>
PSK_FN void add_term(Sum (&sums)[Count], Add&& add) {
  if constexpr (sizeof(Real) == sizeof(Sum)) {
    add(sums);
  } else {
    Real term[Count] = {};
    add(term);
    PSK_UNROLL
    for (int c = 0; c < Count; ++c) sums[c] += term[c];
  }
}

// The kernels with pairs. A target is (re, im) for each spin, or one real band; a source is the same, or two
// real bands.
template <Kernel K>
struct PairPoint {
  static_assert(K == Kernel::exchange || K == Kernel::gamma_exchange || K == Kernel::spinor_exchange,
                "each kernel needs a branch of its own");
  static constexpr bool real = K == Kernel::gamma_exchange;
  static constexpr int target_layers = traits_of(K).components;
  static constexpr int source_layers = real ? 2 : target_layers;

  // conj(source) target
  template <class T>
  PSK_FN static Complex<T> density(const T* target, const T* source) {
    if constexpr (real) {
      return {target[0] * source[0], target[0] * source[1]};
    } else {
      Complex<T> sum = Complex<T>{source[0], -source[1]} * Complex<T>{target[0], target[1]};
      if constexpr (target_layers == 4)
        sum += Complex<T>{source[2], -source[3]} * Complex<T>{target[2], target[3]};
      return sum;
    }
  }

  // sum += weight source v
  template <class T>
  PSK_FN static void add_for_target(T* sum, const T* source, Complex<T> v, Complex<T> weight) {
    if constexpr (real) {
      sum[0] = sum[0] + weight.re * v.re * source[0] + weight.im * v.im * source[1];
    } else {
      add_product(sum, source, weight.re * v);
    }
  }

  // sum += weight target conj(v)
  template <class T>
  PSK_FN static void add_for_source(T* sum, const T* target, Complex<T> v, T weight) {
    if constexpr (real) {
      sum[0] += weight * target[0] * v.re;
      sum[1] += weight * target[0] * v.im;
    } else {
      add_product(sum, target, weight * conj(v));
    }
  }

 private:
  template <class T>
  PSK_FN static void add_product(T* sum, const T* band, Complex<T> factor) {
    PSK_UNROLL
    for (int c = 0; c < target_layers; c += 2) {
      sum[c] = sum[c] + band[c] * factor.re - band[c + 1] * factor.im;
      sum[c + 1] = sum[c + 1] + band[c] * factor.im + band[c + 1] * factor.re;
    }
  }
};

}  // namespace psk::planewave
