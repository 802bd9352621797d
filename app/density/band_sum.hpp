#pragma once

#include <functional>
#include <future>
#include <vector>

#include "density/band_stream.hpp"
#include "density/selection.hpp"
#include "psikern/context.hpp"
#include "psikern/view.hpp"
#include "qe/run.hpp"

namespace app {

// Refuses states that band_sum cannot finish, as far as the headers of their files tell.
void check_wavefunctions(const qe::Run& run, const std::vector<State>& states);

// The sum of weight |psi|^2 / volume over the states, or the same of |grad psi|^2 if `options` ask, on the
// run's smooth box and not symmetrised: (n), (up, down) or (n, mx, my, mz). Its values have room for their
// Spectrum on the dense box. `reading` is BandStream's. `after_block` is shown each block and its bands on
// the device, and may throw.
Density band_sum(psikern::context& ctx, const qe::Run& run, const std::vector<State>& states,
                 const DensityOptions& options, std::launch reading,
                 const std::function<void(const Block&, const psikern::input&)>& after_block);

}  // namespace app
