#include "density_sphere.hpp"

#include <algorithm>

namespace app {

std::vector<Miller> density_sphere(const Crystal& crystal, const Box& box, double cutoff) {
  const Matrix reciprocal = crystal.reciprocal_cell();
  // h_i = G . a_i / (2 pi); and the box must hold both h and -h.
  Miller bound = {};
  for (int axis = 0; axis < 3; ++axis) {
    const double reach = std::sqrt(2 * cutoff * dot(crystal.cell[axis], crystal.cell[axis])) / two_pi;
    bound[axis] = static_cast<std::int32_t>(std::min(reach + 1, static_cast<double>(box[axis] - 1) / 2));
  }
  const auto inside = [&](const Vector& h) {
    const Vector g = combine_rows(reciprocal, h);
    return dot(g, g) <= 2 * cutoff && std::abs(h[0]) <= bound[0] && std::abs(h[1]) <= bound[1] &&
           std::abs(h[2]) <= bound[2];
  };
  const auto orbit_inside = [&](const Vector& h) {
    return std::all_of(crystal.operations.begin(), crystal.operations.end(), [&](const Operation& operation) {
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
