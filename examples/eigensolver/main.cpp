// Usage: eigensolver cpu|cuda SAVE_FOLDER POTENTIAL_FILE [PSEUDO_FOLDER]
// From random bands and the potential that pp.x wrote (plot_num = 1), finds the eigenvalues of an
// unpolarised, norm-conserving Quantum ESPRESSO run, and compares them with the run's own. The projectors
// come from the UPF files in PSEUDO_FOLDER or the save folder.
#include <cmath>
#include <cstdio>
#include <random>
#include <string>

#include "atoms/pseudo_atoms.hpp"
#include "lobpcg.hpp"
#include "qe/plot_file.hpp"
#include "qe/run.hpp"

namespace {

struct PlaneWaves {
  std::vector<io::Miller> miller;
  std::vector<double> kinetic;  // |k + G|^2 / 2
};

// Those within the run's cutoff.
PlaneWaves plane_waves_at(const io::qe::Run& run, const io::Vector& k) {
  const io::Box& box = run.dense_box;
  const io::Matrix reciprocal = run.crystal.reciprocal_cell();
  PlaneWaves found;
  for (std::int64_t point = 0; point < io::point_count(box); ++point) {
    const std::int64_t h[] = {point % box[0] - box[0] / 2, point / box[0] % box[1] - box[1] / 2,
                              point / box[0] / box[1] - box[2] / 2};
    io::Vector q = io::combine_rows(reciprocal, {1.0 * h[0], 1.0 * h[1], 1.0 * h[2]});
    for (int axis = 0; axis < 3; ++axis) q[axis] += k[axis];
    const double kinetic = io::dot(q, q) / 2;
    if (kinetic > run.band_cutoff) continue;
    std::copy(h, h + 3, found.miller.emplace_back().begin());
    found.kinetic.push_back(kinetic);
  }
  return found;
}

io::qe::Pseudopotentials read_pseudopotentials(const io::qe::Run& run, const char* folder) {
  io::qe::Pseudopotentials found =
      io::qe::read_pseudopotentials(run, folder != nullptr ? std::optional(folder) : std::nullopt);
  for (const std::string& cause : found.unread)
    std::printf("%s, so it is taken to be local.\n", cause.c_str());
  for (const io::qe::Pseudopotential& pseudo : found.of_species) {
    if (pseudo.has_spin_orbit()) throw std::runtime_error(pseudo.file.string() + " has spin-orbit coupling");
  }
  return found;
}

// Returns the largest difference from the run's eigenvalues.
double solve(psikern::context ctx, const std::string& folder, const std::string& potential_file,
             const char* pseudo_folder) {
  const io::qe::Run run = io::qe::read_run(folder);
  if (run.spins != 1 || run.spinors || run.augmented) {
    throw std::runtime_error("the run must be without spin and augmentation");
  }
  io::PseudoAtoms atoms(ctx, run, read_pseudopotentials(run, pseudo_folder));
  const psikern::buffer<double> d(ctx, atoms.matrix_shape(), atoms.bare_matrices());
  const io::Box& box = run.dense_box;
  psikern::grid_options layout;
  layout.first_axis_fastest = true;
  const psikern::grid grid(ctx, box, layout);
  const psikern::buffer<double> potential(ctx, {box[2], box[1], box[0]},
                                          io::qe::read_local_potential(run, potential_file));

  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  double worst = 0;
  for (const io::qe::KPoint& point : run.k_points) {
    const PlaneWaves basis = plane_waves_at(run, point.k);
    const std::vector<double>& expected = point.energies;
    const std::size_t count = basis.kinetic.size();
    const std::size_t bands = expected.size() + 2;  // spare bands speed up the highest wanted one

    std::vector<Complex> noise(bands * count);
    for (Complex& value : noise) value = {normal(random), normal(random)};
    const psikern::buffer<Complex> start(ctx, {bands, count}, noise);
    const psikern::buffer<double> kinetic(ctx, count, basis.kinetic);
    Hamiltonian hamiltonian = {psikern::sphere(grid, psikern::view(basis.miller[0].data(), {count, 3})),
                               kinetic.view(), psikern::transposed(potential), std::nullopt};
    if (atoms.projector_count() > 0) {
      hamiltonian.nonlocal = {atoms.plan(basis.miller, point.k, false), atoms.forms(basis.miller, point.k),
                              d.view()};
    }

    const std::vector<double> found =
        lobpcg(ctx, hamiltonian, start.view(), static_cast<int>(expected.size()), 1e-6);
    std::printf("%zu plane waves:", count);
    for (std::size_t band = 0; band < found.size(); ++band) {
      std::printf(" %11.8f", found[band]);
      worst = std::max(worst, std::abs(found[band] - expected[band]));
    }
    std::printf("\n");
  }
  return worst;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string device = argc == 4 || argc == 5 ? argv[1] : "";
  if (device != "cpu" && device != "cuda") {
    throw std::runtime_error("usage: eigensolver cpu|cuda SAVE_FOLDER POTENTIAL_FILE [PSEUDO_FOLDER]");
  }
  const double worst =
      solve(device == "cuda" ? psikern::context::cuda() : psikern::context::cpu(), argv[2], argv[3], argv[4]);
  std::printf("The largest difference from Quantum ESPRESSO is %.1e Ha.\n", worst);
  return worst < 1e-6 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
