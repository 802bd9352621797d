#pragma once

#include <vector>

#include "crystal.hpp"

namespace app {

// The Miller indices inside `box` with |G|^2 / 2 <= cutoff, closed under the rotations of `operations`: where
// rounding or the box would cut an orbit, all of it is left out.
std::vector<Miller> density_sphere(const Crystal& crystal, const std::vector<Operation>& operations,
                                   const Box& box, double cutoff);

}  // namespace app
