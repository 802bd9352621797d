// The arithmetic of the reductions. Dot and Norm also serve the bands, hence their gamma-point members.
#pragma once

#include <cmath>

#include "reduce/results.hpp"

namespace psk {

template <class R>
struct Extremes {
  using Part = R;
  static constexpr int count = 2;
  R part[2];  // the least and the greatest

  PSK_FN static Extremes start() { return {{R{HUGE_VALF}, -R{HUGE_VALF}}}; }

  // Every comparison with NaN is false, so none gets in.
  PSK_FN void merge(const Extremes& other) {
    part[0] = smaller(part[0], other.part[0]);
    part[1] = larger(part[1], other.part[1]);
  }
};

template <class R>
struct MinMax {
  using Operands = OperandList<In<R>>;
  using Total = Extremes<R>;
  Results results;

  PSK_FN void operator()(Total& total, R x) const { total.merge(Extremes<R>{{x, x}}); }

  PSK_FN void finish(const Total& total, Index /*result*/) const {
    results.store(0, total.part[0]);
    results.store(1, total.part[1]);
  }
};

template <class R>
struct ClampMinMax : MinMax<R> {
  using Operands = OperandList<Patched<R>>;
  R lower, upper;

  PSK_FN void operator()(Extremes<R>& total, R& x) const {
    total.merge(Extremes<R>{{x, x}});
    x = smaller(larger(x, lower), upper);
  }
};

template <class T>
using SumOf = Sums<is_complex_type<T> ? 2 : 1>;

template <class R>
PSK_FN void add_term(Sums<1>& total, R term) {
  total.part[0] += term;
}

template <class R>
PSK_FN void add_term(Sums<2>& total, Complex<R> term) {
  total.merge(Sums<2>{{term.re, term.im}});
}

template <class T>
struct Sum {
  using Operands = OperandList<In<T>>;
  using Total = SumOf<T>;
  Results results;

  PSK_FN void operator()(Total& total, T x) const { add_term(total, x); }

  PSK_FN void finish(const Total& total, Index result) const {
    results.store(result, total.part[0], is_complex_type<T> ? total.part[Total::count - 1] : 0);
  }
};

template <class T>
struct Dot {
  using Operands = OperandList<In<T>, In<T>>;
  using Total = SumOf<T>;
  Results results;
  bool half_sphere = false;
  Origin<T> x0 = {}, y0 = {};

  PSK_FN void operator()(Total& total, T x, T y) const { add_term(total, x * y); }

  PSK_FN void finish(const Total& total, Index result) const {
    if (!half_sphere) return Sum<T>{results}.finish(total, result);
    Total origin = Total::start();
    (*this)(origin, x0[result], y0[result]);
    results.store(result, whole_sphere(total, origin).part[0]);
  }
};

// A double holds the square of any float.
PSK_FN void add_square(Sums<1>& total, double x) { total.part[0] += x * x; }
PSK_FN double root(const Sums<1>& total) { return std::sqrt(total.part[0]); }

// Blue's method: tiny, ordinary and huge doubles are summed apart, each at a scale where 2^60 squares fit.
constexpr double scale_up = 0x1p600;
constexpr double scale_down = 0x1p-600;

PSK_FN void add_square(Sums<3>& total, double x) {
  const bool is_huge = std::fabs(x) > 0x1p480;
  const double huge = is_huge ? x : 0;
  const double rest = is_huge ? 0 : x;
  const double tiny = std::fabs(rest) < 0x1p-480 ? rest : 0;
  const double ordinary = rest - tiny;
  total.merge(Sums<3>{{norm(tiny * scale_up), norm(ordinary), norm(huge * scale_down)}});
}

PSK_FN double root(const Sums<3>& total) {
  const double tiny = total.part[0];
  const double ordinary = total.part[1];
  const double huge = total.part[2];
  if (huge != 0) return std::sqrt(huge + ordinary * scale_down * scale_down) * scale_up;
  if (ordinary != 0) return std::sqrt(ordinary + tiny * scale_down * scale_down);
  return std::sqrt(tiny) * scale_down;
}

template <int N, class R>
PSK_FN void add_square(Sums<N>& total, Complex<R> x) {
  add_square(total, x.re);
  add_square(total, x.im);
}

template <class T>
struct Norm {
  using Operands = OperandList<In<T>>;
  using Total = Sums<std::is_same_v<RealOf<T>, float> ? 1 : 3>;
  Results results;
  bool half_sphere = false;
  Origin<T> x0 = {};

  PSK_FN void operator()(Total& total, T x) const { add_square(total, x); }

  PSK_FN double length(Total total, Index result) const {
    if (half_sphere) {
      Total origin = Total::start();
      add_square(origin, x0[result]);
      total = whole_sphere(total, origin);
    }
    return root(total);
  }

  PSK_FN void finish(const Total& total, Index result) const { results.store(result, length(total, result)); }
};

}  // namespace psk

#define PSK_REDUCTIONS(X) \
  X(MinMax<float>)        \
  X(MinMax<double>)       \
  X(ClampMinMax<float>)   \
  X(ClampMinMax<double>)  \
  PSK_EACH_TYPE(X, Sum)   \
  PSK_EACH_TYPE(X, Dot)   \
  PSK_EACH_TYPE(X, Norm)
