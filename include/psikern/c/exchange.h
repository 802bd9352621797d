/* Exact exchange, fused. psikern/c/planewave.h gives the conventions for bands and fields.
 *
 * The sources phi_j, with the weights w_j, act on the targets psi_i:
 *
 *   X_i(r) = sum_j w_j phi_j(r) V_ij(r),   V_ij = IFFT[kernel(G) FFT[conj(phi_j) psi_i]].
 *
 * For spinors the product conj(phi_j) psi_i is summed over spin. `kernel` is a real field in the grid's
 * precision or in double, indexed by slot, and a kernel of ones makes the two transforms cancel. Sign,
 * volume, k - q, screening and the singularity are the caller's, inside `alpha` and `kernel`. The part of the
 * box outside the kernel's nonzero values is skipped. `weights` is (source), as for a density; a source of
 * weight zero is not read.
 *
 * All spheres of a call belong to one grid. Where the sphere of some bands may be NULL, they are then fields
 * on the grid, complex or real, which always have an axis of bands: (band, [spin,] n1, n2, n3), padded or
 * flat. Real fields and bands on a gamma sphere are real bands. A result that is real, being on a gamma
 * sphere or a real field, needs real targets, sources and factors. Only the kernel's even part,
 * (kernel(G) + kernel(-G)) / 2, then acts, and two pairs share a transform unless they are spinors.
 *
 * beta = 0 never reads an output. Outputs overlap nothing. */
#ifndef PSIKERN_C_EXCHANGE_H
#define PSIKERN_C_EXCHANGE_H

#include "psikern/c/planewave.h"

#ifdef __cplusplus
extern "C" {
#endif

/* out_i = beta out_i + alpha to_sphere(X_i). `source_sphere` may be NULL. `out` is like `psi`. */
PSIKERN_API psikern_status psikern_apply_exchange(psikern_context* context, const psikern_sphere* sphere,
                                                  const psikern_array* psi,
                                                  const psikern_sphere* source_sphere,
                                                  const psikern_array* phi, const psikern_array* weights,
                                                  const psikern_array* kernel, psikern_scalar alpha,
                                                  psikern_scalar beta, const psikern_array* out);

/* field_i += alpha X_i, so that a sum over q goes back to the sphere only once. `source_sphere` may be NULL.
 * `field` is complex or real, and has the axes of `psi` with G replaced by the grid's. */
PSIKERN_API psikern_status psikern_accumulate_exchange(psikern_context* context, const psikern_sphere* sphere,
                                                       const psikern_array* psi,
                                                       const psikern_sphere* source_sphere,
                                                       const psikern_array* phi, const psikern_array* weights,
                                                       const psikern_array* kernel, psikern_scalar alpha,
                                                       const psikern_array* field);

/* ---- Forms that transform each pair once, for both of its bands ---- */

/* psikern_apply_exchange with the targets as their own sources, and with the kernel's even part. */
PSIKERN_API psikern_status psikern_apply_symmetric_exchange(psikern_context* context,
                                                            const psikern_sphere* sphere,
                                                            const psikern_array* psi,
                                                            const psikern_array* weights,
                                                            const psikern_array* kernel, psikern_scalar alpha,
                                                            psikern_scalar beta, const psikern_array* out);

/* Two sets of bands, each the source of the other, as at k and q. `out_a` receives what
 * psikern_apply_exchange gives for the targets a and the sources b. `out_b` receives what it gives for the
 * targets b and the sources a with kernel(-G), which is the kernel of q - k. */
PSIKERN_API psikern_status psikern_apply_mutual_exchange(
    psikern_context* context, const psikern_sphere* sphere_a, const psikern_array* psi_a,
    const psikern_array* weights_a, const psikern_sphere* sphere_b, const psikern_array* psi_b,
    const psikern_array* weights_b, const psikern_array* kernel, psikern_scalar alpha, psikern_scalar beta,
    const psikern_array* out_a, const psikern_array* out_b);

/* ---- The two halves, between which a PAW code adds its charges and applies the kernel ----
 * `pairs` is complex, (target, source, G), on `pair_sphere`. A gamma sphere there holds real functions.
 * `sphere` and `source_sphere` may each be NULL. */

/* pairs(i, j, G) = to_sphere(conj(phi_j) psi_i) */
PSIKERN_API psikern_status psikern_to_pair_densities(psikern_context* context, const psikern_sphere* sphere,
                                                     const psikern_array* psi,
                                                     const psikern_sphere* source_sphere,
                                                     const psikern_array* phi,
                                                     const psikern_sphere* pair_sphere,
                                                     const psikern_array* pairs);

/* out_i = beta out_i + alpha to_sphere(sum_j w_j phi_j to_grid(pairs(i, j))). Without `sphere`, `out` is
 * fields, and there is no to_sphere. The pairs of a source of weight zero are not read. */
PSIKERN_API psikern_status psikern_apply_pair_potentials(
    psikern_context* context, const psikern_sphere* pair_sphere, const psikern_array* pairs,
    const psikern_sphere* source_sphere, const psikern_array* phi, const psikern_array* weights,
    psikern_scalar alpha, psikern_scalar beta, const psikern_sphere* sphere, const psikern_array* out);

#ifdef __cplusplus
}
#endif

#endif
