// A vector of consecutive complex numbers, as one register of real parts and one of imaginary parts.
//
// Moves between the 128-bit blocks of a register are slow. So the parts are separated within each block,
// which leaves the points out of order, and only the sums over several bands are put back in order.
#pragma once

#include <utility>

#include "core/complex.hpp"
#include "cpu/shuffle.hpp"

namespace psk::density {
namespace {

// The same term for vectors.
template <template <class, class> class Term, class Band, class Sum, class V = cpu::Vector<Sum>>
Term<std::conditional_t<is_complex_type<Band>, Complex<V>, V>, V> in_lanes(Term<Band, Sum>);

// Values are stored as Real, and computed on as T.
template <class Real, class T, class = std::make_integer_sequence<int, cpu::lanes<T>>>
struct Lanes;

template <class Real, class T, int... Lane>
struct Lanes<Real, T, std::integer_sequence<int, Lane...>> {
  using V = cpu::Vector<T>;

  // In order.
  PSK_FN static V load(const Real* from) { return widened(stored_at(from)); }

  // Out of order.
  PSK_FN static Complex<V> load(const Complex<Real>* from) {
    const Stored first = stored_at(&from->re);
    const Stored second = stored_at(&from[count / 2].re);
    return {widened(cpu::shuffled<2 * point_in(Lane)...>(first, second)),
            widened(cpu::shuffled<2 * point_in(Lane) + 1 ...>(first, second))};
  }

  PSK_FN static V in_order(V parts) { return cpu::shuffled<lane_of(Lane)...>(parts, parts); }
  PSK_FN static V out_of_order(V parts) { return cpu::shuffled<point_in(Lane)...>(parts, parts); }

  // The first (0) or second (1) half of the complex numbers, in order.
  template <int Half>
  PSK_FN static V interleaved(V re, V im) {
    return cpu::shuffled<lane_of((Half * count + Lane) / 2) + Lane % 2 * count...>(re, im);
  }

 private:
  static constexpr int count = sizeof...(Lane);
  using Types = cpu::VectorOf<Real, count * sizeof(Real)>;
  using Stored = typename Types::Aligned;

  PSK_FN static Stored stored_at(const Real* from) {
    return *reinterpret_cast<const typename Types::Unaligned*>(from);
  }
  PSK_FN static V widened(Stored values) { return V{values[Lane]...}; }

  // A block has a run of points from the first half, and then one from the second.
  static constexpr int run = smaller<int>(8 / sizeof(Real), count / 2);
  static constexpr int point_in(int lane) {
    return lane / run % 2 * count / 2 + lane / (2 * run) * run + lane % run;
  }
  static constexpr int lane_of(int point) {
    return point % (count / 2) / run * 2 * run + point / (count / 2) * run + point % run;
  }
};

}  // namespace
}  // namespace psk::density
