// Usage: ace cpu|cuda SAVE_FOLDER
// Builds the adaptively compressed exchange operator (ACE) from the bands of a Quantum ESPRESSO run, and
// compares its vectors with the run's own. The run uses PBE0, norm-conserving pseudopotentials, no spin and
// no symmetry, takes all its k-points as sources, and leaves the divergence at k - q + G = 0 untreated.
#include <complex>
#include <cstdio>
#include <psikern/psikern.hpp>
#include <stdexcept>
#include <string>

#include "qe/data_files.hpp"

using Complex = std::complex<double>;

extern "C" void zpotrf_(const char* triangle, const int* n, Complex* a, const int* lda, int* info,
                        std::size_t);
extern "C" void ztrtri_(const char* triangle, const char* diagonal, const int* n, Complex* a, const int* lda,
                        int* info, std::size_t, std::size_t);

namespace {

using io::qe::WavefunctionFile;
using psikern::buffer;

constexpr double exchange_fraction = 0.25;

struct KPoint {
  psikern::sphere sphere;
  buffer<double> occupations;
  buffer<Complex> psi;
  buffer<Complex> k_psi;  // the exchange operator K times psi
};

buffer<Complex> read_bands(psikern::context& ctx, WavefunctionFile file) {
  std::vector<Complex> values(file.bands() * file.plane_waves());
  file.read_bands(0, file.bands(), values.data());
  return {ctx, {file.bands(), file.plane_waves()}, values};
}

KPoint read_k_point(psikern::context& ctx, const psikern::grid& grid, const io::qe::Run& run,
                    std::int64_t k) {
  const std::vector<io::Miller> miller = WavefunctionFile(run, k, 0).read_miller();
  return {{grid, psikern::view(reinterpret_cast<const int*>(miller.data()), {miller.size(), 3})},
          {ctx, run.bands, run.k_points[k].occupations},
          read_bands(ctx, {run, k, 0}),
          {ctx, {run.bands, miller.size()}}};
}

// 4 pi / |k - q + G|^2 in the slot of each G within the density's cutoff.
std::vector<double> coulomb_kernel(const io::qe::Run& run, const psikern::plane_waves& density,
                                   const io::Vector& k, const io::Vector& q) {
  const io::Box& box = run.dense_box;
  std::vector<double> kernel(io::point_count(box));
  for (std::int64_t g = 0; g < density.count; ++g) {
    std::int64_t slot = 0;
    io::Vector p;
    for (int axis = 0; axis < 3; ++axis) {
      slot = slot * box[axis] + (density.miller[3 * g + axis] + box[axis]) % box[axis];
      p[axis] = k[axis] - q[axis] + density.wavevectors[3 * g + axis];
    }
    if (io::dot(p, p) > 1e-8) kernel[slot] = 2 * io::two_pi / io::dot(p, p);
  }
  return kernel;
}

// Each pair of bands is transformed once, for both of them.
void apply_exchange_to_all(psikern::context& ctx, const io::qe::Run& run, std::vector<KPoint>& points) {
  psikern::lattice cell;
  for (int i = 0; i < 9; ++i) cell[i] = run.crystal.cell[i / 3][i % 3];
  const psikern::plane_waves density = psikern::list_plane_waves(cell, {}, run.density_cutoff);
  const psikern::factors added = {-exchange_fraction / (run.k_point_count() * run.crystal.volume()), 1.0};
  buffer<double> kernel(ctx, run.dense_box);
  for (std::size_t k = 0; k < points.size(); ++k) {
    for (std::size_t q = 0; q <= k; ++q) {
      kernel.upload(ctx, coulomb_kernel(run, density, run.k_points[k].k, run.k_points[q].k).data(),
                    kernel.size());
      KPoint &a = points[k], &b = points[q];
      if (k == q) {
        psikern::apply_symmetric_exchange(ctx, a.sphere, a.psi, a.occupations, kernel, a.k_psi, added);
      } else {
        psikern::apply_mutual_exchange(ctx, a.sphere, a.psi, a.occupations, b.sphere, b.psi, b.occupations,
                                       kernel, a.k_psi, b.k_psi, added);
      }
    }
  }
}

// With -<psi|K|psi> = U^+ U, the vectors xi = K psi U^-1 give K = -sum |xi><xi| on the bands.
buffer<Complex> compress(psikern::context& ctx, const KPoint& point) {
  const int n = static_cast<int>(point.occupations.size());
  buffer<Complex> matrix(ctx, {n, n});  // column by column, as LAPACK has it
  psikern::gemm(ctx, -1, point.k_psi, psikern::conjugated(psikern::transposed(point.psi)), 0, matrix);
  std::vector<Complex> factor = matrix.download(ctx);
  int info = 0;
  zpotrf_("U", &n, factor.data(), &n, &info, 1);
  if (info == 0) ztrtri_("U", "N", &n, factor.data(), &n, &info, 1, 1);
  if (info != 0) throw std::runtime_error("the exchange matrix is not negative definite");
  for (int column = 0; column < n; ++column)
    std::fill_n(&factor[column * n + column] + 1, n - 1 - column, 0.0);
  matrix.upload(ctx, factor.data(), matrix.size());
  buffer<Complex> xi(ctx, {n, point.psi.size() / n});
  psikern::gemm(ctx, 1, matrix, point.k_psi, 0, xi);
  return xi;
}

// Returns the largest relative difference from the run's vectors.
double build_ace(psikern::context ctx, const std::string& folder) {
  const io::qe::Run run = io::qe::read_run(folder);
  if (run.spins != 1 || run.spinors || run.gamma_only || run.augmented)
    throw std::runtime_error("the run must be without spin, augmentation and the gamma-point trick");
  const psikern::grid grid(ctx, run.dense_box);
  std::vector<KPoint> points;
  for (std::int64_t k = 0; k < run.k_point_count(); ++k) points.push_back(read_k_point(ctx, grid, run, k));
  apply_exchange_to_all(ctx, run, points);

  double energy = 0, worst = 0;
  for (std::int64_t k = 0; k < run.k_point_count(); ++k) {
    for (std::int64_t band = 0; band < run.bands; ++band) {
      const Complex expectation =
          psikern::dotc(ctx, points[k].psi.view().select(0, band), points[k].k_psi.view().select(0, band));
      energy += run.k_points[k].weight * run.k_points[k].occupations[band] * expectation.real() / 2;
    }
    // The stored vectors give the operator in Rydberg.
    buffer<Complex> stored = read_bands(ctx, {run, k, 0, WavefunctionFile::Set::ace_vectors});
    const double size = psikern::norm(ctx, stored);
    const buffer<Complex> xi = compress(ctx, points[k]);
    psikern::axpy(ctx, -std::sqrt(2.0), xi, stored);
    const double difference = psikern::norm(ctx, stored) / size;
    if (!(difference <= worst)) worst = difference;
  }
  std::printf("The Fock energy is %.8f Ry.\n", 2 * energy);
  return worst;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string device = argc == 3 ? argv[1] : "";
  if (device != "cpu" && device != "cuda") throw std::runtime_error("usage: ace cpu|cuda SAVE_FOLDER");
  const double worst =
      build_ace(device == "cuda" ? psikern::context::cuda() : psikern::context::cpu(), argv[2]);
  std::printf("The ACE vectors differ from Quantum ESPRESSO's by %.1e of their norm.\n", worst);
  return worst < 1e-12 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
