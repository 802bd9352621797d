/* The steps of an eigensolver, each for all bands in one call.
 *
 * Wavefunctions are psi(band, G) or psi(band, spin, G), real or complex; those of one call have one shape and
 * type. They are fastest with G as the axis of stride 1. Values per band have the shape (band) and live on
 * the context's device. Inputs per band or per plane wave are real, unless said otherwise, and have the
 * precision of the wavefunctions; results per band may have either precision. Sums run over spin and G, in
 * double precision and in a fixed order. An output wavefunction may be exactly one of the input
 * wavefunctions; any other overlap with an output is refused. No function waits. */
#ifndef PSIKERN_C_BANDS_H
#define PSIKERN_C_BANDS_H

#include "psikern/c/core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* At the gamma point psi(band, G) may hold one of each pair G, -G. A sum is then twice the real part of the
 * stored terms, less the term of G = 0. `gamma_origin` says that this is so and where G = 0 is: it is a
 * position (0 is the first, not "no"), or one of these. */
enum {
  PSIKERN_GAMMA_NONE = -2,  /* every plane wave is stored */
  PSIKERN_GAMMA_ABSENT = -1 /* half of them are stored, and G = 0 is not here: another rank holds it */
};

/* results(b) = sum of conj(x(b)) * y(b). Real `results` receive the real part. */
PSIKERN_API psikern_status psikern_band_dot(psikern_context* context, const psikern_array* x,
                                            const psikern_array* y, int64_t gamma_origin,
                                            const psikern_array* results);

/* norms(b) = sqrt(sum of |psi(b)|^2), with the range of psikern_norm. */
PSIKERN_API psikern_status psikern_band_norm(psikern_context* context, const psikern_array* psi,
                                             int64_t gamma_origin, const psikern_array* norms);

/* As psikern_band_norm, and then psi(b) /= norms(b). A band of norm zero stays as it is. `norms` is real and
 * has the precision of psi. */
PSIKERN_API psikern_status psikern_band_normalize(psikern_context* context, const psikern_array* psi,
                                                  int64_t gamma_origin, const psikern_array* norms);

/* y(b) = alpha(b) * x(b) + beta(b) * y(b). Where beta(b) is zero, the old y(b) has no effect, even if it is
 * NaN. `alpha` and `beta` are both real, or both of the type of y. */
PSIKERN_API psikern_status psikern_band_axpby(psikern_context* context, const psikern_array* alpha,
                                              const psikern_array* x, const psikern_array* beta,
                                              const psikern_array* y);

/* hpsi(b, G) = kinetic(G) * psi(b, G) + beta * hpsi(b, G). A `beta` of zero never reads hpsi. */
PSIKERN_API psikern_status psikern_band_apply_kinetic(psikern_context* context, const psikern_array* kinetic,
                                                      const psikern_array* psi, double beta,
                                                      const psikern_array* hpsi);

/* energies(b) = sum of kinetic(G) * |psi(b, G)|^2. */
PSIKERN_API psikern_status psikern_band_kinetic_energy(psikern_context* context, const psikern_array* kinetic,
                                                       const psikern_array* psi, int64_t gamma_origin,
                                                       const psikern_array* energies);

/* residuals(b) = hpsi(b) - energies(b) * spsi(b), and its norm in norms(b), in one pass. With no overlap
 * operator, `spsi` is psi. */
PSIKERN_API psikern_status psikern_band_residual(psikern_context* context, const psikern_array* hpsi,
                                                 const psikern_array* spsi, const psikern_array* energies,
                                                 int64_t gamma_origin, const psikern_array* residuals,
                                                 const psikern_array* norms);

/* The first two preconditioners depend on x = kinetic(G) / energies(b), where `energies` holds the kinetic
 * energies of the bands. Where kinetic(G) is zero so is x, even for a band with no kinetic energy. */

/* residuals(b, G) *= p / (p + 16 x^4), with p = 27 + 18 x + 12 x^2 + 8 x^3. */
PSIKERN_API psikern_status psikern_band_precondition_teter(psikern_context* context,
                                                           const psikern_array* residuals,
                                                           const psikern_array* kinetic,
                                                           const psikern_array* energies);

/* residuals(b, G) *= 1 / (1 + x). */
PSIKERN_API psikern_status psikern_band_precondition_kinetic(psikern_context* context,
                                                             const psikern_array* residuals,
                                                             const psikern_array* kinetic,
                                                             const psikern_array* energies);

/* residuals(b, G) /= (1 + x + sqrt(1 + (x - 1)^2)) / 2, with x = h_diagonal(G) - energies(b) * s_diagonal(G)
 * and `energies` the eigenvalues. For spinors a diagonal may also be (spin, G). An `s_diagonal` of NULL is
 * one. */
PSIKERN_API psikern_status psikern_band_precondition_diagonal(psikern_context* context,
                                                              const psikern_array* residuals,
                                                              const psikern_array* h_diagonal,
                                                              const psikern_array* s_diagonal,
                                                              const psikern_array* energies);

#ifdef __cplusplus
}
#endif

#endif
