// The operations as a host code would write them, for the CPU and GPU baselines.
#pragma once

#include <cmath>
#include <type_traits>
#include <utility>

#include "vector/problem.hpp"

namespace bench::vector {

template <class R>
struct alignas(2 * sizeof(R)) Pair {
  R re, im;

  friend BENCH_FN Pair operator+(Pair a, Pair b) { return {a.re + b.re, a.im + b.im}; }
  friend BENCH_FN Pair operator*(R a, Pair b) { return {a * b.re, a * b.im}; }
  friend BENCH_FN Pair operator*(Pair a, Pair b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
  friend BENCH_FN Pair operator/(Pair a, Pair b) {
    return 1 / (b.re * b.re + b.im * b.im) * (a * Pair{b.re, -b.im});
  }
};

// What an element adds to a reduction: a sum's two parts, or a minimum and a maximum.
using Term = Pair<double>;

template <Op Operation, class R, bool IsComplex>
struct Formula {
  using Real = R;
  using T = std::conditional_t<IsComplex, Pair<R>, R>;
  static constexpr Op op = Operation;
  static constexpr bool reduces = op >= Op::min_max;
  static constexpr bool extremes = op == Op::min_max || op == Op::clamp_min_max;

  static BENCH_FN Pair<R> pair(R a) { return {a, 0}; }
  static BENCH_FN Pair<R> pair(Pair<R> a) { return a; }
  static BENCH_FN R square(T a) {
    return IsComplex ? pair(a).re * pair(a).re + pair(a).im * pair(a).im : pair(a).re * pair(a).re;
  }

  static BENCH_FN void map(const Problem& p, Index row, Index column) {
    const Index i = row * p.columns + column;
    const T& x = static_cast<const T*>(p.x)[i];
    const T& y = static_cast<const T*>(p.y)[i];
    T& z = static_cast<T*>(p.z)[i];
    const R& e = static_cast<const R*>(p.per_row)[row];
    const R& t = static_cast<const R*>(p.per_column)[column];
#define BENCH_FORMULA(name, streams, arguments, formula) \
  if constexpr (op == Op::name) (formula);
    BENCH_VECTOR_MAPS(BENCH_FORMULA)
#undef BENCH_FORMULA
    if constexpr (op == Op::scale_rows) z = e * z;
    if constexpr (op == Op::scale_columns) z = t * z;
    if constexpr (op == Op::band_axpby) z = e * x + e * z;
    if constexpr (op == Op::apply_kinetic) z = t * x + R{beta} * z;
    if constexpr (op == Op::teter) z = teter(t / e) * z;
    if constexpr (op == Op::precondition_kinetic) z = e / (e + t) * z;
    if constexpr (op == Op::precondition_diagonal) z = diagonal(t - e * t) * z;
    if constexpr (op == Op::normalize) z = 1 / static_cast<const R*>(p.results)[row] * z;
    if constexpr (op == Op::residual) z = x + -e * y;
  }

  static BENCH_FN Term term(const Problem& p, Index row, Index column) {
    const Index i = row * p.columns + column;
    if constexpr (op == Op::residual) map(p, row, column);
    const bool of_z = op == Op::clamp_min_max || op == Op::normalize || op == Op::residual;
    const T value = static_cast<const T*>(of_z ? p.z : p.x)[i];
    Pair<R> result = pair(square(value));
    if constexpr (extremes) result = {pair(value).re, pair(value).re};
    if constexpr (op == Op::clamp_min_max && !IsComplex) {
      if (std::fabs(value) > R(clamp_limit)) static_cast<R*>(p.z)[i] = std::copysign(R(clamp_limit), value);
    }
    if constexpr (op == Op::sum) result = pair(value);
    if constexpr (op == Op::dotc || op == Op::band_dot) {
      const T y = static_cast<const T*>(p.y)[i];
      if constexpr (IsComplex) result = Pair<R>{value.re, -value.im} * y;
      if constexpr (!IsComplex) result = pair(value * y);
    }
    if constexpr (op == Op::kinetic_energy) result.re *= static_cast<const R*>(p.per_column)[column];
    return {result.re, result.im};
  }

  static BENCH_FN Term start() { return extremes ? Term{HUGE_VAL, -HUGE_VAL} : Term{0, 0}; }

  static BENCH_FN Term merge(Term a, Term b) {
    return extremes ? Term{b.re < a.re ? b.re : a.re, b.im > a.im ? b.im : a.im} : a + b;
  }

  static BENCH_FN void finish(const Problem& p, Index row, Term total) {
    const bool root = op == Op::norm || op == Op::band_norm || op == Op::normalize || op == Op::residual;
    const int count = results_per_row(op, IsComplex);
    R* const results = static_cast<R*>(p.results) + row * count;
    results[0] = static_cast<R>(root ? std::sqrt(total.re) : total.re);
    if (count == 2) results[1] = static_cast<R>(total.im);
  }

 private:
  static BENCH_FN T element(R a) {
    if constexpr (IsComplex) {
      return pair(a);
    } else {
      return a;
    }
  }

  static BENCH_FN void convert(T x, void* out, Index i) {
    using Other = std::conditional_t<std::is_same_v<R, float>, double, float>;
    if constexpr (IsComplex) {
      static_cast<Pair<Other>*>(out)[i] = {static_cast<Other>(x.re), static_cast<Other>(x.im)};
    } else {
      static_cast<Other*>(out)[i] = static_cast<Other>(x);
    }
  }

  static BENCH_FN R teter(R x) {
    const R p = 27 + x * (18 + x * (12 + 8 * x));
    return p / (p + 16 * x * x * x * x);
  }

  static BENCH_FN R diagonal(R x) { return 2 / (1 + x + std::sqrt(1 + (x - 1) * (x - 1))); }
};

// Runner<F>::run for the formula F of a problem.
template <template <class> class Runner, int... Ops>
auto runner_for(const Problem& p, std::integer_sequence<int, Ops...> /*all*/) {
  using Function = decltype(&Runner<Formula<Op::fill, float, false>>::run);
  static constexpr Function table[2][2][op_count] = {
      {{Runner<Formula<Op{Ops}, double, false>>::run...}, {Runner<Formula<Op{Ops}, double, true>>::run...}},
      {{Runner<Formula<Op{Ops}, float, false>>::run...}, {Runner<Formula<Op{Ops}, float, true>>::run...}}};
  return table[p.single ? 1 : 0][p.complex ? 1 : 0][static_cast<int>(p.op)];
}

template <template <class> class Runner>
auto runner_for(const Problem& p) {
  return runner_for<Runner>(p, std::make_integer_sequence<int, op_count>{});
}

}  // namespace bench::vector
