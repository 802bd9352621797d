// Short Fourier transforms held in registers, for the CPU's vectors and the GPU's scalars alike.
#pragma once

#include "core/complex.hpp"

namespace psk::planewave {

template <int Value>
struct Constant {
  static constexpr int value = Value;
};

// body(Constant<0>{}), ..., body(Constant<Count - 1>{})
template <int Count, int First = 0, class Body>
PSK_FN void unrolled(Body&& body) {
  if constexpr (First < Count) {
    body(Constant<First>{});
    unrolled<Count, First + 1>(body);
  }
}

// exp(2 pi i k / n) for k >= 0. Reflections keep the series within an eighth of a turn.
constexpr Complex<double> unit_root(Index k, Index n) {
  k %= n;
  if (2 * k > n) return conj(unit_root(n - k, n));
  if (4 * k > n) return -conj(unit_root(n - 2 * k, 2 * n));
  if (8 * k > n) {
    const Complex<double> mirrored = unit_root(n - 4 * k, 4 * n);
    return {mirrored.im, mirrored.re};
  }
  const double x = 6.283185307179586476925 * static_cast<double>(k) / static_cast<double>(n);
  Complex<double> series = {1, 1};
  for (int m = 20; m > 0; m -= 2) {
    series = {1 - series.re * x * x / (m * (m - 1)), 1 - series.im * x * x / (m * (m + 1))};
  }
  return {series.re, series.im * x};
}

constexpr int common_divisor(int a, int b) { return b == 0 ? a : common_divisor(b, a % b); }

// One step of a transform of length first * rest: `rest` transforms of length `first`, twiddles, then
// `first` transforms of length `rest`. Coprime lengths need no twiddles (Good and Thomas).
struct Split {
  int first, rest;

  constexpr bool twiddled() const { return common_divisor(first, rest) > 1; }
  // Element j of the k-th short transform.
  constexpr int input(int k, int j) const {
    return ((twiddled() ? k : first * k) + rest * j) % (first * rest);
  }
  // Element b of the a-th long transform.
  constexpr int output(int a, int b) const {
    if (twiddled()) return a + first * b;
    while (b % first != a) b += rest;
    return b;
  }
  // Bit j of the result says whether input(k, j) is among the bits of `nonzero`.
  constexpr unsigned nonzero_inputs(unsigned nonzero, int k) const {
    unsigned bits = 0;
    for (int j = 0; j < first; ++j) bits |= (nonzero >> input(k, j) & 1U) << j;
    return bits;
  }
};

constexpr Split split_of(int length) {
  int first = length % 4 == 0 && length > 4 ? 4 : 2;
  while (length % first != 0) ++first;
  return {first, length / first};
}

// x exp(2 pi i K / N). T is Real or a vector of Real.
template <class Real, int K, int N, class T>
PSK_FN Complex<T> rotated(Complex<T> x) {
  constexpr int k = K % N;
  constexpr Complex<Real> w = convert<Complex<Real>>(unit_root(k, N));
  if constexpr (k == 0) {
    return x;
  } else if constexpr (4 * k >= N) {
    return rotated<Real, 4 * k - N, 4 * N>(Complex<T>{-x.im, x.re});
  } else if constexpr (8 * k == N) {
    return {(x.re - x.im) * w.re, (x.re + x.im) * w.re};
  } else {
    return {x.re * w.re - x.im * w.im, x.re * w.im + x.im * w.re};
  }
}

// (a, b) = (a + b, a - b), without the additions where one of them is known to be zero.
template <bool NonzeroA, bool NonzeroB, class T>
PSK_FN void sum_and_difference(Complex<T>& a, Complex<T>& b) {
  const Complex<T> old = a;
  if constexpr (NonzeroA && NonzeroB) {
    a = old + b;
    b = old - b;
  } else if constexpr (NonzeroB) {
    a = b;
    b = -b;
  } else {
    b = old;
  }
}

// Outputs k and N - k share the cosine sum over x_j + x_(N-j) and the sine sum over x_j - x_(N-j).
template <class Real, int N, unsigned Nonzero, class T>
PSK_FN void odd_prime_transform(Complex<T> (&x)[N]) {
  constexpr int half = N / 2;
  Complex<T> y[N];
  y[0] = x[0];
  unrolled<half + 1, 1>([&](auto index) PSK_INLINED {
    constexpr int j = decltype(index)::value;
    sum_and_difference<(Nonzero >> j & 1U) != 0, (Nonzero >> (N - j) & 1U) != 0>(x[j], x[N - j]);
    y[0] += x[j];
  });
  unrolled<half + 1, 1>([&](auto output) PSK_INLINED {
    Complex<T> even = x[0];
    Complex<T> odd = {};
    unrolled<half + 1, 1>([&](auto index) PSK_INLINED {
      constexpr int j = decltype(index)::value;
      constexpr Complex<Real> w = convert<Complex<Real>>(unit_root(Index{j} * decltype(output)::value, N));
      even += Complex<T>{x[j].re * w.re, x[j].im * w.re};
      const Complex<T> term = {-x[N - j].im * w.im, x[N - j].re * w.im};
      odd = j == 1 ? term : odd + term;
    });
    y[decltype(output)::value] = even + odd;
    y[N - decltype(output)::value] = even - odd;
  });
  PSK_UNROLL
  for (int k = 0; k < N; ++k) x[k] = y[k];
}

// x_k = sum_j x_j exp(+2 pi i j k / N). Inputs whose bit in Nonzero is clear hold zero.
template <class Real, unsigned Nonzero = ~0U, int N, class T>
PSK_FN void butterfly(Complex<T> (&x)[N]) {
  if constexpr (N == 2) {
    sum_and_difference<(Nonzero & 1U) != 0, (Nonzero & 2U) != 0>(x[0], x[1]);
  } else if constexpr (N > 2) {
    constexpr int first = split_of(N).first;
    constexpr int rest = N / first;
    if constexpr (rest == 1) {
      odd_prime_transform<Real, N, Nonzero>(x);
    } else {
      Complex<T> rows[first][rest];
      unrolled<rest>([&](auto column) PSK_INLINED {
        Complex<T> part[first];
        unrolled<first>([&](auto j) PSK_INLINED {
          constexpr int at = split_of(N).input(decltype(column)::value, decltype(j)::value);
          part[decltype(j)::value] = x[at];
        });
        butterfly<Real, split_of(N).nonzero_inputs(Nonzero, decltype(column)::value)>(part);
        unrolled<first>([&](auto row) PSK_INLINED {
          constexpr int a = decltype(row)::value;
          constexpr int k = decltype(column)::value;
          rows[a][k] = rotated < Real, split_of(N).twiddled() ? a * k : 0, N > (part[a]);
        });
      });
      unrolled<first>([&](auto row) PSK_INLINED {
        butterfly<Real>(rows[decltype(row)::value]);
        unrolled<rest>([&](auto b) PSK_INLINED {
          constexpr int at = split_of(N).output(decltype(row)::value, decltype(b)::value);
          x[at] = rows[decltype(row)::value][decltype(b)::value];
        });
      });
    }
  }
}

// The same with exp(-2 pi i j k / N): exchanging real and imaginary parts turns the sign.
template <class Real, int N, class T>
PSK_FN void inverse_butterfly(Complex<T> (&x)[N]) {
  PSK_UNROLL
  for (int j = 0; j < N; ++j) x[j] = {x[j].im, x[j].re};
  butterfly<Real>(x);
  PSK_UNROLL
  for (int j = 0; j < N; ++j) x[j] = {x[j].im, x[j].re};
}

}  // namespace psk::planewave
