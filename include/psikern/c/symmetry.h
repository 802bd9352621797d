/* Symmetrisation of densities, in place: through a plan, or from the caller's own tables.
 * No call waits, except those that make and destroy a plan. */
#ifndef PSIKERN_C_SYMMETRY_H
#define PSIKERN_C_SYMMETRY_H

#include "psikern/c/core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What the two or four components of a spin density are. */
enum {
  /* (n, mz) or (n, mx, my, mz) */
  PSIKERN_SPIN_BASIS_PAULI = 0,
  /* (U, D) or (U, D, P, Q): up-up, down-down, and the real and imaginary parts of up conj(down) in real
   * space, so that n = U + D and m = (2 P, -2 Q, U - D) */
  PSIKERN_SPIN_BASIS_UP_DOWN = 1
};

/* ---- Through a plan ---- */

/* A space group and a list of Miller indices. Immutable; it serves both precisions and every context on
 * the device that it was made for. */
typedef struct psikern_symmetry psikern_symmetry;

/* Operation g is x' = R x + t on a column of fractional coordinates. All arrays are on the host.
 *   cell           (3, 3) float64, with the lattice vectors as rows; it may be left-handed
 *   rotations      (n, 3, 3) int32 or int64
 *   translations   (n, 3) float64
 *   time_reversal  (n) int32 or int64: 1 where the operation reverses time, else 0. NULL: none does
 *   miller         (npw, 3) int32 or int64, in any order, each below 2^20 in magnitude
 * The operations must form a group, each listed once, and the rotations must be isometries of the cell,
 * both to within 5e-5. The indices must be distinct and include R^T h for every h and R. */
PSIKERN_API psikern_status psikern_symmetry_create(psikern_context* context, const psikern_array* cell,
                                                   const psikern_array* rotations,
                                                   const psikern_array* translations,
                                                   const psikern_array* time_reversal,
                                                   const psikern_array* miller, psikern_symmetry** symmetry);

/* Waits for the work queued on the plan's device. NULL is allowed. */
PSIKERN_API void psikern_symmetry_destroy(psikern_symmetry* symmetry);

/* f(h) <- (1/n) sum_g exp(-2 pi i h.t) S f(R^T h), for the field sum_h f(h) exp(+2 pi i h.x).
 * S is 1 for the charge, s for mz alone, and s det(C) C for (mx, my, mz), where s is -1 under time reversal
 * and otherwise +1, and C is the Cartesian rotation.
 * `coefficients` is complex, (npw) or (components, npw) with 1, 2 or 4 components in `spin_basis`. */
PSIKERN_API psikern_status psikern_symmetrize(psikern_context* context, const psikern_symmetry* symmetry,
                                              int32_t spin_basis, const psikern_array* coefficients);

/* ---- From tables on the context's device ----
 *
 * `indices` is int32 (classes, n): k(c, j) is the position in the vector x of slot j of class c, counted from
 * `base`, which is 0 or 1. A position may repeat within a class; positions in no class are untouched. Sums
 * run in order of increasing j.
 *
 * The values in the tables are trusted. Whatever they are, nothing outside x is read or written: a slot
 * whose position is below `base` or beyond the end of x adds nothing to its class and is not stored. Classes
 * that share a position, and multiplicities below 1, leave unspecified values in those classes.
 *
 * x must not overlap a table or another component. A caller who does not know its length gives the extent
 * PSIKERN_UNKNOWN_LENGTH and vouches for every position; only the first element is then checked for
 * overlap. */
#define PSIKERN_UNKNOWN_LENGTH INT32_MAX

/* x[k(c, j)] <- (1/n) sum_i x[k(c, i)], for real or complex x. */
PSIKERN_API psikern_status psikern_symmetrize_classes(psikern_context* context, const psikern_array* indices,
                                                      int32_t base, const psikern_array* x);

/* s = sum_j phases(c, j) x[k(c, j)] / (n multiplicities(c)); then x[p] <- sum of conj(phases(c, j)) s over
 * the slots j with k(c, j) = p.
 *
 * x is complex; `phases` is (classes, n), of the same type; `multiplicities` is int32 (classes). */
PSIKERN_API psikern_status psikern_symmetrize_classes_phased(psikern_context* context,
                                                             const psikern_array* indices, int32_t base,
                                                             const psikern_array* multiplicities,
                                                             const psikern_array* phases,
                                                             const psikern_array* x);

/* The same for four components in `spin_basis`, which have one length and type. The magnetisation of slot j
 * is multiplied by spin_rotations(j) on the way into s, and by its transpose on the way out.
 * `spin_rotations` is real (n, 3, 3), in the precision of the components. */
PSIKERN_API psikern_status psikern_symmetrize_classes_spinor(
    psikern_context* context, const psikern_array* indices, int32_t base, const psikern_array* multiplicities,
    const psikern_array* phases, const psikern_array* spin_rotations, int32_t spin_basis,
    const psikern_array* x0, const psikern_array* x1, const psikern_array* x2, const psikern_array* x3);

#ifdef __cplusplus
}
#endif

#endif
