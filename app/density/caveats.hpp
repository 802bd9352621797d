// Where a run's files are not what a user would assume.
#pragma once

#include <string>
#include <vector>

#include "io.hpp"
#include "qe/levels.hpp"

namespace app {

// What the command makes of a run.
enum class Product { band_sum, stored_density, orbitals, description };

// A warning for each way in which the density, the atoms or the Fermi level of `product` may mislead.
std::vector<std::string> caveats(const qe::Run& run, const qe::Levels& levels, Product product);

}  // namespace app
