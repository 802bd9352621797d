/* Each rank holds one plane wave of the band 1 + exp(ix) + exp(2ix) + ..., and together they make its
 * density. */
#include <psikern/mpi.h>
#include <stdio.h>

enum { extent = 64 };

/* A collective call fails on all ranks or on none, but the others may fail on one alone. */
static void check(psikern_status status) {
  if (status == PSIKERN_SUCCESS) return;
  fprintf(stderr, "%s\n", psikern_last_error());
  MPI_Abort(MPI_COMM_WORLD, 1);
}

int main(int argc, char** argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  const int32_t indices[3] = {rank, 0, 0};
  const double coefficient[2] = {1, 0}, weight = 2;
  double density[extent] = {0};
  const int64_t box[3] = {extent, 1, 1};
  const psikern_array miller = psikern_make_array(indices, PSIKERN_INT32, 2, (int64_t[]){1, 3}, NULL);
  const psikern_array psi = psikern_make_array(coefficient, PSIKERN_COMPLEX128, 2, (int64_t[]){1, 1}, NULL);
  const psikern_array weights = psikern_make_array(&weight, PSIKERN_FLOAT64, 1, (int64_t[]){1}, NULL);
  const psikern_array rho = psikern_make_array(density, PSIKERN_FLOAT64, 3, box, NULL);

  psikern_context* local;
  psikern_grid* grid;
  psikern_mpi_context* all;
  psikern_mpi_sphere* sphere;
  check(psikern_context_create_cpu(1, NULL, &local));
  check(psikern_grid_create(local, box, NULL, &grid));
  check(psikern_mpi_context_create(local, MPI_COMM_WORLD, NULL, &all));
  check(psikern_mpi_sphere_create(all, grid, &miller, NULL, &sphere));
  check(psikern_mpi_accumulate_density(all, sphere, &psi, &weights, &rho));
  check(psikern_mpi_sum(all, &rho));

  const double error = density[0] - weight * ranks * ranks;
  if (rank == 0) printf("The density at the origin is %g.\n", density[0]);
  psikern_mpi_sphere_destroy(sphere);
  psikern_mpi_context_destroy(all);
  psikern_grid_destroy(grid);
  psikern_context_destroy(local);
  MPI_Finalize();
  return !(error * error < 1e-20);
}
