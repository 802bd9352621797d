/* Densities from bands that are already on a grid, any number of bands in one pass.
 *
 * Bands are (band, grid axes...), with any number of grid axes; without the band axis they are one band.
 * Band b counts with w(b) = weights[b], which may be zero or negative. `weights` is float32 or float64
 * (bands), on the context's device; NULL means ones. A weight of zero does not hide a NaN in its band.
 * Outputs are added to. They have the precision of the bands, or are double for single-precision bands, and
 * the arithmetic is in their precision. They overlap neither an input nor each other.
 * No call waits or takes scratch memory. */
#ifndef PSIKERN_C_DENSITY_H
#define PSIKERN_C_DENSITY_H

#include "psikern/c/core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* rho += factor sum_b w(b) |psi(b)|^2, for real or complex psi and real rho(grid axes...). */
PSIKERN_API psikern_status psikern_accumulate_grid_density(psikern_context* context, const psikern_array* psi,
                                                           const psikern_array* weights, double factor,
                                                           const psikern_array* rho);

/* With z = sum_b w(b) up(b) conj(down(b)): p += re_factor Re z and q += im_factor Im z.
 * `up` and `down` are complex, of one type and shape; p and q are real (grid axes...), of one type. */
PSIKERN_API psikern_status psikern_accumulate_grid_off_diagonal(
    psikern_context* context, const psikern_array* up, const psikern_array* down,
    const psikern_array* weights, double re_factor, double im_factor, const psikern_array* p,
    const psikern_array* q);

/* The same into one complex array: pq += re_factor Re z + i im_factor Im z. */
PSIKERN_API psikern_status psikern_accumulate_grid_off_diagonal_complex(
    psikern_context* context, const psikern_array* up, const psikern_array* down,
    const psikern_array* weights, double re_factor, double im_factor, const psikern_array* pq);

/* rho += factor sum_b w(b) (|up|^2 + |down|^2, 2 Re z, -2 Im z, |up|^2 - |down|^2), with z = up conj(down):
 * the charge and the Pauli expectation (n, mx, my, mz).
 * psi is complex (band, 2, grid axes...), with up before down; rho is real (4, grid axes...). */
PSIKERN_API psikern_status psikern_accumulate_grid_spinor_density(psikern_context* context,
                                                                  const psikern_array* psi,
                                                                  const psikern_array* weights, double factor,
                                                                  const psikern_array* rho);

#ifdef __cplusplus
}
#endif

#endif
