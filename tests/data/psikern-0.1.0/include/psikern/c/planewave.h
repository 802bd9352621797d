/* Plane-wave operators: scatter, Fourier transform and a step in real space, fused.
 *
 * A band is psi(r) = sum_G c(G) exp(+iG.r), with no factor; the way back divides by the number of grid
 * points. Miller index h sits in slot h mod n. Bands are psi(band, G), spinors psi(band, spin, G), and a
 * single band may be given as psi(G). They are complex, in the precision of the grid. Fields end in the
 * axes (n1, n2, n3). Any strides are allowed, and outputs overlap nothing unless a function says so.
 *
 * The operators work through the bands in batches that fit the context's scratch limit, and do not wait,
 * except that a first call with given plans may compile a kernel or upload a table. */
#ifndef PSIKERN_C_PLANEWAVE_H
#define PSIKERN_C_PLANEWAVE_H

#include "psikern/c/core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Plans: immutable, shareable between threads and streams, and safe to destroy with work queued ---- */

/* A box of real-space points. On a GPU it holds the kernels compiled for its size. */
typedef struct psikern_grid psikern_grid;

/* The plane waves of one k-point. It keeps its grid alive. */
typedef struct psikern_sphere psikern_sphere;

/* Set `size` to the size of the struct; zero in any other field means its default. */
typedef struct psikern_grid_options {
  uint32_t size;
  int32_t precision;          /* PSIKERN_FLOAT64 (default) or PSIKERN_FLOAT32 */
  int32_t first_axis_fastest; /* the layout of fields to tune for; by default the last axis is fastest */
  int32_t miller_bound[3];    /* the largest |h| to specialise for; by default n / 4 + 1 */
  int32_t never_compile;      /* on a GPU, take the general path */
} psikern_grid_options;

/* For use with any context on the same device. Each extent is from 1 to 2^20, and there are fewer than
 * 2^31 points. `options` may be NULL. Compiles nothing. */
PSIKERN_API psikern_status psikern_grid_create(psikern_context* context, const int64_t extents[3],
                                               const psikern_grid_options* options, psikern_grid** grid);
PSIKERN_API void psikern_grid_destroy(psikern_grid* grid);

/* Set `size` to the size of the struct; zero in any other field means its default. */
typedef struct psikern_sphere_options {
  uint32_t size;
  /* Nonzero for bands that are real in real space. The list holds either one of each pair G, -G, and
   * c(-G) = conj(c(G)) is implied. G = 0 counts once, and its imaginary part is ignored. */
  int32_t gamma;
} psikern_sphere_options;

/* `miller` is a host array (plane waves, 3) of int32 or int64: any indices in any order, but no two in one
 * slot. `options` may be NULL. Compiles nothing; on a GPU it waits for the upload of its own tables. */
PSIKERN_API psikern_status psikern_sphere_create(const psikern_grid* grid, const psikern_array* miller,
                                                 const psikern_sphere_options* options,
                                                 psikern_sphere** sphere);
PSIKERN_API void psikern_sphere_destroy(psikern_sphere* sphere);

/* The kernels that a grid compiles separately. */
enum {
  PSIKERN_KERNEL_TO_GRID = 0,
  PSIKERN_KERNEL_TO_SPHERE = 1,
  PSIKERN_KERNEL_DENSITY = 2,
  PSIKERN_KERNEL_SPINOR_DENSITY = 3,
  PSIKERN_KERNEL_PAIR_DENSITY = 4,
  PSIKERN_KERNEL_POTENTIAL = 5,
  PSIKERN_KERNEL_COMPLEX_POTENTIAL = 6,
  PSIKERN_KERNEL_SPINOR_POTENTIAL = 7
};

enum {
  PSIKERN_PATH_PRUNED = 1,   /* fused, and skips the empty part of the box */
  PSIKERN_PATH_UNPRUNED = 2, /* GPU: fused, for a sphere beyond the grid's bound */
  /* Slower: an extent has a prime factor above 13 or, on a GPU, the box is too large for the fused kernels
   * or NVRTC is missing. A GPU then uses cuFFT; the CPU spends p operations a point on a prime p. */
  PSIKERN_PATH_GENERAL = 3
};

/* Compile or load a kernel now instead of at its first use: for the spheres within the grid's bound, or for
 * one sphere. `path`, unless NULL, receives the path that such calls take. */
PSIKERN_API psikern_status psikern_grid_prepare(const psikern_grid* grid, int32_t kernel, int32_t* path);
PSIKERN_API psikern_status psikern_sphere_prepare(const psikern_sphere* sphere, int32_t kernel,
                                                  int32_t* path);

/* The smallest extent from `at_least` on that has no prime factor above 5. */
PSIKERN_API psikern_status psikern_good_extent(int64_t at_least, int64_t* extent);

/* ---- Transforms ---- */

/* field(b, r) = psi_b(r). `field` has the axes of `psi` with G replaced by (n1, n2, n3). It is complex, or
 * real for a gamma sphere, which then transforms two bands at a time. */
PSIKERN_API psikern_status psikern_to_grid(psikern_context* context, const psikern_sphere* sphere,
                                           const psikern_array* psi, const psikern_array* field);

/* psi(b, G) = sum_r field(b, r) exp(-iG.r) / (n1 n2 n3). `field` is complex or real. */
PSIKERN_API psikern_status psikern_to_sphere(psikern_context* context, const psikern_sphere* sphere,
                                             const psikern_array* field, const psikern_array* psi);

/* ---- Densities ----
 * `weights` is (band), real, on the context's device, and carries any 1 / volume. Weights may be negative;
 * a band of weight zero is not read. With a single-precision grid, `weights` and `rho` may each be in either
 * precision. */

/* rho(r) += sum_b w_b |psi_b(r)|^2. `rho` is real: (n1, n2, n3) or (1, n1, n2, n3) for the charge, or, from
 * spinors, (4, n1, n2, n3) for (n, mx, my, mz) with m = psi^+ sigma psi. */
PSIKERN_API psikern_status psikern_accumulate_density(psikern_context* context, const psikern_sphere* sphere,
                                                      const psikern_array* psi, const psikern_array* weights,
                                                      const psikern_array* rho);

/* rho(r) += sum_b w_b psi_a(b, r) conj(psi_b(b, r)), summed over spin too for spinors. `rho` is complex,
 * (n1, n2, n3). The spheres belong to one grid. */
PSIKERN_API psikern_status psikern_accumulate_pair_density(
    psikern_context* context, const psikern_sphere* sphere_a, const psikern_array* psi_a,
    const psikern_sphere* sphere_b, const psikern_array* psi_b, const psikern_array* weights,
    const psikern_array* rho);

/* ---- Local potentials ---- */

/* out = beta out + (T + V) psi.
 * `v` is (n1, n2, n3) or (1, n1, n2, n3), real or complex; or, for spinors, real (4, n1, n2, n3) holding
 * (v, Bx, By, Bz) of V = v + B.sigma. `kinetic` is the real diagonal T(G), or NULL for none.
 * `out_sphere` is the sphere of `out`, on the same grid, or NULL for `sphere`; another one excludes
 * `kinetic`. A gamma sphere for `out` needs real bands, potential and beta.
 * beta = 0 never reads `out`. On one sphere, `out` may be exactly `psi`. */
PSIKERN_API psikern_status psikern_apply_potential(psikern_context* context, const psikern_sphere* sphere,
                                                   const psikern_array* v, const psikern_array* kinetic,
                                                   const psikern_array* psi, psikern_scalar beta,
                                                   const psikern_sphere* out_sphere,
                                                   const psikern_array* out);

#ifdef __cplusplus
}
#endif

#endif
