#include "density/sphere.hpp"

#include <algorithm>

namespace app {
namespace {

Vector as_vector(const Miller& h) { return {1.0 * h[0], 1.0 * h[1], 1.0 * h[2]}; }

}  // namespace

DensitySphere::DensitySphere(const Crystal& crystal, std::vector<Operation> operations, const Miller& bound,
                             double cutoff)
    : reciprocal_(crystal.reciprocal_cell()),
      operations_(std::move(operations)),
      bound_(bound),
      cutoff_(cutoff),
      whole_radius_(std::sqrt(2 * cutoff)) {
  // h_i = G . a_i / (2 pi)
  for (int axis = 0; axis < 3; ++axis) {
    const double spacing = two_pi / std::sqrt(dot(crystal.cell[axis], crystal.cell[axis]));
    whole_radius_ = std::min(whole_radius_, (bound[axis] + 1) * spacing);
  }
}

double DensitySphere::length_squared(const Vector& h) const {
  const Vector g = combine_rows(reciprocal_, h);
  return dot(g, g);
}

bool DensitySphere::within_limits(const Vector& h) const {
  return length_squared(h) <= 2 * cutoff_ && std::abs(h[0]) <= bound_[0] && std::abs(h[1]) <= bound_[1] &&
         std::abs(h[2]) <= bound_[2];
}

bool DensitySphere::contains(const Miller& h) const {
  const Vector first = as_vector(h);
  // A symmetry plan takes only rotations that keep lengths far better than this.
  if (length_squared(first) < 0.999 * whole_radius_ * whole_radius_) return true;
  return within_limits(first) && std::all_of(operations_.begin(), operations_.end(), [&](const Operation& g) {
           return within_limits(combine_rows(g.rotation, first));
         });
}

void DensitySphere::append_orbit_led_by(const Miller& h, std::vector<Miller>& list) const {
  const Vector first = as_vector(h);
  for (const Operation& g : operations_) {
    const Vector image = combine_rows(g.rotation, first);
    if (std::max(image, scaled(image, -1)) > first) return;
  }
  const auto start = static_cast<std::ptrdiff_t>(list.size());
  for (const Operation& g : operations_) {
    const Vector image = combine_rows(g.rotation, first);
    Miller& entry = list.emplace_back();
    for (int axis = 0; axis < 3; ++axis) entry[axis] = static_cast<std::int32_t>(image[axis]);
  }
  std::sort(list.begin() + start, list.end());
  list.erase(std::unique(list.begin() + start, list.end()), list.end());
}

}  // namespace app
