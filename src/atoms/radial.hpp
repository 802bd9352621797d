// The functors (items.hpp) behind harmonics, Bessel transforms, interpolation and form factors.
#pragma once

#include "atoms/items.hpp"
#include "atoms/special.hpp"
#include "atoms/values.hpp"

namespace psk::atoms {

PSK_FN double real_at(const Values& array, Index i, Index j = 0) {
  return array.get_wide(i * array.stride[0] + j * array.stride[1]).re;
}

PSK_FN void set_at(const Values& array, Index i, Index j, Complex<double> value) {
  array.set_wide(i * array.stride[0] + j * array.stride[1], value);
}

PSK_FN double harmonics_of(int degree, const Values& vectors, Index g, Harmonics<double>& harmonics) {
  return harmonics_of(degree, real_at(vectors, g, 0), real_at(vectors, g, 1), real_at(vectors, g, 2),
                      harmonics);
}

// An item is a vector.
struct ListHarmonics {
  int degree;
  Values vectors, harmonics;

  PSK_FN void operator()(Index g) const {
    Harmonics<double> y;
    harmonics_of(degree, vectors, g, y);
    for (int i = 0; i < harmonics_up_to(degree); ++i) set_at(harmonics, i, g, {y.of[i], 0});
  }
};

// An item is a point of the tables, for a group of functions that share its Bessel functions.
struct BesselTransform {
  static constexpr int group = 12;
  using Total = Sums<double, group>;

  int degree;
  Index count, radial_points, points;
  double step;
  Values radii, weights, functions, tables;

  PSK_FN Total part(Index item, int member, int team) const {
    const Index first = item / points * group;
    const double q = static_cast<double>(item % points) * step;
    Total total = {};
    for (Index r = member; r < radial_points; r += team) {
      const double factor = real_at(weights, r) * spherical_bessel(degree, q * real_at(radii, r));
      PSK_UNROLL
      for (int n = 0; n < group; ++n) {
        if (first + n < count) total.of[n] += factor * real_at(functions, first + n, r);
      }
    }
    return total;
  }

  PSK_FN void finish(Index item, const Total& total) const {
    const Index first = item / points * group;
    PSK_UNROLL
    for (int n = 0; n < group; ++n) {
      if (first + n < count) set_at(tables, first + n, item % points, {total.of[n], 0});
    }
  }
};

// An item is a table.
struct FitSplines {
  Mesh mesh;
  Values tables;
  double* coefficients;

  PSK_FN void operator()(Index n) const {
    fit_spline(
        mesh.points, [&](Index j) { return real_at(tables, n, j); }, coefficients + n * mesh.coefficients());
  }
};

// Some tables, or their splines.
struct Curves {
  Mesh mesh;
  Index count;
  Values coefficients;

  PSK_FN Stencil at(double q) const { return mesh.covers(q) ? mesh.at(q) : Stencil{0, {__builtin_nan("")}}; }

  PSK_FN double value(Index n, const Stencil& stencil) const {
    double sum = 0;
    for (int j = 0; j < 4; ++j) sum += stencil.weight[j] * real_at(coefficients, n, stencil.first + j);
    return sum;
  }
};

// An item is a value of q.
struct Interpolate {
  Curves curves;
  Values q, values;

  PSK_FN void operator()(Index g) const {
    const Stencil stencil = curves.at(real_at(q, g));
    for (Index n = 0; n < curves.count; ++n) set_at(values, n, g, {curves.value(n, stencil), 0});
  }
};

// An item is a wave vector.
struct FormFactors {
  int degree;
  Curves curves;
  Complex<double> factor;
  Values wavevectors, forms;

  PSK_FN void operator()(Index g) const {
    Harmonics<double> y;
    const Stencil stencil = curves.at(harmonics_of(degree, wavevectors, g, y));
    const int orders = 2 * degree + 1;
    for (Index n = 0; n < curves.count; ++n) {
      const double radial = curves.value(n, stencil);
      for (int m = 0; m < orders; ++m)
        set_at(forms, n * orders + m, g, radial * y.of[degree * degree + m] * factor);
    }
  }
};

}  // namespace psk::atoms
