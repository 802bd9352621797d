/* Matrix products, through the system's BLAS on the CPU and cuBLAS on a GPU. */
#ifndef PSIKERN_C_BLAS_H
#define PSIKERN_C_BLAS_H

#include "psikern/c/core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* c = alpha * a b + beta * c, with a (m, k), b (k, n) and c (m, n) of one floating type.
 *
 * Transpose a matrix by exchanging its extents and strides, and conjugate it by its flag. What BLAS cannot
 * address (no unit stride, a conjugate without a transpose, a stride of 2^31 or more, or on a GPU complex
 * numbers aligned only to their real part) is copied through scratch memory, in tiles that fit its limit.
 * beta = 0 never reads c; alpha = 0 or k = 0 reads neither a nor b. c overlaps neither. Does not wait.
 *
 * BLAS chooses its own threads, and results are as reproducible as it makes them. */
PSIKERN_API psikern_status psikern_gemm(psikern_context* context, psikern_scalar alpha,
                                        const psikern_array* a, const psikern_array* b, psikern_scalar beta,
                                        const psikern_array* c);

#ifdef __cplusplus
}
#endif

#endif
