// Usage: mpirun -n RANKS mpi-density
// A host code with two independent calculations, like the images of a reaction path. Each has a communicator
// of its own, shares out its k-points and bands, and sums its density. psikern itself never calls MPI.
// The bands are made up so that the density is known exactly, and the program fails if it comes out wrong.
#include <mpi.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdio>
#include <psikern/buffer.hpp>
#include <psikern/planewave.hpp>
#include <vector>

namespace {

constexpr int images = 2;
constexpr int k_points = 3;
constexpr int bands = 5;
constexpr int extent = 24;  // of the cubic grid
constexpr double two_pi = 6.283185307179586;

int rank_in(MPI_Comm communicator) {
  int rank = 0;
  MPI_Comm_rank(communicator, &rank);
  return rank;
}

int size_of(MPI_Comm communicator) {
  int size = 0;
  MPI_Comm_size(communicator, &size);
  return size;
}

// The ranks of a machine take its GPUs in turn. `all` must hold every rank, whatever its image.
psikern::context open_context(MPI_Comm all, int threads) {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(all, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  const int local_rank = rank_in(node);
  MPI_Comm_free(&node);
  std::int32_t gpus = 0;
  if (psikern_cuda_device_count(&gpus) != PSIKERN_SUCCESS) return psikern::context::cpu(threads);
  return psikern::context::cuda(local_rank % gpus);
}

double weight(int k, int band) { return 1.0 / (1 + k + 2 * band); }

// Band b of k-point k is (1 + exp(i (G.r + image))) / sqrt(2), with the Miller indices (b + 1, k, 1).
// A host code has its coefficients on the device already, and passes a psikern::view of them.
void add_bands(psikern::context& ctx, const psikern::grid& grid, int image, int k, int first, int count,
               psikern::buffer<double>& rho) {
  std::vector<int> miller = {0, 0, 0};
  for (int band = 0; band < bands; ++band) miller.insert(miller.end(), {band + 1, k, 1});
  const int plane_waves = bands + 1;
  std::vector<std::complex<double>> psi;
  std::vector<double> weights;
  for (int band = first; band < first + count; ++band) {
    std::vector<std::complex<double>> row(plane_waves);
    row[0] = std::sqrt(0.5);
    row[band + 1] = std::polar(std::sqrt(0.5), 1.0 * image);
    psi.insert(psi.end(), row.begin(), row.end());
    weights.push_back(weight(k, band));
  }
  const psikern::sphere sphere(grid, psikern::view(miller.data(), {plane_waves, 3}));
  psikern::accumulate_density(ctx, sphere, psikern::buffer(ctx, {count, plane_waves}, psi),
                              psikern::buffer(ctx, {count}, weights), rho);
}

// Each rank takes a stretch of the (k-point, band) pairs, so there may be more ranks than k-points.
std::vector<double> density(psikern::context& ctx, MPI_Comm communicator, int image) {
  const psikern::grid grid(ctx, {extent, extent, extent});
  psikern::buffer<double> rho(ctx, {extent, extent, extent});
  const int begin = k_points * bands * rank_in(communicator) / size_of(communicator);
  const int end = k_points * bands * (rank_in(communicator) + 1) / size_of(communicator);
  for (int k = 0; k < k_points; ++k) {
    const int first = std::max(begin - k * bands, 0);
    const int count = std::min(end - k * bands, bands) - first;
    if (count > 0) add_bands(ctx, grid, image, k, first, count, rho);
  }
  // A CUDA-aware MPI could take rho.data() itself, after ctx.synchronize().
  std::vector<double> values = rho.download(ctx);
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_DOUBLE, MPI_SUM,
                communicator);
  return values;
}

// The relative distance from the sum of w (1 + cos(G.r + image)).
double error_of(const std::vector<double>& rho, int image) {
  double difference = 0;
  double norm = 0;
  for (int point = 0; point < extent * extent * extent; ++point) {
    const int i1 = point / (extent * extent), i2 = point / extent % extent, i3 = point % extent;
    double exact = 0;
    for (int k = 0; k < k_points; ++k) {
      for (int band = 0; band < bands; ++band) {
        exact += weight(k, band) * (1 + std::cos(two_pi * ((band + 1) * i1 + k * i2 + i3) / extent + image));
      }
    }
    difference += std::pow(rho[point] - exact, 2);
    norm += exact * exact;
  }
  return std::sqrt(difference / norm);
}

}  // namespace

int main(int argc, char** argv) {
  // psikern uses threads, but only this one calls MPI. If MPI grants less than that, there may be no others.
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  const int threads = provided >= MPI_THREAD_FUNNELED ? 0 : 1;  // 0 is OpenMP's default
  const int rank = rank_in(MPI_COMM_WORLD);
  const int groups = std::min(images, size_of(MPI_COMM_WORLD));
  MPI_Comm group = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank % groups, rank, &group);

  try {
    psikern::context ctx = open_context(MPI_COMM_WORLD, threads);
    for (int image = rank % groups; image < images; image += groups) {
      const double error = error_of(density(ctx, group, image), image);
      if (!(error < 1e-13)) throw std::runtime_error("the density is wrong");
      if (rank_in(group) == 0) {
        std::printf("image %d, ranks: %d, device: %s, error: %.1e\n", image, size_of(group),
                    ctx.is_cuda() ? "cuda" : "cpu", error);
      }
    }
  } catch (const std::exception& error) {
    // The other ranks would wait for this one for ever.
    std::fprintf(stderr, "rank %d: %s\n", rank, error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Comm_free(&group);
  MPI_Finalize();
}
