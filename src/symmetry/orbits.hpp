// The classes into which a space group divides a list of Miller indices.
#pragma once

#include <vector>

#include "symmetry/group.hpp"

namespace psk::symmetry {

// A class has one slot for each rotation, however many pure translations there are: averaging over those
// either keeps a coefficient or makes it zero, which `survivors` records.
struct Orbits {
  std::vector<int> index;              // (classes, cosets): the position of R^T h, h being the class's first
  std::vector<Complex<double>> phase;  // (classes, cosets): exp(-2 pi i h.t)
  std::vector<int> multiplicity;
  std::vector<unsigned char> survivors;
};

Orbits find_orbits(const Group& group, const Array& miller);

}  // namespace psk::symmetry
