/* libpsikern_mpi for a program that has MPI. psikern/c/mpi.h declares the operators.
 * The few calls of MPI are here, so that they are compiled against the program's own. */
#ifndef PSIKERN_MPI_H
#define PSIKERN_MPI_H

#include <mpi.h>

#include "psikern/c/mpi.h"

static inline int32_t psikern_mpi_all_to_all_(int64_t handle, const void* send, const int32_t* send_bytes,
                                              const int32_t* send_offsets, void* receive,
                                              const int32_t* receive_bytes, const int32_t* receive_offsets) {
  return MPI_Alltoallv(send, send_bytes, send_offsets, MPI_BYTE, receive, receive_bytes, receive_offsets,
                       MPI_BYTE, MPI_Comm_f2c((MPI_Fint)handle));
}

/* Collective. `local` and `comm`, an intracommunicator, must outlive the result. `options` may be NULL. Only
 * collective calls are made on `comm`, from the calling thread, so they cannot meet the program's own
 * messages. */
static inline psikern_status psikern_mpi_context_create(psikern_context* local, MPI_Comm comm,
                                                        const psikern_mpi_context_options* options,
                                                        psikern_mpi_context** context) {
  psikern_mpi_transport transport = {sizeof transport, 0, 0, 0, psikern_mpi_all_to_all_, 0};
  int joins_two_groups = 0;
  if (comm != MPI_COMM_NULL) MPI_Comm_test_inter(comm, &joins_two_groups);
  /* Otherwise the transport has no ranks, and is refused. */
  if (comm != MPI_COMM_NULL && !joins_two_groups) {
    MPI_Comm_rank(comm, &transport.rank);
    MPI_Comm_size(comm, &transport.ranks);
    transport.handle = MPI_Comm_c2f(comm);
  }
  return psikern_mpi_context_create_from_transport(local, &transport, options, context);
}

#endif
