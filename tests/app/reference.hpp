// Readers that share nothing with the command's.
#pragma once

#include <array>
#include <string>
#include <vector>

namespace test {

using Field = std::vector<double>;  // (i1, i2, i3), the last fastest
using Grid = std::array<int, 3>;

// Each component of a charge-density.dat or .hdf5, summed term by term on a grid.
std::vector<Field> stored_density(const std::string& path, const Grid& grid);

// Each component of a .npy file. Throws unless it is float64 of shape (components, n1, n2, n3).
std::vector<Field> read_npy(const std::string& path, int components, const Grid& grid);

// |actual - expected| / |expected| in the 2-norm.
double relative_error(const Field& actual, const Field& expected);

}  // namespace test
