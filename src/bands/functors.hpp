// The arithmetic of the band-wise steps. Values per band or per plane wave arrive as repeating operands.
#pragma once

#include <cstring>

#include "bands/division.hpp"
#include "elementwise/functors.hpp"
#include "reduce/functors.hpp"

namespace psk {

template <class T>
struct Normalize {
  using R = RealOf<T>;
  using Operands = OperandList<InOut<T>, In<R>>;
  PSK_FN void operator()(T& psi, R length) const { psi = quotient(psi, length == 0 ? R{1} : length); }
};

template <class R>
PSK_FN R zero_if(bool condition, R x) {
  return condition ? R{0} : x;
}

template <class R>
PSK_FN Complex<R> zero_if(bool condition, Complex<R> x) {
  return {zero_if(condition, x.re), zero_if(condition, x.im)};
}

template <class A, class T>
struct BandAxpby {
  using Operands = OperandList<InOut<T>, In<T>, In<A>, In<A>>;
  PSK_FN void operator()(T& y, T x, A alpha, A beta) const {
    const auto parts = convert<Complex<RealOf<T>>>(beta);
    y = alpha * x + beta * zero_if((parts.re == 0) & (parts.im == 0), y);
  }
};

template <class T>
struct AddKinetic {
  using R = RealOf<T>;
  using Operands = OperandList<InOut<T>, In<T>, In<R>>;
  R beta;
  PSK_FN void operator()(T& hpsi, T psi, R kinetic) const { hpsi = kinetic * psi + beta * hpsi; }
};

// The power of two that brings a positive x between 2 and 4: its exponent's bits, inverted.
template <class R>
PSK_FN R leveling_factor(R x) {
  constexpr bool single = sizeof(R) == sizeof(float);
  using Bits = std::conditional_t<single, unsigned, unsigned long>;
  x += static_cast<R>(single ? FLT_MIN : DBL_MIN);
  Bits bits = 0;
  memcpy(&bits, &x, sizeof x);
  bits = ~bits & static_cast<Bits>(single ? 0xFFUL << 23 : 0x7FFUL << 52);
  memcpy(&x, &bits, sizeof x);
  return x;
}

// Normalize for one band, without a division. The reciprocal of a length may overflow, so it takes two
// factors.
template <class T>
struct Rescale {
  using R = RealOf<T>;
  using Operands = OperandList<InOut<T>>;
  R level, reciprocal;

  PSK_FN static Rescale by(double length) {
    const R divisor = length == 0 ? R{1} : static_cast<R>(length);
    const R level =
        leveling_factor(smaller(divisor, static_cast<R>(sizeof(R) == sizeof(float) ? FLT_MAX : DBL_MAX)));
    return {level, 1 / (level * divisor)};
  }

  PSK_FN void operator()(T& psi) const { psi = reciprocal * (level * psi); }
};

// Unlike Norm, with no care for overflow or underflow.
template <class T>
struct SumOfSquares {
  using Operands = OperandList<In<T>>;
  using Total = Sums<1>;
  PSK_FN void operator()(Total& total, T x) const { add_term(total, norm(x)); }
};

// Between these bounds no square has overflowed, and those that have underflowed do not count.
PSK_FN bool is_ordinary(Sums<1> squares) { return 0x1p-900 < squares.part[0] && squares.part[0] < 0x1p900; }

template <class T>
struct TeterPreconditioner {
  using R = RealOf<T>;
  using Operands = OperandList<InOut<T>, In<R>, Steady<R>>;

  // Multiplied through by e^4, with x = t / e, which leaves one division; scaled so that no power overflows.
  PSK_FN void operator()(T& residual, R kinetic, R energy) const {
    const R nonzero = kinetic == 0 ? R{1} : energy;
    const R scale = leveling_factor(std::fabs(kinetic) + std::fabs(nonzero));
    const R t = scale * kinetic;
    const R e = scale * nonzero;
    const R t2 = t * t;
    const R p = e * (((27 * e + 18 * t) * e + 12 * t2) * e + 8 * t2 * t);
    residual = ratio(p, p + 16 * t2 * t2) * residual;
  }
};

template <class T>
struct KineticPreconditioner {
  using R = RealOf<T>;
  using Operands = OperandList<InOut<T>, In<R>, Steady<R>>;
  PSK_FN void operator()(T& residual, R kinetic, R energy) const {
    const R e = kinetic == 0 ? R{1} : energy;
    residual = ratio(e, e + kinetic) * residual;
  }
};

template <class T>
struct DiagonalPreconditioner {
  using R = RealOf<T>;
  using Operands = OperandList<InOut<T>, In<R>, In<R>, Steady<R>>;
  bool has_overlap;

  // With d = x - 1 and w = sqrt(1 + d^2) + |d| the divisor is 1 + w / 2, or 1 + 1 / (2 w) for negative d,
  // where the plain formula cancels.
  PSK_FN void operator()(T& residual, R h, R s, R energy) const {
    const R d = h - energy * (has_overlap ? s : R{1}) - 1;
    const R w = hypotenuse(d) + std::fabs(d);
    const R q = inverse(1 + (d < 0 ? R{2} : R{0.5}) * w);
    residual = (d < 0 ? 1 - q : q) * residual;
  }
};

template <class T>
struct KineticEnergy {
  using R = RealOf<T>;
  using Operands = OperandList<In<T>, In<R>>;
  using Total = Sums<1>;
  Results results;
  bool half_sphere;
  Origin<T> psi0;
  Origin<R> kinetic0;

  PSK_FN void operator()(Total& total, T psi, R kinetic) const { add_term(total, kinetic * norm(psi)); }

  PSK_FN void finish(const Total& total, Index band) const {
    Total origin = Total::start();
    (*this)(origin, psi0[band], kinetic0[band]);
    results.store(band, (half_sphere ? whole_sphere(total, origin) : total).part[0]);
  }
};

template <class T>
struct Residual : Norm<T> {
  using Operands = OperandList<Out<T>, In<T>, In<T>, Steady<RealOf<T>>>;
  PSK_FN void operator()(typename Norm<T>::Total& total, T& residual, T hpsi, T spsi,
                         RealOf<T> energy) const {
    residual = hpsi - energy * spsi;
    add_square(total, residual);
  }
};

// Residual, with the sum of SumOfSquares.
template <class T>
struct ResidualAndSquares {
  using Operands = typename Residual<T>::Operands;
  using Total = Sums<1>;
  PSK_FN void operator()(Total& total, T& residual, T hpsi, T spsi, RealOf<T> energy) const {
    residual = hpsi - energy * spsi;
    SumOfSquares<T>{}(total, residual);
  }
};

}  // namespace psk

#define PSK_BAND_MAPS(X) \
  PSK_EACH_TYPE(X, Normalize) PSK_EACH_FACTOR(X, BandAxpby) PSK_EACH_TYPE(X, AddKinetic)

#define PSK_PRECONDITIONERS(X)            \
  PSK_EACH_TYPE(X, TeterPreconditioner)   \
  PSK_EACH_TYPE(X, KineticPreconditioner) \
  PSK_EACH_TYPE(X, DiagonalPreconditioner)

#define PSK_BAND_REDUCTIONS(X) PSK_EACH_TYPE(X, KineticEnergy) PSK_EACH_TYPE(X, Residual)
