// A checked permutation as the back ends receive it, and its arithmetic.
#pragma once

#include <functional>

#include "core/layout.hpp"

namespace psk {
class Context;
}

namespace psk::permute {

// Never empty, and its arrays do not overlap.
struct Move {
  Layout layout;  // simplify({&out, &in with its axes permuted}): operand 0 is out
  Dtype dtype;
  bool exact;  // move bits
  int conj_sign;
  Complex<double> alpha, beta;
};

// alpha * in + beta * out for one element of a floating type.
template <class T>
struct Scaling {
  T alpha, beta;
  RealOf<T> conj_sign;
  bool reads_out;  // chooses between the two calls

  PSK_FN static Scaling of(const Move& move) {
    return {factor(move.alpha), factor(move.beta), static_cast<RealOf<T>>(move.conj_sign),
            move.beta.re != 0 || move.beta.im != 0};
  }

  PSK_FN T operator()(T in) const { return times(alpha, conj_by(in, conj_sign)); }
  PSK_FN T operator()(T in, T out) const { return (*this)(in) + times(beta, out); }

 private:
  PSK_FN static T factor(Complex<double> value) {
    if constexpr (is_complex_type<T>) {
      return convert<T>(value);
    } else {
      return convert<T>(value.re);
    }
  }

  // A real factor keeps the parts apart, so that an infinity in one puts no NaN in the other.
  PSK_FN static T times(T a, T x) {
    if constexpr (is_complex_type<T>) {
      if (a.im == 0) return a.re * x;
    }
    return a * x;
  }
};

void move_on_cpu(const Context& context, const Move& move);

// move_of(0) to move_of(count - 1), which may be empty. move_of is called from any thread and must not throw.
void move_group_on_cpu(const Context& context, Index count, const std::function<Move(Index)>& move_of);

}  // namespace psk::permute
