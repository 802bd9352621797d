// Densities on the dense grid of a run.
#pragma once

#include "psikern/planewave.hpp"
#include "qe/data_files.hpp"
#include "qe/run.hpp"

namespace app {

// The transforms of one run. `ctx` and `run` must outlive it.
class DensityBuilder {
 public:
  DensityBuilder(psikern::context& ctx, const qe::Run& run);

  // The symmetrised band sum.
  Density from_wavefunctions() const;

  Density from_stored(const qe::StoredDensity& stored) const;

 private:
  psikern::context& ctx_;
  const qe::Run& run_;
  psikern::grid smooth_;
  psikern::grid dense_;
};

}  // namespace app
