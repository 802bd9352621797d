// Spherical harmonics, spherical Bessel functions and cubics, for the host and the device.
#pragma once

#include <cmath>

#include "core/portable.hpp"
#include "psikern/c/atoms.h"

namespace psk::atoms {

constexpr double pi = 3.141592653589793238463;
constexpr int max_degree = PSIKERN_MAX_DEGREE;

PSK_FN constexpr int harmonics_up_to(int degree) { return (degree + 1) * (degree + 1); }
PSK_FN constexpr int harmonic_index(int l, int m) { return l * l + l + m; }

// T is double, or a vector of them.
template <class T>
struct Harmonics {
  T of[harmonics_up_to(max_degree)];

  // For a unit vector, with `one` = 1; or for a zero vector, with `one` = 0. Y_lm is a polynomial in z times
  // the real or imaginary part of (x + iy)^m. Unrolling turns the roots into constants.
  PSK_FN void fill(int degree, T x, T y, T z, T one) {
    T cosine = one;
    T sine = {};
    double first = std::sqrt(1 / (4 * pi));
    PSK_UNROLL
    for (int m = 0; m <= max_degree; ++m) {
      if (m > degree) break;
      if (m > 0) first *= std::sqrt((2 * m + 1.0) / (m == 1 ? 1 : 2 * m));
      T before = {};
      T now = T{} + first;
      PSK_UNROLL
      for (int l = 0; l <= max_degree; ++l) {
        if (l < m || l > degree) continue;
        if (l > m) {
          const double up = std::sqrt((4.0 * l * l - 1) / (l * l - m * m));
          const double down =
              l == m + 1 ? 0 : std::sqrt(((l - 1.0) * (l - 1) - m * m) / (4 * (l - 1) * (l - 1) - 1));
          const T next = up * (z * now - down * before);
          before = now;
          now = next;
        }
        of[harmonic_index(l, m)] = l == 0 ? now : now * cosine;
        if (m > 0) of[harmonic_index(l, -m)] = now * sine;
      }
      const T turned_cosine = x * cosine - y * sine;
      sine = x * sine + y * cosine;
      cosine = turned_cosine;
    }
  }
};

// The harmonics of a vector's direction. Returns its length.
PSK_FN double harmonics_of(int degree, double x, double y, double z, Harmonics<double>& harmonics) {
  const double length = std::sqrt(x * x + y * y + z * z);
  const double inverse = length == 0 ? 0 : 1 / length;
  harmonics.fill(degree, x * inverse, y * inverse, z * inverse, length == 0 ? 0 : 1);
  return length;
}

// The recurrence upward in l is stable from x = l on. Below that the power series loses under two digits.
PSK_FN double spherical_bessel(int l, double x) {
  if (magnitude(x) < larger(l, 1)) {
    double term = 1;
    for (int i = 1; i <= l; ++i) term *= x / (2 * i + 1);
    double sum = term;
    for (int k = 1; magnitude(term) > 0x1p-56 * magnitude(sum); ++k) {
      term *= -x * x / (2 * k * (2 * l + 2 * k + 1));
      sum += term;
    }
    return sum;
  }
  const double inverse = 1 / x;
  double before = std::cos(x) * inverse;
  double now = std::sin(x) * inverse;
  for (int i = 0; i < l; ++i) {
    const double next = (2 * i + 1) * inverse * now - before;
    before = now;
    now = next;
  }
  return now;
}

// A table's value is a weighted sum of four neighbours: of its own points, or of a spline's coefficients.
struct Stencil {
  Index first;
  double weight[4];
};

// Points at 0, step, 2 step, ...
struct Mesh {
  Index points;
  double step;
  bool spline;

  // The numbers that stand for a table.
  PSK_FN Index coefficients() const { return spline ? points + 2 : points; }
  // The last point counts even if q / step rounds up.
  PSK_FN bool covers(double q) const {
    return q >= 0 && q / step <= static_cast<double>(points - 1) * (1 + 0x1p-48);
  }

  // For a q that is covered.
  PSK_FN Stencil at(double q) const {
    const double place = q / step;
    const Index first = smaller(static_cast<Index>(place), coefficients() - 4);
    const double p = place - static_cast<double>(first);
    const double u = 1 - p;
    constexpr double sixth = 1.0 / 6;
    if (spline) {
      return {first,
              {u * u * u * sixth, 4 * sixth - p * p * (1 - p / 2), 4 * sixth - u * u * (1 - u / 2),
               p * p * p * sixth}};
    }
    const double v = 2 - p;
    const double w = 3 - p;
    return {first, {u * v * w * sixth, p * v * w / 2, -p * u * w / 2, p * u * v * sixth}};
  }
};

// The coefficients c[0], ..., c[n + 1] of the B-splines at the points -1, ..., n, for which
// c[j] + 4 c[j + 1] + c[j + 2] = 6 y(j). With no knot at the second point, the spline's curvature there is
// the second difference, which gives c[2]; and likewise at the other end.
template <class Samples>
PSK_FN void fit_spline(Index n, const Samples& y, double* c) {
  constexpr Index settled = 16;  // from here on, the pivots of the elimination are equal in double precision
  double pivot[settled + 1] = {};
  for (Index i = 1; i <= settled; ++i) pivot[i] = 1 / (4 - pivot[i - 1]);
  c[2] = (8 * y(1) - y(0) - y(2)) / 6;
  c[n - 1] = (8 * y(n - 2) - y(n - 3) - y(n - 1)) / 6;
  for (Index j = 3; j < n - 1; ++j) c[j] = (6 * y(j - 1) - c[j - 1]) * pivot[smaller(j - 2, settled)];
  for (Index j = n - 2; j > 2; --j) c[j] -= c[j + 1] * pivot[smaller(j - 2, settled)];
  for (Index j = 1; j >= 0; --j) c[j] = 6 * y(j) - 4 * c[j + 1] - c[j + 2];
  for (Index j = n; j <= n + 1; ++j) c[j] = 6 * y(j - 2) - 4 * c[j - 1] - c[j - 2];
}

}  // namespace psk::atoms
