// libpsikern_mpi for a program that has MPI. psikern/c/mpi.h gives the formulas, shapes and rules.
#pragma once

#include "psikern/mpi.h"
#include "psikern/mpi_operators.hpp"

namespace psikern::mpi {

/// Collective. `local` and `comm` must outlive the result.
inline context make_context(const psikern::context& local, MPI_Comm comm,
                            const context_options& options = {}) {
  const psikern_mpi_context_options raw = {sizeof raw, 0, options.buffer_limit};
  return context(
      detail::created<psikern_mpi_context>(psikern_mpi_context_create, local.handle(), comm, &raw));
}

}  // namespace psikern::mpi
