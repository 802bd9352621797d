#pragma once

#include <vector>

#include "io.hpp"

namespace app {

// The Miller indices with |h_i| <= bound_i and |G|^2 / 2 <= cutoff, closed under the rotations of
// `operations`: where rounding or the bound would cut an orbit, all of it is left out.
class DensitySphere {
 public:
  DensitySphere(const Crystal& crystal, std::vector<Operation> operations, const Miller& bound,
                double cutoff);

  // `h` is within the bound.
  bool contains(const Miller& h) const;

  // Appends the orbit of `h`, which the sphere contains, if `h` is the greatest in it and in its opposite.
  // Calls for every h with h1 >= 0 thus give each pair of opposite orbits once.
  void append_orbit_led_by(const Miller& h, std::vector<Miller>& list) const;

 private:
  double length_squared(const Vector& h) const;
  bool within_limits(const Vector& h) const;

  Matrix reciprocal_;
  std::vector<Operation> operations_;
  Miller bound_;
  double cutoff_;
  double whole_radius_;  // of the ball that neither the cutoff nor the bound cuts
};

}  // namespace app
