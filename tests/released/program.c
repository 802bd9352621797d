/* A C program of 0.1.0; see CMakeLists.txt. */
#include <psikern/c/planewave.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(RELEASED_HEADERS) && PSIKERN_VERSION_MINOR != 1
#error "these are not the headers of 0.1.0"
#endif

#define REQUIRE(condition) require(condition, #condition)
#define CALL(call) require((call) == PSIKERN_SUCCESS, #call)

static void require(int condition, const char* text) {
  if (condition) return;
  fprintf(stderr, "failed: %s\nlast error: %s\n", text, psikern_last_error());
  exit(EXIT_FAILURE);
}

static int equal(const double* found, const double* expected, int count) {
  for (int i = 0; i < count; ++i) {
    if (!(found[i] - expected[i] < 1e-13 && expected[i] - found[i] < 1e-13)) return 0;
  }
  return 1;
}

/* What follows a struct must be neither taken for a later field nor written. */
#define GUARDED(type, name)             \
  struct {                              \
    type value;                         \
    int32_t beyond[8];                  \
  } name;                               \
  memset(&name, -1, sizeof name);       \
  memset(&name.value, 0, sizeof(type)); \
  name.value.size = sizeof(type)

int main(void) {
  GUARDED(psikern_context_options, context_options);
  GUARDED(psikern_context_info, info);
  GUARDED(psikern_grid_options, grid_options);
  GUARDED(psikern_sphere_options, sphere_options);

  psikern_context* context = NULL;
  context_options.value.scratch_limit = 1 << 20;
  CALL(psikern_context_create_cpu(1, &context_options.value, &context));
  CALL(psikern_context_get_info(context, &info.value));
  REQUIRE(info.value.threads == 1 && info.value.scratch_limit == 1 << 20 && info.beyond[0] == -1);

  const int64_t box[] = {4, 1, 1}, two[] = {2, 3}, one[] = {1};
  const int32_t indices[] = {0, 0, 0, 1, 0, 0};
  const psikern_array miller = psikern_make_array(indices, PSIKERN_INT32, 2, two, NULL);
  psikern_grid* grid = NULL;
  psikern_sphere* sphere = NULL;
  int32_t path = 0;
  CALL(psikern_grid_create(context, box, &grid_options.value, &grid));
  CALL(psikern_sphere_create(grid, &miller, &sphere_options.value, &sphere));
  CALL(psikern_sphere_prepare(sphere, PSIKERN_KERNEL_POTENTIAL, &path));
  REQUIRE(path >= PSIKERN_PATH_PRUNED && path <= PSIKERN_PATH_GENERAL);

  const double band[] = {1, 0, 2, 0}, half[] = {0.5}, potential[] = {5, 3, 1, 3}, energies[] = {0, 0.5};
  double values[8], density[] = {1, 1, 1, 1}, result[4];
  const psikern_array psi = psikern_make_array(band, PSIKERN_COMPLEX128, 1, two, NULL);
  const psikern_array field = psikern_make_array(values, PSIKERN_COMPLEX128, 3, box, NULL);
  const psikern_array out = psikern_make_array(result, PSIKERN_COMPLEX128, 1, two, NULL);
  CALL(psikern_to_grid(context, sphere, &psi, &field));
  REQUIRE(equal(values, (const double[]){3, 0, 1, 2, -1, 0, 1, -2}, 8));
  CALL(psikern_to_sphere(context, sphere, &field, &out));
  REQUIRE(equal(result, band, 4));

  const psikern_array weights = psikern_make_array(half, PSIKERN_FLOAT64, 1, one, NULL);
  const psikern_array rho = psikern_make_array(density, PSIKERN_FLOAT64, 3, box, NULL);
  CALL(psikern_accumulate_density(context, sphere, &psi, &weights, &rho));
  REQUIRE(equal(density, (const double[]){5.5, 3.5, 1.5, 3.5}, 4));

  const psikern_array v = psikern_make_array(potential, PSIKERN_FLOAT64, 3, box, NULL);
  const psikern_array kinetic = psikern_make_array(energies, PSIKERN_FLOAT64, 1, two, NULL);
  CALL(psikern_apply_potential(context, sphere, &v, &kinetic, &psi, (psikern_scalar){0, 1}, NULL, &out));
  REQUIRE(equal(result, (const double[]){5, 1, 8, 2}, 4));

  REQUIRE(psikern_accumulate_density(context, sphere, &psi, &kinetic, &rho) == PSIKERN_INVALID_ARGUMENT);
  REQUIRE(strstr(psikern_last_error(), "weights") != NULL);

  psikern_sphere_destroy(sphere);
  psikern_grid_destroy(grid);
  psikern_context_destroy(context);
  return EXIT_SUCCESS;
}
