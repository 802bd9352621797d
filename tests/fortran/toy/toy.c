#include "toy.h"

#include <stddef.h>

psikern_status psikern_toy(psikern_context* context, const psikern_sphere* sphere, psikern_scalar beta,
                           const psikern_array* out) {
  double* given = out->data;
  given[0] = context != NULL && sphere != NULL;
  given[1] = beta.re;
  return PSIKERN_SUCCESS;
}

psikern_status psikern_toy_with(psikern_context* context, const psikern_sphere* sphere, int32_t order,
                                psikern_scalar beta, const psikern_toy_options* options,
                                const psikern_array* out) {
  double* given = out->data;
  given[2] = options->size == sizeof *options;
  given[3] = order;
  given[4] = options->adjoint;
  given[5] = options->alpha.re;
  given[6] = options->alpha.im;
  given[7] = options->third != NULL;
  given[8] = options->cutoff;
  given[9] = 0; /* the extents of the mask, as digits */
  for (int axis = 0; options->mask != NULL && axis < options->mask->rank; ++axis) {
    given[9] = 10 * given[9] + (double)options->mask->extents[axis];
  }
  return psikern_toy(context, sphere, beta, out);
}
