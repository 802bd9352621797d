#pragma once

#include <vector>

#include "density/density.hpp"

namespace app {

// The mean of each component over the grid's planes that two lattice vectors span.
struct PlanarAverage {
  int axis;                                 // the other lattice vector, from 0
  std::vector<double> distances;            // of the planes from the origin, along their normal, in bohr
  std::vector<std::vector<double>> values;  // (component, plane)
};

PlanarAverage planar_average(const Crystal& crystal, const Density& density, int axis);

// Lines of text: the headings, and then a row for each plane. The values have one of `names` each.
std::vector<std::string> as_table(const PlanarAverage& average, const std::vector<std::string>& names);

}  // namespace app
