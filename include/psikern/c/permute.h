/* Tensor permutation: one call, a reusable plan, and many planned tiles at once. */
#ifndef PSIKERN_C_PERMUTE_H
#define PSIKERN_C_PERMUTE_H

#include "psikern/c/core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* out = alpha * transpose(x, axes) + beta * out
 *
 * As in numpy.transpose, axis k of out is axis axes[k] of x, and a negative axis counts from the end.
 * `axes` is on the host and has `rank` entries, one for each axis of x. The arrays have one type and any
 * strides, and do not overlap; x may be a conjugated view.
 *
 * With alpha = 1, beta = 0 and no conjugation, elements of any type are moved bit for bit. Anything else
 * needs a floating type. beta = 0 never reads out, and alpha = 0 still multiplies. Does not wait. */
PSIKERN_API psikern_status psikern_permute(psikern_context* context, const psikern_array* x, int32_t rank,
                                           const int64_t* axes, psikern_scalar alpha, psikern_scalar beta,
                                           const psikern_array* out);

/* A psikern_permute without its pointers and factors. Immutable; it serves every context on every device. */
typedef struct psikern_permutation psikern_permutation;

/* Takes the types, extents and strides of x and out, and whether x is conjugated. Their pointers and
 * devices are ignored. Makes no call to a device. */
PSIKERN_API psikern_status psikern_permutation_create(const psikern_array* x, int32_t rank,
                                                      const int64_t* axes, const psikern_array* out,
                                                      psikern_permutation** permutation);

/* Does not wait: queued work and captured graphs do not need the plan. NULL is allowed. */
PSIKERN_API void psikern_permutation_destroy(psikern_permutation* permutation);

/* psikern_permute on the plan's arrays, whose elements (0, 0, ...) are at `x` and `out`. */
PSIKERN_API psikern_status psikern_permute_planned(psikern_context* context,
                                                   const psikern_permutation* permutation, const void* x,
                                                   psikern_scalar alpha, psikern_scalar beta, void* out);

typedef struct psikern_permute_item {
  const psikern_permutation* permutation;
  const void* x;
  void* out;
} psikern_permute_item;

/* psikern_permute_planned for each of `count` items, in no set order; on a GPU, in a few launches.
 *
 * `items` is on the host. Their shapes and types may differ. Inputs may overlap each other, but no output
 * may overlap another output or any input. If one item is refused, none is written. Does not wait. */
PSIKERN_API psikern_status psikern_permute_grouped(psikern_context* context, int64_t count,
                                                   const psikern_permute_item* items, psikern_scalar alpha,
                                                   psikern_scalar beta);

#ifdef __cplusplus
}
#endif

#endif
