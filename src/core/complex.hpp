// Complex arithmetic for kernels. T is a real type, or a compiler vector of them.
#pragma once

#include "core/portable.hpp"

namespace psk {

// Aligned like T alone, as the host codes' complex types are.
template <class T>
struct Complex {
  T re, im;
};

template <class T>
struct ScalarTraits {
  using Real = T;
  static constexpr bool is_complex = false;
};

template <class T>
struct ScalarTraits<Complex<T>> {
  using Real = T;
  static constexpr bool is_complex = true;
};

template <class T>
using RealOf = typename ScalarTraits<T>::Real;

template <class T>
constexpr bool is_complex_type = ScalarTraits<T>::is_complex;

template <class T>
PSK_FN constexpr Complex<T> operator+(Complex<T> a, Complex<T> b) {
  return {a.re + b.re, a.im + b.im};
}

template <class T>
PSK_FN constexpr Complex<T> operator-(Complex<T> a, Complex<T> b) {
  return {a.re - b.re, a.im - b.im};
}

template <class T>
PSK_FN constexpr Complex<T> operator-(Complex<T> a) {
  return {-a.re, -a.im};
}

// Four multiplications, with no recovery of infinities.
template <class T>
PSK_FN constexpr Complex<T> operator*(Complex<T> a, Complex<T> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

template <class T>
PSK_FN constexpr Complex<T> operator*(T a, Complex<T> b) {
  return {a * b.re, a * b.im};
}

template <class T>
PSK_FN constexpr Complex<T> operator*(Complex<T> a, T b) {
  return b * a;
}

template <class T>
PSK_FN constexpr Complex<T>& operator+=(Complex<T>& a, Complex<T> b) {
  return a = a + b;
}

template <class T>
PSK_FN constexpr Complex<T> conj(Complex<T> a) {
  return {a.re, -a.im};
}

template <class T>
PSK_FN constexpr T conj(T a) {
  return a;
}

// a where sign is +1, conj(a) where it is -1: conjugation chosen at run time, without a branch.
template <class T>
PSK_FN constexpr Complex<T> conj_by(Complex<T> a, T sign) {
  return {a.re, sign * a.im};
}

template <class T>
PSK_FN constexpr T conj_by(T a, T /*sign*/) {
  return a;
}

// |a|^2
template <class T>
PSK_FN constexpr T norm(Complex<T> a) {
  return a.re * a.re + a.im * a.im;
}

template <class T>
PSK_FN constexpr T norm(T a) {
  return a * a;
}

// A change of precision, or from real to complex.
template <class To, class From>
PSK_FN constexpr To convert(From a) {
  if constexpr (is_complex_type<From>) {
    return {static_cast<RealOf<To>>(a.re), static_cast<RealOf<To>>(a.im)};
  } else if constexpr (is_complex_type<To>) {
    return {static_cast<RealOf<To>>(a), 0};
  } else {
    return static_cast<To>(a);
  }
}

}  // namespace psk
