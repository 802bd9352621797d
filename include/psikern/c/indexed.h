/* Scatter-add and gather-add: between a list of values and the places that a list of indices names. */
#ifndef PSIKERN_C_INDEXED_H
#define PSIKERN_C_INDEXED_H

#include "psikern/c/core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Checked indices into an axis of known length. Immutable; it serves every context on its device. */
typedef struct psikern_index_map psikern_index_map;

/* `indices` is on the host, has rank 1 and type int32 or int64, and is copied. `base`, 0 or 1, is the index
 * of the first of `length` places; an index outside them is refused. Indices may repeat. Waits. */
PSIKERN_API psikern_status psikern_index_map_create(psikern_context* context, const psikern_array* indices,
                                                    int64_t length, int32_t base,
                                                    psikern_index_map** index_map);

/* Waits for queued work that uses the map. NULL is allowed. */
PSIKERN_API void psikern_index_map_destroy(psikern_index_map* index_map);

/* y(band, index[i]) += alpha * weights[i] * x(band, i)
 *
 * x is (bands, indices) and y is (bands, length), or both lack the band axis; they have one floating type.
 * `weights` is NULL, or has one value for each index, of that type or its real part's. x and weights may be
 * conjugated views. Repeated indices are added in order of i; on a GPU, more than 32 terms of one index may
 * be added in a tree that depends only on the map. Other elements of y are untouched, and alpha = 0 still
 * multiplies. y overlaps no input. Does not wait. */
PSIKERN_API psikern_status psikern_scatter_add(psikern_context* context, const psikern_index_map* index_map,
                                               psikern_scalar alpha, const psikern_array* x,
                                               const psikern_array* weights, const psikern_array* y);

/* y(band, i) += alpha * weights[i] * x(band, index[i])
 *
 * x is (bands, length) and y is (bands, indices); the rest is as for psikern_scatter_add. */
PSIKERN_API psikern_status psikern_gather_add(psikern_context* context, const psikern_index_map* index_map,
                                              psikern_scalar alpha, const psikern_array* x,
                                              const psikern_array* weights, const psikern_array* y);

/* The same two with `indices` on the context's device: rank 1, int32 or int64, counted from `base`, which
 * is 0 or 1. Their values are trusted: each must name an element, and for a scatter they must be distinct.
 * The extent of the indexed axis serves only the check for overlap; where it is unknown, give 1 and the true
 * stride. */
PSIKERN_API psikern_status psikern_scatter_add_unchecked(psikern_context* context,
                                                         const psikern_array* indices, int32_t base,
                                                         psikern_scalar alpha, const psikern_array* x,
                                                         const psikern_array* weights,
                                                         const psikern_array* y);
PSIKERN_API psikern_status psikern_gather_add_unchecked(psikern_context* context,
                                                        const psikern_array* indices, int32_t base,
                                                        psikern_scalar alpha, const psikern_array* x,
                                                        const psikern_array* weights, const psikern_array* y);

#ifdef __cplusplus
}
#endif

#endif
