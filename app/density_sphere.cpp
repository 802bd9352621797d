#include "density_sphere.hpp"

#include <algorithm>

namespace app {

std::vector<Miller> density_sphere(const Crystal& crystal, const std::vector<Operation>& operations,
                                   const Box& box, double cutoff) {
  const Matrix reciprocal = crystal.reciprocal_cell();
  // h_i = G . a_i / (2 pi); and the box must hold both h and -h.
  Miller bound = {};
  double whole_radius = std::sqrt(2 * cutoff);  // of the ball that neither the cutoff nor the box cuts
  for (int axis = 0; axis < 3; ++axis) {
    const double spacing = two_pi / std::sqrt(dot(crystal.cell[axis], crystal.cell[axis]));
    const double reach = std::sqrt(2 * cutoff) / spacing;
    bound[axis] = static_cast<std::int32_t>(std::min(static_cast<double>(box[axis] - 1) / 2, reach + 1));
    whole_radius = std::min(whole_radius, (bound[axis] + 1) * spacing);
  }
  const auto length_squared = [&](const Vector& h) {
    const Vector g = combine_rows(reciprocal, h);
    return dot(g, g);
  };
  const auto inside = [&](const Vector& h) {
    return length_squared(h) <= 2 * cutoff && std::abs(h[0]) <= bound[0] && std::abs(h[1]) <= bound[1] &&
           std::abs(h[2]) <= bound[2];
  };
  const auto orbit_inside = [&](const Vector& h) {
    // A symmetry plan takes only rotations that keep lengths far better than this.
    if (length_squared(h) < 0.999 * whole_radius * whole_radius) return true;
    return inside(h) && std::all_of(operations.begin(), operations.end(), [&](const Operation& operation) {
             return inside(combine_rows(operation.rotation, h));
           });
  };

  std::vector<Miller> sphere;
  for (std::int32_t h1 = -bound[0]; h1 <= bound[0]; ++h1) {
    for (std::int32_t h2 = -bound[1]; h2 <= bound[1]; ++h2) {
      for (std::int32_t h3 = -bound[2]; h3 <= bound[2]; ++h3) {
        if (orbit_inside({1.0 * h1, 1.0 * h2, 1.0 * h3})) sphere.push_back({h1, h2, h3});
      }
    }
  }
  return sphere;
}

}  // namespace app
