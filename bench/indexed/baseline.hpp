// Scatter-add and gather-add as host codes write them: one element a thread, one band a launch.
#pragma once

#include "random.hpp"

namespace bench::indexed {

// One element: `Parts` is 1 for a real number and 2 for a complex one.
template <class Real, int Parts>
struct alignas(sizeof(Real) * Parts) Element {
  Real part[Parts];
};

template <bool Scatter, class Real, int Parts>
BENCH_FN void add_element(int i, Real alpha, const int* index, const Element<Real, Parts>* x,
                          Element<Real, Parts>* y) {
  const Element<Real, Parts> term = x[Scatter ? i : index[i]];
  Element<Real, Parts> sum = y[Scatter ? index[i] : i];
  for (int part = 0; part < Parts; ++part) sum.part[part] += alpha * term.part[part];
  y[Scatter ? index[i] : i] = sum;
}

template <class Real, int Parts>
void launch(bool scatter, int count, Real alpha, const int* index, const Element<Real, Parts>* x,
            Element<Real, Parts>* y);

}  // namespace bench::indexed
