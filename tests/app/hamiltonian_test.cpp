// The bands of ultrasoft runs solve H psi = e S psi, with H and S made by the library from pp.x's potential
// and the pseudopotentials.
#include <algorithm>
#include <cstdio>

#include "atoms/pseudo_atoms.hpp"
#include "psikern/bands.hpp"
#include "qe/data_files.hpp"
#include "qe/plot_file.hpp"
#include "support/backend.hpp"
#include "support/espresso.hpp"

namespace test {
namespace {

class Hamiltonian {
 public:
  using Complex = std::complex<double>;
  using Complexes = psikern::buffer<Complex>;

  Hamiltonian(const std::string& name, int spin)
      : run_(io::qe::read_run(made_run(name + ".save"))),
        spin_(spin),
        atoms_(ctx_, run_, io::qe::read_pseudopotentials(run_, std::nullopt)),
        grid_(ctx_, run_.dense_box),
        potential_(
            ctx_, {run_.dense_box[2], run_.dense_box[1], run_.dense_box[0]},
            io::qe::read_local_potential(run_, made_run(name + "." + std::to_string(spin + 1) + ".vtot"))),
        d_(in_spin_blocks(screened_matrices())),
        q_(in_spin_blocks(atoms_.overlap_matrices())) {}

  // Over all k-points and bands.
  double largest_residual() {
    double largest = 0;
    for (std::int64_t k = 0; k < run_.k_point_count(); ++k) {
      for (const double norm : residuals(k)) largest = std::max(largest, std::isnan(norm) ? HUGE_VAL : norm);
    }
    return largest;
  }

 private:
  psikern::sphere sphere_of(const std::vector<io::Miller>& miller, bool gamma) const {
    return {grid_, psikern::view(miller[0].data(), {miller.size(), 3}), {gamma}};
  }

  // D = the bare D + the integral of V Q
  std::vector<double> screened_matrices() {
    std::vector<io::Miller> half = io::qe::read_stored_density(run_).miller;
    half.erase(std::remove_if(half.begin(), half.end(), [](const io::Miller& h) { return h < io::Miller{}; }),
               half.end());
    Complexes v(ctx_, half.size());
    psikern::to_sphere(ctx_, sphere_of(half, true), psikern::transposed(potential_), v);
    psikern::buffer<double> d(ctx_, atoms_.matrix_shape(), atoms_.bare_matrices());
    psikern::integrate_augmentation(ctx_, atoms_.augmentation(half, true), v, d, {2 * io::two_pi, 1});
    return d.download(ctx_);
  }

  // J M J, if there is a projector J on the total j. These runs have one atom.
  Complexes in_spin_blocks(const std::vector<double>& matrix) const {
    const std::vector<Complex> j = atoms_.total_j_matrices();
    if (j.empty()) return {ctx_, atoms_.matrix_shape(), {matrix.begin(), matrix.end()}};
    const std::size_t n = atoms_.projector_count();
    std::vector<Complex> blocks(j.size());
    for (std::size_t at = 0; at < blocks.size(); ++at) {
      const std::size_t s = at / (2 * n * n), t = at / (n * n) % 2, row = at / n % n, column = at % n;
      for (std::size_t term = 0; term < 2 * n * n; ++term) {
        const std::size_t u = term / (n * n), a = term / n % n, b = term % n;
        blocks[at] +=
            j[((2 * s + u) * n + row) * n + a] * matrix.at(a * n + b) * j[((2 * u + t) * n + b) * n + column];
      }
    }
    return {ctx_, atoms_.matrix_shape({2, 2}), blocks};
  }

  std::vector<double> residuals(std::int64_t k) {
    const io::qe::KPoint& point = run_.k_points[k];
    io::qe::WavefunctionFile file(run_, k, spin_);
    const std::vector<io::Miller> miller = file.read_miller();
    std::vector<Complex> stored(run_.bands * run_.spinor_components() * miller.size());
    file.read_bands(0, run_.bands, stored.data());
    std::vector<double> energies;
    for (const io::Miller& h : miller) {
      io::Vector q = io::combine_rows(run_.crystal.reciprocal_cell(), {1.0 * h[0], 1.0 * h[1], 1.0 * h[2]});
      for (int axis = 0; axis < 3; ++axis) q[axis] += point.k[axis];
      energies.push_back(io::dot(q, q) / 2);
    }
    const psikern::shape shape = {run_.bands, run_.spinor_components(), miller.size()};
    const Complexes psi(ctx_, shape, stored);
    Complexes h_psi(ctx_, shape), s_psi(ctx_, shape);
    const psikern::buffer<double> kinetic(ctx_, miller.size(), energies);
    const psikern::buffer<double> eigenvalues(ctx_, point.energies.size(), point.energies);
    psikern::buffer<double> norms(ctx_, run_.bands);

    const psikern::atoms plan = atoms_.plan(miller, point.k, false);
    const Complexes forms = atoms_.forms(miller, point.k);
    psikern::apply_potential(ctx_, sphere_of(miller, false), psikern::transposed(potential_), psi, h_psi,
                             {kinetic});
    psikern::apply_nonlocal(ctx_, plan, forms, d_, psi, h_psi, {1, 1});
    psikern::apply_overlap(ctx_, plan, forms, q_, psi, s_psi);
    psikern::band_residual(ctx_, h_psi, s_psi, eigenvalues.view().slice(0, spin_ * run_.bands, run_.bands),
                           h_psi, norms);
    return norms.download(ctx_);
  }

  psikern::context ctx_ = make_context();
  io::qe::Run run_;
  int spin_;
  io::PseudoAtoms atoms_;
  psikern::grid grid_;
  psikern::buffer<double> potential_;
  Complexes d_;
  Complexes q_;
};

void expect_eigenstates(const std::string& name, int spin) {
  const double residual = Hamiltonian(name, spin).largest_residual();
  EXPECT_LT(residual, 2e-6);
  std::printf("%s, spin %d: the largest residual is %.1e Ha\n", name.c_str(), spin + 1, residual);
}

TEST(HamiltonianOfRuns, CollinearNickel) {
  NEEDS_RUN("ni_collinear_us.save");
  expect_eigenstates("ni_collinear_us", 0);
  expect_eigenstates("ni_collinear_us", 1);
}

TEST(HamiltonianOfRuns, PlatinumWithSpinOrbitCoupling) {
  NEEDS_RUN("pt_spinorbit_us.save");
  expect_eigenstates("pt_spinorbit_us", 0);
}

}  // namespace
}  // namespace test
