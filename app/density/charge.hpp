#pragma once

#include <vector>

#include "atoms/pseudo_atoms.hpp"
#include "density/spectrum.hpp"

namespace app {

// Adds the augmentation charge of the density matrices, which are those of Projections, on the plane waves
// of the run's density. `spectrum` holds (n), (n, mz) or (n, mx, my, mz) on the dense box.
void add_charge(const psikern::context& ctx, const qe::Run& run, PseudoAtoms& atoms,
                const std::vector<double>& density_matrices, Spectrum& spectrum);

}  // namespace app
