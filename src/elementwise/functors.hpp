// The arithmetic of the elementwise operations. A factor's type A is T, or the real part of T.
#pragma once

#include <cfloat>
#include <cmath>

#include "core/dtype.hpp"
#include "core/functor.hpp"

namespace psk {

template <class T>
struct Fill {
  using Operands = OperandList<Out<T>>;
  T value;
  PSK_FN void operator()(T& out) const { out = convert<T>(value); }  // part by part, which g++ vectorises
};

template <class From, class To>
struct Copy {
  using Operands = OperandList<Out<To>, In<From>>;
  PSK_FN void operator()(To& out, From x) const { out = convert<To>(x); }
};

template <class A, class T>
struct Scale {
  using Operands = OperandList<Out<T>, In<T>>;
  A factor;
  PSK_FN void operator()(T& out, T x) const { out = factor * x; }
};

template <class A, class T>
struct Multiply {
  using Operands = OperandList<Out<T>, In<A>, In<T>>;
  PSK_FN void operator()(T& out, A x, T y) const { out = x * y; }
};

template <class A, class T>
struct Axpy {
  using Operands = OperandList<InOut<T>, In<T>>;
  A alpha;
  PSK_FN void operator()(T& y, T x) const { y += alpha * x; }
};

template <class A, class T>
struct Combine {
  using Operands = OperandList<Out<T>, In<T>, In<T>>;
  A a, b;
  PSK_FN void operator()(T& out, T x, T y) const { out = a * x + b * y; }
};

template <class R>
PSK_FN R quotient(R x, R y) {
  return x / y;
}

template <class R>
PSK_FN Complex<R> quotient(Complex<R> x, R y) {
  return {x.re / y, x.im / y};
}

// Smith's method: divide through by the larger part of y. Its sums can double a value, so huge ones are
// halved.
template <class R>
PSK_FN Complex<R> quotient(Complex<R> x, Complex<R> y) {
  constexpr auto huge = static_cast<R>((sizeof(R) == sizeof(float) ? FLT_MAX : DBL_MAX) / 2);
  const bool turn = std::fabs(y.re) < std::fabs(y.im);  // then multiply both by -i
  Complex<R> top = {turn ? x.im : x.re, turn ? -x.re : x.im};
  Complex<R> bottom = {turn ? y.im : y.re, turn ? -y.re : y.im};
  const R ratio = bottom.im / bottom.re;
  const R largest = larger(larger(std::fabs(x.re), std::fabs(x.im)), std::fabs(bottom.re));
  const R scale = largest > huge ? R{0.5} : R{1};
  top = scale * top;
  bottom = scale * bottom;
  return quotient(Complex<R>{top.re + top.im * ratio, top.im - top.re * ratio},
                  bottom.re + bottom.im * ratio);
}

template <class R>
PSK_FN Complex<R> quotient(R x, Complex<R> y) {
  return quotient(Complex<R>{x, 0}, y);
}

template <class X, class Y>
struct Divide {
  using T = std::conditional_t<is_complex_type<X>, X, Y>;
  using Operands = OperandList<Out<T>, In<X>, In<Y>>;
  PSK_FN void operator()(T& out, X x, Y y) const { out = quotient(x, y); }
};

// visit(A{}, T{}) with T the type of `dtype`, and A that type if `complex_factor`, or else its real part.
template <class Visit>
void with_factor(bool complex_factor, Dtype dtype, Visit&& visit) {
  with_floating(dtype, [&](auto value) {
    if (complex_factor) {
      visit(value, value);
    } else {
      visit(RealOf<decltype(value)>{}, value);
    }
  });
}

}  // namespace psk

#define PSK_ELEMENTWISE_MAPS(X)       \
  PSK_EACH_TYPE(X, Fill)              \
  PSK_EACH_FACTOR(X, Scale)           \
  PSK_EACH_FACTOR(X, Multiply)        \
  PSK_EACH_FACTOR(X, Axpy)            \
  PSK_EACH_FACTOR(X, Combine)         \
  PSK_EACH_FACTOR(X, Divide)          \
  X(Divide<Complex<float>, float>)    \
  X(Divide<Complex<double>, double>)  \
  PSK_EACH_FACTOR(X, Copy)            \
  PSK_FACTORS(X, Copy, float, double) \
  PSK_FACTORS(X, Copy, double, float)
