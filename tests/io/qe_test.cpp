// The ACE vectors, the kinetic density and pp.x's potential, against what QE printed or a formula gives.
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>

#include "qe/data_files.hpp"
#include "qe/plot_file.hpp"
#include "refusal.hpp"
#include "support/records.hpp"

namespace {

using namespace io;
using Coefficients = std::vector<std::complex<double>>;
using Set = qe::WavefunctionFile::Set;

const std::string samples = "tests/data/qe/";

Coefficients all_bands(qe::WavefunctionFile& file) {
  Coefficients values(file.bands() * file.plane_waves());
  file.read_bands(0, file.bands(), values.data());
  return values;
}

// E = -1/2 sum w f |<xi|psi>|^2, in rydberg
TEST(CpuQeFiles, AceVectorsGiveThePrintedFockEnergy) {
  const qe::Run run = qe::read_run(samples + "si_hybrid.save");
  double energy = 0;
  for (std::int64_t k = 0; k < run.k_point_count(); ++k) {
    qe::WavefunctionFile bands(run, k, 0);
    qe::WavefunctionFile ace(run, k, 0, Set::ace_vectors);
    ASSERT_EQ(ace.read_miller(), bands.read_miller());
    const Coefficients psi = all_bands(bands);
    const Coefficients xi = all_bands(ace);
    const std::int64_t n = bands.plane_waves();
    for (std::int64_t b = 0; b < bands.bands(); ++b) {
      for (std::int64_t a = 0; a < ace.bands(); ++a) {
        std::complex<double> overlap = 0;
        for (std::int64_t g = 0; g < n; ++g) overlap += std::conj(xi[a * n + g]) * psi[b * n + g];
        energy -= run.k_points[k].weight * run.k_points[k].occupations[b] * std::norm(overlap) / 2;
      }
    }
  }
  EXPECT_NEAR(energy, -0.55619048, 1e-8);
}

// volume tau(G = 0) = sum w f |k + G|^2 |c|^2
TEST(CpuQeFiles, KineticDensityIntegratesToTwiceTheKineticEnergy) {
  const qe::Run run = qe::read_run(samples + "c_metagga.save");
  double expected = 0;
  for (std::int64_t k = 0; k < run.k_point_count(); ++k) {
    const qe::KPoint& point = run.k_points[k];
    qe::WavefunctionFile file(run, k, 0);
    const std::vector<Miller> miller = file.read_miller();
    const Coefficients psi = all_bands(file);
    for (std::size_t i = 0; i < psi.size(); ++i) {
      const Miller& h = miller[i % miller.size()];
      Vector q = combine_rows(run.crystal.reciprocal_cell(), {1.0 * h[0], 1.0 * h[1], 1.0 * h[2]});
      for (int axis = 0; axis < 3; ++axis) q[axis] += point.k[axis];
      expected += point.weight * point.occupations[i / miller.size()] * dot(q, q) * std::norm(psi[i]);
    }
  }
  const qe::StoredDensity tau = qe::read_kinetic_density(run);
  const auto origin = std::find(tau.miller.begin(), tau.miller.end(), Miller{}) - tau.miller.begin();
  EXPECT_NEAR(tau.coefficients.at(origin).real() * run.crystal.volume(), expected, 1e-13 * expected);
}

TEST(CpuQeFiles, ARunOfAnotherKindHasNeither) {
  const qe::Run run = qe::read_run(samples + "si_dat.save");
  EXPECT_REFUSAL("ace1.dat: no such file, nor ace1.hdf5; only a run with a hybrid functional",
                 qe::WavefunctionFile(run, 0, 0, Set::ace_vectors));
  EXPECT_REFUSAL("ekin-density.dat: no such file, nor ekin-density.hdf5; only a meta-GGA run",
                 qe::read_kinetic_density(run));
}

class CpuPlotFile : public testing::Test {
 protected:
  ~CpuPlotFile() override { std::filesystem::remove(path_); }

  std::vector<double> read(const std::string& text) {
    std::ofstream(path_) << text;
    return qe::read_local_potential(run_, path_);
  }

  std::vector<double> read_edited(const std::string& from, const std::string& to) {
    return read(std::string(sample_).replace(sample_.find(from), from.size(), to));
  }

  qe::Run run_ = qe::read_run(samples + "h2_local.save");
  const std::string sample_ = test::read_file(samples + "h2_local.vtot");
  const std::string path_ = testing::TempDir() + "psikern-plot-" + std::to_string(getpid());
};

TEST_F(CpuPlotFile, GivesHartreeWithTheFirstAxisFastest) {
  const std::vector<double> potential = read(sample_);
  ASSERT_EQ(potential.size(), 15U * 15 * 18);
  EXPECT_EQ(potential[0], -1.586499644 / 2);
  EXPECT_EQ(potential[16], -5.060891842 / 2);
}

TEST_F(CpuPlotFile, TakesPaddingLatticeVectorsAndLongExponents) {
  run_.dense_box = {2, 1, 2};
  const std::vector<double> potential = read(
      "a title\n3 2 5 2 1 2 1 1\n0 5 0 0 0 0 0\n1 0 0\n0 1 0\n0 0 1\n50 4 20 1\n1 H 1.00\n1 0 0 0 1\n"
      "2 4 99 99 99 99 6 8.0-100 99 99 99 99\n");
  ASSERT_EQ(potential.size(), 4U);
  EXPECT_EQ(std::vector(potential.begin(), potential.end() - 1), (std::vector<double>{1, 2, 3}));
  EXPECT_DOUBLE_EQ(potential[3], 4e-100);
}

TEST_F(CpuPlotFile, RefusalsNameTheFileAndTheCause) {
  EXPECT_REFUSAL(path_ + ": No such file", qe::read_local_potential(run_, path_));
  EXPECT_REFUSAL("truncated in the sizes", read(""));
  EXPECT_REFUSAL("truncated in the values", read(sample_.substr(0, sample_.size() - 18)));
  EXPECT_REFUSAL("more values than", read(sample_ + " 1"));
  EXPECT_REFUSAL("\"NaN\" in the values", read_edited("-1.586499644E+00", "NaN"));
  EXPECT_REFUSAL("plot_num = 0", read_edited("20.0000000000     1", "20 0"));
  EXPECT_REFUSAL("smaller than its grid", read_edited("15", "14"));
  EXPECT_REFUSAL("has -15 in the sizes", read_edited("15", "-15"));
  EXPECT_REFUSAL("is on a 15 x 15 x 18 grid, and the run on",
                 qe::read_local_potential(qe::read_run(samples + "si_dat.save"), samples + "h2_local.vtot"));
}

}  // namespace
