/* A family that uses what the table can express and the library does not need yet. */
#ifndef PSIKERN_TOY_H
#define PSIKERN_TOY_H

#include "psikern/c/planewave.h"

typedef struct psikern_toy_options {
  uint32_t size;
  int32_t adjoint;
  psikern_scalar alpha;
  const psikern_sphere* third;
  const psikern_array* mask;
  double cutoff;
} psikern_toy_options;

/* Both write a list of what they were given into `out`, which is float64. */
PSIKERN_API psikern_status psikern_toy(psikern_context* context, const psikern_sphere* sphere,
                                       psikern_scalar beta, const psikern_array* out);
PSIKERN_API psikern_status psikern_toy_with(psikern_context* context, const psikern_sphere* sphere,
                                            int32_t order, psikern_scalar beta,
                                            const psikern_toy_options* options, const psikern_array* out);

#endif
