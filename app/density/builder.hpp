// Densities on the dense grid of a run.
#pragma once

#include <functional>
#include <optional>

#include "density/spectrum.hpp"
#include "psikern/context.hpp"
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

// (up, down) becomes (n, mz).
void to_pauli_basis(std::vector<double>& values);

// A gamma-only run has no k-points left out, so it is never symmetrised, here or by QE.
bool is_symmetrized(const qe::Run& run, const BuildOptions& options);

// Whether the result depends on the stored bands of `spin` (0 to run.spins - 1). Where operations swap the
// spins, the up bands of the k-points that are not stored are images of stored down bands, so either channel
// needs both.
bool needs_spin(const qe::Run& run, const BuildOptions& options, int spin);

// What follows the band sum of a run. `ctx` and `run` must outlive it.
class DensityBuilder {
 public:
  // Refuses operations that do not form a group, so make it before summing the bands. Fourier transforms run
  // on the CPU, with this many threads.
  DensityBuilder(psikern::context& ctx, int threads, const qe::Run& run, const BuildOptions& options);

  // `sum` is on the smooth box and holds (n), (up, down) or (n, mx, my, mz). A spin that is not needed may be
  // left zero. The result takes over its memory. `augment`, unless it is empty, adds to the coefficients on
  // the dense box before they are symmetrised.
  Density from_band_sum(Density sum, const std::function<void(Spectrum&)>& augment);

  // QE's own density, or the chosen channel of it.
  Density from_stored(const qe::StoredDensity& stored);

  // The same Fourier series on a box that is no smaller.
  Density refined(Density density, const Box& box);

 private:
  void truncate_and_symmetrize(Spectrum& spectrum);

  psikern::context& ctx_;
  psikern::context host_;
  const qe::Run& run_;
  std::optional<int> spin_;
  bool has_symmetry_;
};

// |density - reference| / |reference| in the 2-norm, over all components together, since the magnetisation
// alone may vanish.
double relative_error(const Density& density, const Density& reference);

}  // namespace app
