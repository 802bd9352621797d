/* Reductions over every element of an array.
 *
 * Arrays are float32, float64, complex64 or complex128, of any rank; a stride of zero repeats an input. Sums
 * are kept in double precision and taken in a fixed order, so a repeated call gives the same bits.
 *
 * Each reduction has two forms. The first writes to an array on the context's device, in either precision,
 * which overlaps no other argument; it does not wait. The second, named _to_host, waits for the result, and
 * so fails with PSIKERN_CAPTURING, having written nothing, while the stream is captured. */
#ifndef PSIKERN_C_REDUCE_H
#define PSIKERN_C_REDUCE_H

#include "psikern/c/core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The least and the greatest element of a real x; `extremes` is real, of shape (2). NaN is passed over
 * wherever it sits. If x holds nothing else, or is empty, the minimum is +infinity and the maximum
 * -infinity. */
PSIKERN_API psikern_status psikern_min_max(psikern_context* context, const psikern_array* x,
                                           const psikern_array* extremes);
PSIKERN_API psikern_status psikern_min_max_to_host(psikern_context* context, const psikern_array* x,
                                                   double* minimum, double* maximum);

/* The extremes of x as it was on entry, as above. In the same pass each element below `lower` is raised to
 * it, and then each above `upper` is lowered to it, so `upper` wins if the limits cross. An element that is
 * NaN stays, and a limit that is NaN limits nothing. The limits are rounded to the precision of x. */
PSIKERN_API psikern_status psikern_clamp_min_max(psikern_context* context, const psikern_array* x,
                                                 double lower, double upper, const psikern_array* extremes);
PSIKERN_API psikern_status psikern_clamp_min_max_to_host(psikern_context* context, const psikern_array* x,
                                                         double lower, double upper, double* minimum,
                                                         double* maximum);

/* In the rest, an array `result` has one element, and an empty x gives zero. */

/* The sum of x. The result of a complex x is complex. */
PSIKERN_API psikern_status psikern_sum(psikern_context* context, const psikern_array* x,
                                       const psikern_array* result);
PSIKERN_API psikern_status psikern_sum_to_host(psikern_context* context, const psikern_array* x,
                                               psikern_scalar* result);

/* The sum of x * y, which have one shape and type. The result of complex arrays is complex. */
PSIKERN_API psikern_status psikern_dot(psikern_context* context, const psikern_array* x,
                                       const psikern_array* y, const psikern_array* result);
PSIKERN_API psikern_status psikern_dot_to_host(psikern_context* context, const psikern_array* x,
                                               const psikern_array* y, psikern_scalar* result);

/* The sum of conj(x) * y, otherwise as psikern_dot. */
PSIKERN_API psikern_status psikern_dotc(psikern_context* context, const psikern_array* x,
                                        const psikern_array* y, const psikern_array* result);
PSIKERN_API psikern_status psikern_dotc_to_host(psikern_context* context, const psikern_array* x,
                                                const psikern_array* y, psikern_scalar* result);

/* The square root of the sum of |x|^2. It overflows or underflows only where the result itself does. */
PSIKERN_API psikern_status psikern_norm(psikern_context* context, const psikern_array* x,
                                        const psikern_array* result);
PSIKERN_API psikern_status psikern_norm_to_host(psikern_context* context, const psikern_array* x,
                                                double* result);

#ifdef __cplusplus
}
#endif

#endif
