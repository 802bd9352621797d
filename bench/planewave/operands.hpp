// The arrays of the density or the potential on one box, and our calls on them.
#pragma once

#include "planewave/boxes.hpp"

namespace bench::planewave {

constexpr double tolerance = 1e-14;

enum class Operator { density, potential };
inline constexpr Operator operators[] = {Operator::density, Operator::potential};

inline std::string title_of(Operator which) { return which == Operator::density ? "density" : "potential"; }

struct Operands {
  // Points the plans' problem at the inputs. A density has room for so many components.
  Operands(Harness& on, Plans& of, Operator op, Index components = 1);

  bool is_density() const { return which == Operator::density; }

  // Room for a density, or for complex bands as (band, G, part).
  template <class Real>
  psikern::buffer<Real> result(Index components = 1) const {
    const auto [a, b, c] = plans.problem.extents;
    return is_density() ? psikern::buffer<Real>(ctx, {components, a, b, c})
                        : psikern::buffer<Real>(ctx, {bands, plane_waves, 2});
  }

  template <class Real>
  psikern::view<std::complex<Real>> as_bands(psikern::buffer<Real>& values) const {
    return {reinterpret_cast<std::complex<Real>*>(values.data()), {bands, plane_waves}};
  }

  // These take the first `count` bands.
  Work call(psikern::context& with, const psikern::sphere& sphere, Index count,
            psikern::buffer<double>& into);
  Work call(Pipeline& pipeline, Index count);  // into `theirs`

  // A case with no baseline yet, whose result is left in `ours`. Times are for one band.
  Case begin(const std::string& group, Index count);
  // Runs a work that writes `theirs`, and marks the case if that differs from `ours`.
  void check(Case& subject, const Contender& other);

  Harness& harness;
  psikern::context& ctx;
  Plans& plans;
  Operator which;
  Index bands, plane_waves;
  psikern::buffer<Complex> psi;
  psikern::buffer<double> weights, v, ours, theirs;
};

}  // namespace bench::planewave
