// The baseline: one thread or loop step for each class.
#pragma once

#include "random.hpp"

namespace bench::symmetry {

struct alignas(16) Number {
  double re, im;
};

BENCH_FN Number operator+(Number a, Number b) { return {a.re + b.re, a.im + b.im}; }
BENCH_FN Number operator*(double a, Number b) { return {a * b.re, a * b.im}; }
BENCH_FN Number operator*(Number a, Number b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

enum class Form { plain, phased, spinor };

struct Classes {
  int count;
  int slots;
  const int* index;
  const int* multiplicity;
  const Number* phase;
  const double* spin_rotations;
  Number* x;  // for spinors (4, size), in the Pauli basis
  Index size;

  BENCH_FN void average_plain(Index c) const {
    const int* k = index + c * slots;
    Number sum = {};
    for (int j = 0; j < slots; ++j) sum = sum + x[k[j]];
    sum = (1.0 / slots) * sum;
    for (int j = 0; j < slots; ++j) x[k[j]] = sum;
  }

  template <int Components>
  BENCH_FN void average_phased(Index c) const {
    const int* k = index + c * slots;
    const Number* phi = phase + c * slots;
    Number sum[Components] = {};
    for (int j = 0; j < slots; ++j) {
      Number values[Components];
      for (int a = 0; a < Components; ++a) values[a] = x[a * size + k[j]];
      for (int a = 0; a < Components; ++a) sum[a] = sum[a] + phi[j] * rotated(j, a, values, 3, 1);
    }
    for (Number& s : sum) s = (1.0 / (slots * multiplicity[c])) * s;
    for (int j = 0; j < slots; ++j) {
      for (int a = 0; a < Components; ++a) x[a * size + k[j]] = {};
    }
    for (int j = 0; j < slots; ++j) {
      const Number back = {phi[j].re, -phi[j].im};
      Number values[Components];
      for (int a = 0; a < Components; ++a) values[a] = x[a * size + k[j]] + back * rotated(j, a, sum, 1, 3);
      for (int a = 0; a < Components; ++a) x[a * size + k[j]] = values[a];
    }
  }

  template <Form What>
  BENCH_FN void average(Index c) const {
    if constexpr (What == Form::plain) {
      average_plain(c);
    } else {
      average_phased<What == Form::spinor ? 4 : 1>(c);
    }
  }

 private:
  // Component a of the values after rotation j, whose rows and columns have these strides.
  template <int Components>
  BENCH_FN Number rotated(Index j, Index a, const Number (&values)[Components], Index row,
                          Index column) const {
    if constexpr (Components == 4) {
      if (a > 0) {
        const double* r = spin_rotations + 9 * j + (a - 1) * row;
        return r[0] * values[1] + r[column] * values[2] + r[2 * column] * values[3];
      }
    }
    return values[0];
  }
};

template <Form What>
void average_on_gpu(const Classes& classes, int block_threads);

}  // namespace bench::symmetry
