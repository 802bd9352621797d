/* Functions centred on atoms: projectors, small matrices for each atom, and augmentation charges.
 *
 * A species has some channels, each with a form factor. Channel i of the atom a, at tau_a, is the projector
 *
 *   f(a, i, G) = forms(i of a's species, G) exp(-i (k + G).tau_a).
 *
 * The caller gives `forms`, and so keeps its own harmonics, order and factors. It is (channel, G), real or
 * complex, with the channels of one species after those of the one before. Projectors are made as they are
 * needed, within the context's scratch limit.
 *
 * Bands are complex: psi(G), psi(band, G) or psi(band, spin, G), with one or two spin components. Their
 * `projections` have the same axes, with the projectors in place of G: the channels of one atom after those
 * of the one before. Projections are complex, but real for gamma atoms.
 *
 * `matrices` end in the axes (atom, n, n), with the atoms in the order of their positions. n is at least the
 * largest number of channels, and what lies beyond an atom's own channels is never touched.
 *
 * Plans serve both precisions. Unless a function says otherwise, its arrays have one precision and any
 * strides, and outputs overlap nothing. beta = 0 never reads an output. Factors are real for gamma atoms and
 * for a real output. No call waits, except those that make and destroy a plan. */
#ifndef PSIKERN_C_ATOMS_H
#define PSIKERN_C_ATOMS_H

#include "psikern/c/core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Harmonics and radial tables, for callers who have none ----
 * Each array here may be in either precision, and the arithmetic is in double precision. */

#define PSIKERN_MAX_DEGREE 8

/* harmonics(l^2 + l + m, G) = Y_lm of the direction of vectors(G), for every l up to one that is at most
 * PSIKERN_MAX_DEGREE. `vectors` is (G, 3) and `harmonics` ((l + 1)^2, G), both real.
 * The harmonics are real and orthonormal, with cos(m phi) for m >= 0 and sin(|m| phi) for m < 0, and without
 * the sign (-1)^m: Y_1m is sqrt(3 / 4 pi) (y, z, x) / r. For a zero vector all but Y_00 are zero. */
PSIKERN_API psikern_status psikern_spherical_harmonics(psikern_context* context, const psikern_array* vectors,
                                                       const psikern_array* harmonics);

/* tables(n, j) = sum_r weights(r) functions(n, r) j_l(j step radii(r)), with the spherical Bessel function of
 * the degree l, up to PSIKERN_MAX_DEGREE. `weights` is the caller's quadrature, and either it or `functions`
 * carries any power of r. All are real. `functions` and `tables` may both lack the axis n. */
PSIKERN_API psikern_status psikern_bessel_transform(psikern_context* context, int32_t degree,
                                                    const psikern_array* radii, const psikern_array* weights,
                                                    const psikern_array* functions, double step,
                                                    const psikern_array* tables);

/* How a table of values at q = 0, step, 2 step, ... is read. It has at least four points. */
enum {
  /* The cubic through the points j to j + 3, with j = floor(q / step), as in Quantum ESPRESSO; at the
   * table's end, through its last four. */
  PSIKERN_INTERPOLATION_CUBIC = 0,
  /* The cubic spline with not-a-knot ends. */
  PSIKERN_INTERPOLATION_SPLINE = 1
};

/* values(n, G) = tables(n, .) at q(G), or NaN where q(G) lies outside the table. All are real. `tables` and
 * `values` may both lack the axis n. */
PSIKERN_API psikern_status psikern_interpolate(psikern_context* context, const psikern_array* tables,
                                               double step, int32_t interpolation, const psikern_array* q,
                                               const psikern_array* values);

/* forms(n (2 l + 1) + l + m, G) = alpha (-i)^l Y_lm(q) tables(n, .) at |q|, with q = wavevectors(G), for
 * radial functions of one degree l. `wavevectors` is (G, 3), the Cartesian k + G. `tables` may lack the axis
 * n, and is read as by psikern_interpolate. `forms` is complex. For the projectors of bands that are
 * normalised over the cell, alpha is 4 pi / sqrt(volume). */
PSIKERN_API psikern_status psikern_form_factors(psikern_context* context, int32_t degree,
                                                const psikern_array* tables, double step,
                                                int32_t interpolation, const psikern_array* wavevectors,
                                                psikern_scalar alpha, const psikern_array* forms);

/* ---- Plans: immutable, and shareable between threads and streams ---- */

/* Atoms, as one list of plane waves sees them: that of a k-point or of a density, or the part of it that one
 * rank holds. It needs no grid. Make a new one when the atoms move. */
typedef struct psikern_atoms psikern_atoms;

/* Set `size` to the size of the struct; zero in any other field means its default. */
typedef struct psikern_atoms_options {
  uint32_t size;
  /* Nonzero for bands and projectors that are real in real space. k is zero, and the list holds either one of
   * each pair G, -G. A sum over G is then twice the real part of the sum over the list, with G = 0 counted
   * once if the list has it. The imaginary part of a band at G = 0 must be finite, and does not enter the
   * sum. */
  int32_t gamma;
  /* Nonzero if projections hold all atoms of the first species, then all of the second, and so on, as in
   * Quantum ESPRESSO. Matrices stay in the order of the positions. */
  int32_t by_species;
} psikern_atoms_options;

/* For use with any context on the same device. All arrays are on the host, and any may be empty.
 *   positions  (atom, 3) float64, in units of the lattice vectors
 *   species    (atom) int32 or int64, in any order, counted from `base`, which is 0 or 1
 *   channels   (species) int32 or int64: how many each species has, which may be none
 *   miller     (G, 3) int32 or int64, in any order, each below 2^15 in magnitude
 * `k` is in units of the reciprocal lattice vectors, or NULL for zero. `options` may be NULL. */
PSIKERN_API psikern_status psikern_atoms_create(psikern_context* context, const psikern_array* positions,
                                                const psikern_array* species, int32_t base,
                                                const psikern_array* channels, const psikern_array* miller,
                                                const double k[3], const psikern_atoms_options* options,
                                                psikern_atoms** atoms);

/* Waits for the work queued on the plan's device. NULL is allowed. */
PSIKERN_API void psikern_atoms_destroy(psikern_atoms* atoms);

/* factors(s, G) = sum of exp(-i (k + G).tau_a) over the atoms of the species s. `factors` is complex. */
PSIKERN_API psikern_status psikern_structure_factors(psikern_context* context, const psikern_atoms* atoms,
                                                     const psikern_array* factors);

/* ---- Between plane waves and projectors ----
 * Where ranks share the plane waves, each projects its own, and the caller adds the projections up. */

/* projections(b, ai) = beta projections(b, ai) + alpha sum_G conj(f(a, i, G)) psi(b, G) */
PSIKERN_API psikern_status psikern_project(psikern_context* context, const psikern_atoms* atoms,
                                           const psikern_array* forms, const psikern_array* psi,
                                           psikern_scalar alpha, psikern_scalar beta,
                                           const psikern_array* projections);

/* out(b, G) = beta out(b, G) + alpha sum_ai f(a, i, G) projections(b, ai) */
PSIKERN_API psikern_status psikern_expand(psikern_context* context, const psikern_atoms* atoms,
                                          const psikern_array* forms, const psikern_array* projections,
                                          psikern_scalar alpha, psikern_scalar beta,
                                          const psikern_array* out);

/* ---- A matrix for each atom ----
 * `matrices` is real or complex, and has one of these shapes:
 *   (atom, n, n) or (1, atom, n, n)   one for both spin components
 *   (4, atom, n, n)                   for spinors: those that go with 1, sigma_x, sigma_y and sigma_z
 *   (2, 2, atom, n, n)                for spinors: the blocks (s, t)
 * Real projections need real matrices, and exclude the second shape. An atom stride of zero gives all atoms
 * one input matrix. */

/* out(b, s, ai) = beta out(b, s, ai) + alpha sum_tj matrices(s, t, a, i, j) projections(b, t, aj) */
PSIKERN_API psikern_status psikern_apply_atom_matrices(psikern_context* context, const psikern_atoms* atoms,
                                                       const psikern_array* matrices,
                                                       const psikern_array* projections, psikern_scalar alpha,
                                                       psikern_scalar beta, const psikern_array* out);

/* matrices(s, t, a, i, j) += sum_b w_b conj(projections(b, s, ai)) projections(b, t, aj). The first shape
 * receives the sum over s = t, and the second the sums over s and t with each Pauli matrix. Real matrices
 * receive the real part, which is all that the augmentation charge needs. `weights` is (band), real, and a
 * band of weight zero is not read. `weights` and `matrices` may each be in either precision. */
PSIKERN_API psikern_status psikern_accumulate_density_matrices(psikern_context* context,
                                                               const psikern_atoms* atoms,
                                                               const psikern_array* projections,
                                                               const psikern_array* weights,
                                                               const psikern_array* matrices);

/* out = beta out + alpha sum_aij |f_ai> matrices(a, i, j) <f_aj|psi>: psikern_project, then
 * psikern_apply_atom_matrices, then psikern_expand, for a rank that has all the plane waves. `out` is like
 * `psi`, and may be exactly `psi`. */
PSIKERN_API psikern_status psikern_apply_nonlocal(psikern_context* context, const psikern_atoms* atoms,
                                                  const psikern_array* forms, const psikern_array* matrices,
                                                  const psikern_array* psi, psikern_scalar alpha,
                                                  psikern_scalar beta, const psikern_array* out);

/* out = beta out + alpha S psi, with S = 1 + sum_aij |f_ai> matrices(a, i, j) <f_aj|. The rest is as for
 * psikern_apply_nonlocal. */
PSIKERN_API psikern_status psikern_apply_overlap(psikern_context* context, const psikern_atoms* atoms,
                                                 const psikern_array* forms, const psikern_array* matrices,
                                                 const psikern_array* psi, psikern_scalar alpha,
                                                 psikern_scalar beta, const psikern_array* out);

/* ---- Augmentation ----
 * Channel i has the radial function n_i and the harmonic Y_i. With q = k + G, a pair of channels has
 *
 *   Q(a, i, j, G) = exp(-i q.tau_a) sum_LM (-i)^L Y_LM(q) <Y_LM Y_i Y_j> tables(L, pair(n_i, n_j), .) at |q|,
 *
 * where <> is the integral over directions. If the tables are the Bessel transforms of r^2 Q_L(r), then 4 pi
 * times this is the integral of Q_ij(r - tau_a) exp(-i q.r). Q is made as it is needed.
 * Charges that are given as forms, like PAW's compensation charges, need only psikern_expand. */

/* The functions Q of some atoms, on their list of plane waves. It keeps the atoms alive. */
typedef struct psikern_augmentation psikern_augmentation;

/* `cell` holds the lattice vectors a1, a2, a3 one after the other, in Bohr. All arrays are on the host.
 *   labels  (channel, 3) int32 or int64, in the order of forms: each channel's n, l and m. n counts the
 *           radial functions of its species from `base`, which is 0 or 1. l is at most 4
 *   signs   (channel) int32 or int64: Y_i is this, 1 or -1, times the Y_lm of psikern_spherical_harmonics.
 *           NULL: all are 1. Quantum ESPRESSO has (-1)^m, in the order m = 0, 1, -1, 2, -2, ...
 *   tables  (species, L, pair, point) real, with pair(n, n') = n (n + 1) / 2 + n' for n' <= n, both from 0.
 *           Only those are read that some pair of channels needs, and one of zeros costs nothing later.
 *           They must reach the longest k + G */
PSIKERN_API psikern_status psikern_augmentation_create(const psikern_atoms* atoms, const double cell[9],
                                                       const psikern_array* labels, int32_t base,
                                                       const psikern_array* signs,
                                                       const psikern_array* tables, double step,
                                                       int32_t interpolation,
                                                       psikern_augmentation** augmentation);

/* Waits for the work queued on the plan's device. NULL is allowed. */
PSIKERN_API void psikern_augmentation_destroy(psikern_augmentation* augmentation);

/* rho(c, G) += alpha sum_aij matrices(c, a, i, j) Q(a, i, j, G), for any number of components c.
 * `rho` is complex. `matrices` is real or, except for gamma atoms, complex. Both may lack the axis c.
 * For the coefficients of a density, alpha is 4 pi / volume. */
PSIKERN_API psikern_status psikern_accumulate_augmentation(psikern_context* context,
                                                           const psikern_augmentation* augmentation,
                                                           const psikern_array* matrices,
                                                           psikern_scalar alpha, const psikern_array* rho);

/* matrices(c, a, i, j) = beta matrices(c, a, i, j) + alpha sum_G conj(Q(a, i, j, G)) v(c, G): the adjoint.
 * Real matrices receive the real part. For the coefficients v of a potential, alpha = 4 pi gives the
 * integrals of V(r) Q_ij(r - tau_a); so a v that is 1 at G = 0, and 0 elsewhere, gives the matrices of
 * the overlap. */
PSIKERN_API psikern_status psikern_integrate_augmentation(psikern_context* context,
                                                          const psikern_augmentation* augmentation,
                                                          const psikern_array* v, psikern_scalar alpha,
                                                          psikern_scalar beta, const psikern_array* matrices);

#ifdef __cplusplus
}
#endif

#endif
