#pragma once

#include "psikern/buffer.hpp"
#include "psikern/planewave.hpp"
#include "qe/run.hpp"

namespace app {

// Refuses a run that band_sum cannot finish, as far as the headers of its files tell.
void check_wavefunctions(const qe::Run& run);

// rho(spin, i1, i2, i3) = sum over the stored k-points and bands of w |psi|^2, not symmetrised.
// `grid` is the run's smooth box. Bands are read in blocks.
psikern::buffer<double> band_sum(psikern::context& ctx, const psikern::grid& grid, const qe::Run& run);

}  // namespace app
