// What stands behind the handles of the C interface.
#pragma once

#include <memory>
#include <vector>

#include "collective.hpp"

struct psikern_mpi_context {
  psikern_mpi_context(psikern_context* borrowed, const psk::mpi::Ranks& given)
      : local(borrowed), ranks(given), buffers(local.device), bands(given.transport.ranks) {}

  psk::mpi::Local local;
  psk::mpi::Ranks ranks;
  psk::Index limit = 0;  // the smallest that a rank has set, or 0 if none has
  psk::mpi::Block buffers;
  std::vector<char> staging;           // on a GPU, the host's copy of what is sent and received
  std::vector<psk::mpi::Range> bands;  // those that each rank holds whole in the current round
};

struct psikern_mpi_sphere {
  psk::Index count() const { return waves.back().end(); }

  std::unique_ptr<psikern_sphere, void (*)(psikern_sphere*)> whole = {nullptr, psikern_sphere_destroy};
  std::vector<psk::mpi::Range> waves;  // of each rank
  int rank = 0;
  bool gamma = false;
  psk::Index digest = 0;  // of the split and the Miller indices
};

namespace psk::mpi {

// Runs the body of a collective C function.
template <class Body>
psikern_status collectively(const char* function, psikern_mpi_context* context, Body&& body) noexcept {
  return guarded(function, [&] {
    Collective all(function, dereference(context, "context").ranks);
    body(all, *context);
    all.agree();
  });
}

}  // namespace psk::mpi
