/* Scales the rows of a matrix, and sums it. */
#include <psikern/psikern.h>
#include <stdio.h>
#include <stdlib.h>

static void check(psikern_status status) {
  if (status == PSIKERN_SUCCESS) return;
  fprintf(stderr, "%s\n", psikern_last_error());
  exit(EXIT_FAILURE);
}

int main(void) {
  psikern_context* context = NULL;
  check(psikern_context_create_cpu(0, NULL, &context));

  double values[2][3] = {{1, 2, 3}, {4, 5, 6}};
  const double by_row[2] = {10, 100};
  const int64_t shape[2] = {2, 3};
  const psikern_array matrix = psikern_make_array(values, PSIKERN_FLOAT64, 2, shape, NULL);
  const psikern_array factors = psikern_make_array(by_row, PSIKERN_FLOAT64, 1, shape, NULL);
  check(psikern_scale_rows(context, &matrix, &factors));

  psikern_scalar sum;
  check(psikern_sum_to_host(context, &matrix, &sum));
  psikern_context_destroy(context);

  printf("sum: %g\n", sum.re);
  return sum.re == 10 * (1 + 2 + 3) + 100 * (4 + 5 + 6) ? EXIT_SUCCESS : EXIT_FAILURE;
}
