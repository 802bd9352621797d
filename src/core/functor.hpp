// What the map and reduce launchers (context/launch.hpp) ask of an operation.
//
// A map is a functor that lists its operands and computes one element:
//
//   struct Square {
//     using Operands = OperandList<Out<double>, In<double>>;
//     PSK_FN void operator()(double& out, double x) const { out = x * x; }
//   };
//
// The first operand sets the order of the loops. Inputs arrive already conjugated where their arrays ask for
// it. The body should have no branch that a select cannot replace, or the CPU loop will not be vectorised.
//
// A reduction also names a `Total` (see Sums), takes one as its first argument and adds the element to it,
// and has finish(Total, Index result), which is called once for each result, on the device.
#pragma once

#include "core/complex.hpp"

namespace psk {

template <class T, bool Read, bool Written, bool OnlyChanges = false>
struct Operand {
  using Type = T;
  static constexpr bool read = Read;
  static constexpr bool written = Written;
  static constexpr bool only_changes = OnlyChanges;
  static constexpr bool steady = false;

  // What the functor receives for a loaded value.
  PSK_FN static decltype(auto) argument(T& value, [[maybe_unused]] RealOf<T> conj_sign) {
    if constexpr (Written) {
      return (value);
    } else {
      return conj_by(value, conj_sign);
    }
  }
};

template <class T>
using In = Operand<T, true, false>;
template <class T>
using Out = Operand<T, false, true>;
template <class T>
using InOut = Operand<T, true, true>;
// A real InOut that seldom changes: what stays the same is not stored.
template <class T>
using Patched = Operand<T, true, true, true>;
// An In that in the usual layout has one value along the innermost axis. A GPU thread keeps only one of it.
template <class T>
struct Steady : In<T> {
  static constexpr bool steady = true;
};

template <class... Operands>
struct OperandList {
  static constexpr int count = sizeof...(Operands);
};

// One element of an operand, from its load to its store.
template <class O>
struct Element {
  using T = typename O::Type;

  PSK_FN Element(T* address, RealOf<T> sign) : at(address), conj_sign(sign) {
    if constexpr (O::read) value = *at;
    if constexpr (O::only_changes) before = value;
  }

  PSK_FN void store() const {
    if constexpr (O::only_changes) {
      if (value != before) *at = value;
    } else if constexpr (O::written) {
      *at = value;
    }
  }

  T* at;
  RealOf<T> conj_sign;
  T value = {};
  T before = {};
};

// Every load precedes every store, so an output may be one of the inputs.
template <class Visit, class... O>
PSK_FN void visit_element(const Visit& visit, Element<O>... elements) {
  visit(O::argument(elements.value, elements.conj_sign)...);
  (elements.store(), ...);
}

// The usual Total. Another needs the same members.
template <int N>
struct Sums {
  using Part = double;
  static constexpr int count = N;
  Part part[N];

  PSK_FN static Sums start() { return {}; }

  PSK_FN void merge(const Sums& other) {
    PSK_UNROLL
    for (int i = 0; i < N; ++i) part[i] += other.part[i];
  }
};

// A reduction and its running total, seen as a map.
template <class Reduction>
struct Accumulate {
  const Reduction& reduction;
  typename Reduction::Total& total;

  template <class... Arguments>
  PSK_FN void operator()(Arguments&&... arguments) const {
    reduction(total, arguments...);
  }
};

}  // namespace psk

// For a family's list of instances: X(F<T>) for the four floating types, and X(F<A, T>) for those with a
// factor A that is T or its real part.
#define PSK_EACH_TYPE(X, F) X(F<float>) X(F<double>) X(F<Complex<float>>) X(F<Complex<double>>)
#define PSK_FACTORS(X, F, A, R) X(F<A, R>) X(F<A, Complex<R>>) X(F<Complex<A>, Complex<R>>)
#define PSK_EACH_FACTOR(X, F) PSK_FACTORS(X, F, float, float) PSK_FACTORS(X, F, double, double)
