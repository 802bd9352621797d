/* libpsikern_mpi: the plane-wave operators for bands whose plane waves are spread over ranks.
 * psikern/c/planewave.h gives the conventions, and psikern/mpi.h makes a context from an MPI_Comm.
 *
 * Each rank holds some of the plane waves of every band, in any number, zero included. An axis G counts the
 * rank's own. Fields and weights are whole, and the same on every rank. All arrays are on the context's
 * device.
 *
 * A function that takes a psikern_mpi_context is collective: all ranks call it, in the same order and with
 * the same numbers of bands. If it fails on one rank it fails on all, with that rank's status and message.
 * Only a null context cannot be reported to the others. On a GPU these calls wait for the stream. */
#ifndef PSIKERN_C_MPI_H
#define PSIKERN_C_MPI_H

#include "psikern/c/planewave.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Contexts ---- */

/* All that the library needs of MPI. It links none itself, and so serves whichever the program uses. */
typedef struct psikern_mpi_transport {
  uint32_t size; /* of this struct */
  int32_t rank;
  int32_t ranks;
  int32_t reserved; /* zero */
  /* MPI_Alltoallv on bytes of host memory. Parts that are sent may overlap. Returns zero on success. */
  int32_t (*all_to_all)(int64_t handle, const void* send, const int32_t* send_bytes,
                        const int32_t* send_offsets, void* receive, const int32_t* receive_bytes,
                        const int32_t* receive_offsets);
  int64_t handle; /* whatever names the communicator */
} psikern_mpi_transport;

/* Set `size` to the size of the struct; zero in any other field means its default. */
typedef struct psikern_mpi_context_options {
  uint32_t size;
  uint32_t reserved; /* zero */
  /* In bytes, for the buffers on the context's device; a GPU has up to as much again on the host. The default
   * is 64 MiB, or a call's minimum where that is more. Under a limit that is set, such a call fails. */
  int64_t buffer_limit;
} psikern_mpi_context_options;

/* A context, a communicator, and buffers. One thread uses it at a time. */
typedef struct psikern_mpi_context psikern_mpi_context;

/* Collective. `local` and the communicator must outlive the result. A `transport` of NULL stands for a
 * single process. `options` may be NULL. */
PSIKERN_API psikern_status psikern_mpi_context_create_from_transport(
    psikern_context* local, const psikern_mpi_transport* transport,
    const psikern_mpi_context_options* options, psikern_mpi_context** context);
/* Not collective. NULL is allowed. */
PSIKERN_API void psikern_mpi_context_destroy(psikern_mpi_context* context);

/* Succeeds if `status` is PSIKERN_SUCCESS on all ranks. Otherwise all fail, with the thread's last error on a
 * rank that passed another. Such a rank may call this in place of the function that the others are in. */
PSIKERN_API psikern_status psikern_mpi_agree(psikern_mpi_context* context, psikern_status status);

/* ---- Spheres ---- */

/* The plane waves of one k-point, and which rank has which. Immutable; it keeps its grid alive. */
typedef struct psikern_mpi_sphere psikern_mpi_sphere;

/* As psikern_sphere_create, from the rank's own Miller indices. `grid` is the whole box, alike on all ranks.
 * The result serves every context that has the same ranks in the same order. */
PSIKERN_API psikern_status psikern_mpi_sphere_create(psikern_mpi_context* context, const psikern_grid* grid,
                                                     const psikern_array* miller,
                                                     const psikern_sphere_options* options,
                                                     psikern_mpi_sphere** sphere);
/* Not collective. NULL is allowed. */
PSIKERN_API void psikern_mpi_sphere_destroy(psikern_mpi_sphere* sphere);

/* The sphere of whole bands: the `count` plane waves of rank 0, then rank 1, and so on, with this rank's
 * starting at `offset`. `whole` belongs to `sphere`. Any of the three may be NULL. Not collective. */
PSIKERN_API psikern_status psikern_mpi_sphere_get_whole(const psikern_mpi_sphere* sphere,
                                                        const psikern_sphere** whole, int64_t* count,
                                                        int64_t* offset);

/* ---- Moving data ----
 * Each rank names the bands that it holds whole: those from `first` on, as many as `whole` has. The ranks'
 * choices may be empty or overlap. The arrays are (band, G) or (band, spin, G), of one type, real or complex,
 * and the sphere's grid may be on any device. */

/* whole(b) = psi(first + b) */
PSIKERN_API psikern_status psikern_mpi_gather_bands(psikern_mpi_context* context,
                                                    const psikern_mpi_sphere* sphere,
                                                    const psikern_array* psi, int64_t first,
                                                    const psikern_array* whole);

/* out(b) = beta out(b) + the sum of whole(b - first) over the ranks that hold the band b */
PSIKERN_API psikern_status psikern_mpi_scatter_bands(psikern_mpi_context* context,
                                                     const psikern_mpi_sphere* sphere, int64_t first,
                                                     const psikern_array* whole, psikern_scalar beta,
                                                     const psikern_array* out);

/* x = the sum of x over the ranks, with the same bits on each. `x` is real or complex, of any shape. */
PSIKERN_API psikern_status psikern_mpi_sum(psikern_mpi_context* context, const psikern_array* x);

/* ---- Operators: those of psikern/c/planewave.h and psikern/c/exchange.h ---- */

/* These two add only this rank's share of the bands, whose sum over the ranks is the density. Start from
 * zero, add all k-points, and then call psikern_mpi_sum once. */
PSIKERN_API psikern_status psikern_mpi_accumulate_density(psikern_mpi_context* context,
                                                          const psikern_mpi_sphere* sphere,
                                                          const psikern_array* psi,
                                                          const psikern_array* weights,
                                                          const psikern_array* rho);
PSIKERN_API psikern_status psikern_mpi_accumulate_kinetic_density(
    psikern_mpi_context* context, const psikern_mpi_sphere* sphere, const psikern_array* psi,
    const psikern_array* wavevectors, const psikern_array* weights, const psikern_array* tau);

/* out = beta out + alpha (T + V) psi. `kinetic` is NULL on all ranks or on none. `out` may be exactly `psi`.
 */
PSIKERN_API psikern_status psikern_mpi_apply_potential(psikern_mpi_context* context,
                                                       const psikern_mpi_sphere* sphere, psikern_scalar alpha,
                                                       const psikern_array* v, const psikern_array* kinetic,
                                                       const psikern_array* psi, psikern_scalar beta,
                                                       const psikern_array* out);

/* out = beta out - alpha div(V grad psi). `out` may be exactly `psi`. */
PSIKERN_API psikern_status psikern_mpi_apply_kinetic_potential(psikern_mpi_context* context,
                                                               const psikern_mpi_sphere* sphere,
                                                               psikern_scalar alpha, const psikern_array* v,
                                                               const psikern_array* wavevectors,
                                                               const psikern_array* psi, psikern_scalar beta,
                                                               const psikern_array* out);

/* out_i = beta out_i + alpha to_sphere(X_i). The sources are spread too, or, if `source_sphere` is NULL, are
 * whole fields on every rank. `out` overlaps nothing. */
PSIKERN_API psikern_status psikern_mpi_apply_exchange(
    psikern_mpi_context* context, const psikern_mpi_sphere* sphere, const psikern_array* psi,
    const psikern_mpi_sphere* source_sphere, const psikern_array* phi, const psikern_array* weights,
    const psikern_array* kernel, psikern_scalar alpha, psikern_scalar beta, const psikern_array* out);

#ifdef __cplusplus
}
#endif

#endif
