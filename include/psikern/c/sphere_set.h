/* The density and the local potential for many k-points in one call. With few bands on a small box, a call
 * for each k-point cannot fill a GPU. The conventions are those of planewave.h.
 *
 * Bands are (k, band, G) or (k, band, spin, G), where G has room for the longest sphere. The elements beyond
 * a sphere's own plane waves are neither read nor written. A GPU takes all k-points together if the axes k
 * and band of each array run on without a gap, and otherwise one after the other. */
#ifndef PSIKERN_C_SPHERE_SET_H
#define PSIKERN_C_SPHERE_SET_H

#include "psikern/c/planewave.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct psikern_sphere_set psikern_sphere_set;

/* `miller` is (k, G, 3) and `counts` (k), both host arrays of int32 or int64. Sphere k has the first
 * counts[k] rows of miller[k], as for psikern_sphere_create; none is a gamma sphere. Compiles nothing. */
PSIKERN_API psikern_status psikern_sphere_set_create(const psikern_grid* grid, const psikern_array* miller,
                                                     const psikern_array* counts,
                                                     psikern_sphere_set** sphere_set);
PSIKERN_API void psikern_sphere_set_destroy(psikern_sphere_set* sphere_set);

/* psikern_accumulate_density for every k-point. `weights` is (k, band). */
PSIKERN_API psikern_status psikern_accumulate_density_on_set(psikern_context* context,
                                                             const psikern_sphere_set* sphere_set,
                                                             const psikern_array* psi,
                                                             const psikern_array* weights,
                                                             const psikern_array* rho);

/* psikern_apply_potential_scaled for every k-point. `kinetic` is (k, G), or NULL. `out` may be exactly `psi`.
 */
PSIKERN_API psikern_status psikern_apply_potential_on_set(psikern_context* context,
                                                          const psikern_sphere_set* sphere_set,
                                                          psikern_scalar alpha, const psikern_array* v,
                                                          const psikern_array* kinetic,
                                                          const psikern_array* psi, psikern_scalar beta,
                                                          const psikern_array* out);

#ifdef __cplusplus
}
#endif

#endif
