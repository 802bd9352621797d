// Densities on the dense grid of a run.
#pragma once

#include <optional>
#include <vector>

#include "psikern/buffer.hpp"
#include "psikern/planewave.hpp"
#include "psikern/symmetry.hpp"
#include "qe/data_files.hpp"
#include "qe/run.hpp"

namespace app {

struct BuildOptions {
  // Average over the crystal's operations, which stand for the k-points that are not stored.
  bool symmetrize = true;

  // Give one channel alone: (n + mz) / 2 for 0 (up) and (n - mz) / 2 for 1 (down). Spinors are thus
  // projected on z. Without a magnetisation, time reversal makes each channel n / 2.
  std::optional<int> spin;
};

// A gamma-only run has no k-points left out, so it is never symmetrised, here or by QE.
bool is_symmetrized(const qe::Run& run, const BuildOptions& options);

// Whether the result depends on the stored bands of `spin` (0 to run.spins - 1). Where operations swap the
// spins, the up bands of the k-points that are not stored are images of stored down bands, so either channel
// needs both.
bool needs_spin(const qe::Run& run, const BuildOptions& options, int spin);

// The transforms of one run. `ctx` and `run` must outlive it.
class DensityBuilder {
 public:
  // Refuses operations that do not form a group, so make it before summing the bands.
  DensityBuilder(psikern::context& ctx, const qe::Run& run, const BuildOptions& options = {});

  // `sum` is (run.components(), smooth box) and holds (n), (up, down) or (n, mx, my, mz). A spin that is not
  // needed may be left zero.
  Density from_band_sum(const psikern::buffer<double>& sum) const;

  // QE's own density, or the chosen channel of it.
  Density from_stored(const qe::StoredDensity& stored) const;

 private:
  std::vector<std::complex<double>> coefficients_of(const psikern::buffer<double>& sum,
                                                    const psikern::sphere& sphere) const;

  psikern::context& ctx_;
  const qe::Run& run_;
  std::optional<int> spin_;
  psikern::grid smooth_;
  psikern::grid dense_;
  std::vector<Miller> miller_;  // empty if the band sum is already the result
  std::optional<psikern::symmetry> symmetry_;
};

// |density - reference| / |reference| in the 2-norm, over all components together, since the magnetisation
// alone may vanish.
double relative_error(const Density& density, const Density& reference);

}  // namespace app
