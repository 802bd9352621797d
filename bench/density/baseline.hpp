// The baseline: one band at a time, one thread or loop step for each point.
#pragma once

#include <type_traits>

#include "random.hpp"

namespace bench::density {

enum class Kind { real, complex, off_diagonal, off_diagonal_complex, spinor };

// Real numbers for each point of one band, and of the result.
constexpr Index band_reals(Kind kind) { return kind == Kind::real ? 1 : kind == Kind::complex ? 2 : 4; }
constexpr Index sum_reals(Kind kind) { return kind == Kind::spinor ? 4 : band_reals(kind) == 4 ? 2 : 1; }

// visit(tag), where decltype(tag)::value is `kind` as a constant.
template <class Visit>
void with_kind(Kind kind, Visit visit) {
  switch (kind) {
    case Kind::real:
      return visit(std::integral_constant<Kind, Kind::real>{});
    case Kind::complex:
      return visit(std::integral_constant<Kind, Kind::complex>{});
    case Kind::off_diagonal:
      return visit(std::integral_constant<Kind, Kind::off_diagonal>{});
    case Kind::off_diagonal_complex:
      return visit(std::integral_constant<Kind, Kind::off_diagonal_complex>{});
    case Kind::spinor:
      return visit(std::integral_constant<Kind, Kind::spinor>{});
  }
}

template <class Real>
struct alignas(2 * sizeof(Real)) Pair {
  Real re, im;
};

template <class Real, class Sum>
struct Band {
  const Real* psi;  // up, then down
  Sum* out;
  Index points;
  Sum weight;

  template <Kind What>
  BENCH_FN void add_point(Index i) const {
    if constexpr (What == Kind::real) {
      out[i] += weight * psi[i] * psi[i];
    } else if constexpr (What == Kind::complex) {
      out[i] += weight * norm(value(i));
    } else {
      const Pair<Sum> u = value(i);
      const Pair<Sum> d = value(points + i);
      const Pair<Sum> z = {weight * (u.re * d.re + u.im * d.im), weight * (u.im * d.re - u.re * d.im)};
      if constexpr (What == Kind::off_diagonal) {
        out[i] += z.re;
        out[points + i] += z.im;
      } else if constexpr (What == Kind::off_diagonal_complex) {
        Pair<Sum>& sum = reinterpret_cast<Pair<Sum>*>(out)[i];
        const Pair<Sum> old = sum;
        sum = {old.re + z.re, old.im + z.im};
      } else {
        out[i] += weight * (norm(u) + norm(d));
        out[points + i] += 2 * z.re;
        out[2 * points + i] -= 2 * z.im;
        out[3 * points + i] += weight * (norm(u) - norm(d));
      }
    }
  }

 private:
  BENCH_FN Pair<Sum> value(Index i) const {
    const Pair<Real> stored = reinterpret_cast<const Pair<Real>*>(psi)[i];
    return {stored.re, stored.im};
  }
  BENCH_FN static Sum norm(Pair<Sum> a) { return a.re * a.re + a.im * a.im; }
};

template <class Real, class Sum>
void add_on_gpu(Kind kind, const Band<Real, Sum>& band);

void launch_nothing();

}  // namespace bench::density
