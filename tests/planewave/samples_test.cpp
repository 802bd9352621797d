// Exchange, the kinetic density, plane waves and boxes against what Quantum ESPRESSO stored.
#include <set>

#include "planewave/scenario.hpp"
#include "psikern/exchange.hpp"
#include "psikern/symmetry.hpp"
#include "qe/data_files.hpp"

namespace test {
namespace {

using io::qe::WavefunctionFile;
using psikern::buffer;

io::qe::Run read_sample(const std::string& name) {
  return io::qe::read_run("tests/data/qe/" + name + ".save");
}

Values all_bands(WavefunctionFile file) {
  Values values(file.bands() * file.plane_waves());
  file.read_bands(0, file.bands(), values.data());
  return values;
}

psikern::view<const int> view_of(const std::vector<io::Miller>& miller) {
  return {reinterpret_cast<const int*>(miller.data()), {miller.size(), 3}};
}

psikern::lattice lattice_of(const io::qe::Run& run) {
  psikern::lattice cell;
  for (int i = 0; i < 9; ++i) cell[i] = run.crystal.cell[i / 3][i % 3];
  return cell;
}

io::Vector wavevector(const io::qe::Run& run, const io::Vector& k, const io::Miller& h) {
  const io::Vector g = io::combine_rows(run.crystal.reciprocal_cell(), {1.0 * h[0], 1.0 * h[1], 1.0 * h[2]});
  return {k[0] + g[0], k[1] + g[1], k[2] + g[2]};
}

struct StoredBands {
  StoredBands(psikern::context& ctx, const psikern::grid& grid, const io::qe::Run& run, Index k)
      : point(run.k_points[k]),
        miller(WavefunctionFile(run, k, 0).read_miller()),
        sphere(grid, view_of(miller)),
        values(all_bands({run, k, 0})),
        psi(ctx, {run.bands, miller.size()}, values),
        occupations(ctx, run.bands, point.occupations) {}

  const io::qe::KPoint& point;
  std::vector<io::Miller> miller;
  psikern::sphere sphere;
  Values values;
  buffer<Wide> psi;
  buffer<double> occupations;
};

// 4 pi / |k - q + G|^2, but zero where that diverges and beyond the density's cutoff.
std::vector<double> coulomb_kernel(const io::qe::Run& run, const io::Vector& k, const io::Vector& q) {
  std::vector<double> kernel;
  for (Index at = 0; at < io::point_count(run.dense_box); ++at) {
    const Triple r = point_of(run.dense_box, at);
    io::Miller h;
    for (int axis = 0; axis < 3; ++axis)
      h[axis] = static_cast<int>(2 * r[axis] > run.dense_box[axis] ? r[axis] - run.dense_box[axis] : r[axis]);
    const io::Vector g = wavevector(run, {}, h);
    const io::Vector p = wavevector(run, {k[0] - q[0], k[1] - q[1], k[2] - q[2]}, h);
    const bool acts = io::dot(p, p) > 1e-8 && io::dot(g, g) / 2 <= run.density_cutoff;
    kernel.push_back(acts ? 4 * M_PI / io::dot(p, p) : 0);
  }
  return kernel;
}

// -1/2 sum |xi><xi|psi>
Values apply_stored_ace(const io::qe::Run& run, Index k, const Values& psi) {
  const Values xi = all_bands({run, k, 0, WavefunctionFile::Set::ace_vectors});
  const std::size_t n = run.k_points[k].plane_waves;
  Values result(psi.size());
  for (std::size_t band = 0; band < psi.size(); band += n) {
    for (std::size_t vector = 0; vector < xi.size(); vector += n) {
      Wide overlap = 0;
      for (std::size_t g = 0; g < n; ++g) overlap += std::conj(xi[vector + g]) * psi[band + g];
      for (std::size_t g = 0; g < n; ++g) result[band + g] -= xi[vector + g] * overlap / 2.0;
    }
  }
  return result;
}

TEST(Samples, ExchangeGivesTheStoredAceOperatorAndTheFockEnergy) {
  const io::qe::Run run = read_sample("si_hybrid");
  psikern::context ctx = make_context();
  const psikern::grid grid(ctx, run.dense_box);
  const double alpha = -0.25 / (static_cast<double>(run.k_point_count()) * run.crystal.volume());
  Wide rydbergs = 0;
  for (Index k = 0; k < run.k_point_count(); ++k) {
    const StoredBands targets(ctx, grid, run, k);
    buffer<Wide> out(ctx, {run.bands, targets.miller.size()});
    for (Index q = 0; q < run.k_point_count(); ++q) {
      const StoredBands sources(ctx, grid, run, q);
      const buffer<double> kernel(ctx, run.dense_box, coulomb_kernel(run, targets.point.k, sources.point.k));
      psikern::apply_exchange(ctx, targets.sphere, targets.psi, sources.sphere, sources.psi,
                              sources.occupations, kernel, out, {alpha, 1.0});
      ctx.synchronize();
    }
    const Values result = out.download(ctx);
    EXPECT_TRUE(close(result, apply_stored_ace(run, k, targets.values), 1e-12));
    for (std::size_t i = 0; i < result.size(); ++i) {
      rydbergs += targets.point.weight * targets.point.occupations[i / targets.miller.size()] *
                  std::conj(targets.values[i]) * result[i];
    }
  }
  EXPECT_LT(std::abs(rydbergs - -0.55619048), 0.5e-8);
}

psikern::symmetry plan_symmetry(psikern::context& ctx, const io::qe::Run& run,
                                const std::vector<io::Miller>& miller) {
  std::vector<int> rotations;
  std::vector<double> translations;
  for (const io::Operation& operation : run.crystal.operations) {
    for (int i = 0; i < 9; ++i) rotations.push_back(static_cast<int>(operation.rotation[i / 3][i % 3]));
    for (const double part : operation.translation) translations.push_back(part);
  }
  const std::size_t count = run.crystal.operations.size();
  return {ctx, psikern::view(lattice_of(run).data(), {3, 3}), psikern::view(rotations.data(), {count, 3, 3}),
          psikern::view(translations.data(), {count, 3}), view_of(miller)};
}

TEST(Samples, TheKineticDensityIsTheStoredOne) {
  const io::qe::Run run = read_sample("c_metagga");
  psikern::context ctx = make_context();
  const psikern::grid grid(ctx, run.dense_box);
  buffer<double> tau(ctx, run.dense_box);
  for (Index k = 0; k < run.k_point_count(); ++k) {
    const StoredBands bands(ctx, grid, run, k);
    std::vector<double> wavevectors;
    for (const io::Miller& h : bands.miller) {
      for (const double part : wavevector(run, bands.point.k, h)) wavevectors.push_back(part);
    }
    std::vector<double> weights = bands.point.occupations;
    for (double& weight : weights) weight *= bands.point.weight / run.crystal.volume();
    const buffer<double> q(ctx, {bands.miller.size(), 3}, wavevectors);
    const buffer<double> w(ctx, run.bands, weights);
    psikern::accumulate_kinetic_density(ctx, bands.sphere, bands.psi, q, w, tau);
    ctx.synchronize();
  }
  const io::qe::StoredDensity stored = io::qe::read_kinetic_density(run);
  buffer<Wide> coefficients(ctx, stored.miller.size());
  psikern::to_sphere(ctx, psikern::sphere(grid, view_of(stored.miller)), tau, coefficients);
  psikern::symmetrize(ctx, plan_symmetry(ctx, run, stored.miller), coefficients);
  EXPECT_TRUE(close(coefficients.download(ctx), stored.coefficients, 1e-12));
}

void check_list(const io::qe::Run& run, Index k) {
  const io::Vector& cartesian = run.k_points[k].k;
  const psikern::plane_waves list = psikern::list_plane_waves(
      lattice_of(run), io::scaled(io::product(run.crystal.cell, cartesian), 1 / io::two_pi), run.band_cutoff,
      {run.gamma_only});
  const std::vector<io::Miller> stored = WavefunctionFile(run, k, 0).read_miller();
  std::multiset<io::Miller> listed;
  std::vector<double> wavevectors;
  double longest = 0;
  for (Index g = 0; g < list.count; ++g) {
    const io::Miller h = {list.miller[3 * g], list.miller[3 * g + 1], list.miller[3 * g + 2]};
    const io::Vector q = wavevector(run, cartesian, h);
    listed.insert(h);
    wavevectors.insert(wavevectors.end(), q.begin(), q.end());
    ASSERT_GE(io::dot(q, q), longest * (1 - 1e-8));
    longest = io::dot(q, q);
  }
  EXPECT_TRUE(listed == std::multiset(stored.begin(), stored.end()));
  EXPECT_TRUE(close(list.wavevectors, wavevectors, 1e-14));
}

TEST(CpuSamples, HaveTheListedPlaneWaves) {
  for (const char* name : {"si_hybrid", "se_screw", "al_triclinic", "water_gamma", "h_left_spinor"}) {
    SCOPED_TRACE(name);
    const io::qe::Run run = read_sample(name);
    for (Index k = 0; k < run.k_point_count(); ++k) check_list(run, k);
  }
}

// These leave the box to pw.x, and have no translations for it to fit.
TEST(CpuSamples, HaveTheGoodBox) {
  for (const char* name : {"si_hybrid", "h2_local", "al_triclinic", "water_gamma", "h_left_spinor"}) {
    const io::qe::Run run = read_sample(name);
    EXPECT_EQ(psikern::good_box(lattice_of(run), run.band_cutoff), run.smooth_box) << name;
    EXPECT_EQ(psikern::good_box(lattice_of(run), run.band_cutoff, run.density_cutoff / run.band_cutoff),
              run.dense_box)
        << name;
  }
}

}  // namespace
}  // namespace test
