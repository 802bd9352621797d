#pragma once

#include <cstdint>
#include <vector>

#include "io.hpp"

namespace app {

// In electrons/bohr^3. The components are (n), (n, mz) or (n, mx, my, mz); or one spin channel alone.
struct Density {
  std::int64_t components;
  Box box;
  std::vector<double> values;  // (component, i1, i2, i3), the last fastest
};

}  // namespace app
