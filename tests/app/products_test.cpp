// What the command gives besides the band sum: stored and kinetic densities, finer grids, averages, orbitals.
#include <algorithm>
#include <complex>

#include "command_line.hpp"

namespace test {
namespace {

Field joined_fields(const std::vector<Field>& fields) {
  Field all;
  for (const Field& field : fields) all.insert(all.end(), field.begin(), field.end());
  return all;
}

TEST(Products, TheStoredDensityHasItsComponentsAndChannels) {
  const Sample sample("fe_collinear");
  std::filesystem::remove(sample / "wfcup1.dat");
  std::vector<Field> stored = stored_density(sample.stored_file(), {20, 20, 20});
  EXPECT_LE(relative_error(computed(sample, "--stored"), joined_fields(stored)), 1e-13);
  EXPECT_LE(relative_error(computed(sample, "--stored --component mz"), stored[1]), 1e-13);
  for (std::size_t i = 0; i < stored[0].size(); ++i) stored[0][i] = (stored[0][i] - stored[1][i]) / 2;
  EXPECT_LE(relative_error(computed(sample, "--stored --spin down"), stored[0]), 1e-13);
  EXPECT_TRUE(ended(sample.density(split("--stored --bands 1")), 2, {"excludes --bands"}));
  const Outcome paw = Sample("c_paw").density({"--stored"});
  EXPECT_TRUE(ended(paw, 0, {"stored density", "8.0000000000"}));
  EXPECT_EQ(paw.output.find("warning"), std::string::npos) << paw.output;
}

TEST(Products, TheKineticDensityIsThatOfAMetaGga) {
  const Sample sample("c_metagga");
  const Field stored = stored_density(sample / "ekin-density.hdf5", {20, 20, 20}).at(0);
  EXPECT_LE(relative_error(computed(sample, "--kinetic --check"), stored), 1e-12);
  EXPECT_LE(relative_error(computed(sample, "--kinetic --precision single --block-bands 3"), stored), 1e-6);
  EXPECT_TRUE(ended(Sample("si_dat").density(split("--kinetic --check")), 1, {"only a meta-GGA run"}));
  EXPECT_TRUE(ended(Sample("c_paw").density({"--kinetic"}), 0, {"smooth bands alone", "kinetic energy"}));
}

TEST(Products, AFinerGridHoldsTheSameSeries) {
  const Sample sample("h2_local");
  const Field expected = stored_density(sample.stored_file(), {30, 30, 36}).at(0);
  EXPECT_LE(relative_error(computed(sample, "--refine 2"), expected), 1e-12);
}

TEST(CpuProducts, APlanarAverageIsTheMeanOfEachPlane) {
  const Sample sample("water_gamma");
  const Field values = computed(sample, "--stored");
  Field expected(2 * 40);
  for (int i = 0; i < 40; ++i) expected[2 * i] = 10.8 * i / 40;
  for (int i = 0; i < 32 * 40 * 36; ++i) expected[2 * (i / 36 % 40) + 1] += values[i] / (32 * 36);
  const Outcome printed = sample.density(split("--stored --planar-average 2"));
  EXPECT_TRUE(ended(sample.density(split("--stored --planar-average 2", {"-o", sample / "mean.DAT"})), 0));
  for (const std::string& table : {printed.output, read_file(sample / "mean.DAT")}) {
    const Field rows = numbers_after(" n\n", table);
    ASSERT_EQ(rows.size(), expected.size());
    for (std::size_t i = 0; i < rows.size(); ++i) EXPECT_NEAR(rows[i], expected[i], 1e-9 * expected[i]);
  }
  // The planes of this cell are a / sqrt(3) apart.
  EXPECT_TRUE(json_has(
      split("density tests/data/qe/si_dat.save --planar-average 1 --json"),
      R"(.run.volume as $volume | .planar_average | (.distances_bohr[1] * 16 - 10.2 / (3 | sqrt) | fabs) < 1e-9
                          and ((.values[0] | add) / 16 * $volume - 8 | fabs) < 1e-9)"));
}

TEST(CpuProducts, NamesStandForTheBandsOfEachSpin) {
  const Sample water("water_gamma");
  EXPECT_EQ(computed(water, "--bands homo-2..LUMO"), computed(water, "--bands 2-5 --no-occupations"));
  EXPECT_EQ(computed(water, "--bands 1,lumo+1"), computed(water, "--bands 1,6 --no-occupations"));
  EXPECT_EQ(computed(water, "--empty"), computed(water, "--bands 5.. --no-occupations"));
  EXPECT_EQ(computed(water, "--occupied --no-occupations"), computed(water, ""));
  const Sample triplet("si2_gamma_spin");
  EXPECT_EQ(computed(triplet, "--bands homo --spin up"), computed(triplet, "--bands 5 --spin up"));
  EXPECT_EQ(computed(triplet, "--bands homo --spin down"), computed(triplet, "--bands 3 --spin down"));
  EXPECT_TRUE(
      ended(Sample("h_atom").density(split("--bands homo")), 0, {"some k-points or spins", "1.0000000000"}));

  const Sample crystal("si_dat");
  EXPECT_TRUE(ended(crystal.density(split("--bands homo")), 0, {"band 4 is degenerate with band 3"}));
  const char* const cases[][2] = {
      {"--bands lumo", "no band lumo"},        {"--empty", "no empty bands"},
      {"--bands homo-lumo", "homo-2..lumo+1"}, {"--bands homo..homo-1", "runs backwards"},
      {"--kpoints homo", "give numbers"},      {"--absolute-window 50 60", "nearest"}};
  for (const auto& [options, message] : cases)
    EXPECT_TRUE(ended(crystal.density(split(options)), 2, {message}));
}

TEST(CpuProducts, InfoDescribesARun) {
  const std::string water = "info tests/data/qe/water_gamma.save";
  EXPECT_TRUE(
      ended(run_program("psikern", split(water)), 0,
            {"scf, QE 6.7", "gamma-only", "O is O, from O.blyp-mt.UPF", "1.0000  homo\n     5", "gap  "}));
  EXPECT_TRUE(json_has(split(water + " --json"), R"(.k_points[0] as $k | $k.eigenvalues_ev[0] as $e
    | $k.homo == [4] and $k.occupations == [[1, 1, 1, 1, 0, 0]] and .has_wavefunctions and .warnings == []
      and .band_edges.highest_occupied_ev == $e[3] and (.band_edges.gap_ev - $e[4] + $e[3] | fabs) < 1e-9
      and .cell_bohr[1] == [0, 10.8, 0] and [.atoms[].atomic_number] == [8, 1, 1])"));
  EXPECT_TRUE(ended(run_program("psikern", split("info tests/data/qe/si_nonlocal.save")), 0,
                    {"wfc1.dat: no such file", "wavefunctions: no"}));
}

const std::string unweighted = " --no-occupations --no-k-weights --no-symmetrize";

TEST(Orbitals, SquareToTheDensityOfTheirState) {
  const char* const cases[][4] = {
      {"water_gamma", "--bands 5", "psi_k1_b5.npy", ""},
      {"al_triclinic", "--bands 2 --kpoints 7 --refine 2", "psi_k7_b2.npy", ""},
      {"fe_collinear", "--bands 4 --kpoints 3 --spin down", "psi_k3_down_b4.npy", ""},
      {"fe_spinorbit", "--bands 11 --kpoints 2", "psi_k2_b11.npy", " --component n"}};
  for (const auto& [name, options, file, component] : cases) {
    const Sample sample(name);
    const Field density = computed(sample, options + unweighted + component);
    ASSERT_TRUE(ended(sample.orbitals("psi.npy", split(options)), 0));
    const Field parts = npy_values(sample / file);
    Field squares(density.size());
    for (std::size_t i = 0; i < parts.size(); ++i) squares[i % squares.size()] += parts[i] * parts[i];
    EXPECT_LE(relative_error(squares, density), 1e-12) << name;
  }
}

// Record 1 of the file has k, record 3 the reciprocal lattice, and record 4 the Miller indices.
TEST(Orbitals, AreTheBlochSumWithThePhaseOfTheRule) {
  const Sample sample("si_dat");
  ASSERT_TRUE(ended(sample.orbitals("psi.npy", split("--bands 2 --kpoints 6")), 0));
  const std::string file = read_file(sample / "wfc6.dat");
  const Field k = elements<double>(file.substr(8, 24));
  const std::size_t waves = elements<std::int32_t>(file.substr(60, 4)).at(0);
  const auto miller = elements<std::int32_t>(file.substr(160, 12 * waves));
  const auto c = elements<std::complex<double>>(file.substr(168 + 12 * waves + 8 + 16 * waves, 16 * waves));
  const double turn = 2 * std::acos(-1);
  const Field phase_along = {5.1 * (k[2] - k[0]), 5.1 * (k[1] + k[2]), 5.1 * (k[1] - k[0])};
  // psi at a point of the 16^3 grid, which need not lie in the cell.
  const auto psi = [&](int i1, int i2, int i3) {
    std::complex<double> sum = 0;
    for (std::size_t g = 0; g < waves; ++g) {
      sum +=
          c[g] *
          std::polar(1.0, turn * (miller[3 * g] * i1 + miller[3 * g + 1] * i2 + miller[3 * g + 2] * i3) / 16);
    }
    return sum * std::polar(1 / std::sqrt(std::pow(10.2, 3) / 4),
                            (phase_along[0] * i1 + phase_along[1] * i2 + phase_along[2] * i3) / 16);
  };
  std::vector<std::complex<double>> values;
  double largest = 0;
  for (int i = 0; i < 4096; ++i)
    largest = std::max(largest, std::abs(values.emplace_back(psi(i / 256, i / 16 % 16, i % 16))));
  const auto peak = *std::find_if(values.begin(), values.end(),
                                  [&](auto value) { return std::abs(value) > 0.999 * largest; });
  const std::complex<double> phase = std::abs(peak) / peak;
  Field expected(2 * 4096);
  for (int i = 0; i < 4096; ++i) {
    expected[i] = (phase * values[i]).real();
    expected[4096 + i] = (phase * values[i]).imag();
  }
  EXPECT_LE(relative_error(npy_values(sample / "psi_k6_b2.npy"), expected), 1e-12);

  // The last point of an XSF grid lies in the next cell along each axis.
  ASSERT_TRUE(ended(sample.orbitals("psi.XSF", split("--bands 2 --kpoints 6 --part imag")), 0));
  const Field grid = numbers_after("\nBEGIN_DATAGRID_3D_density\n", read_file(sample / "psi_k6_b2.XSF"));
  EXPECT_NEAR(grid.at(15 + (3 * 17 + 2) * 17 + 16), (phase * psi(16, 2, 3)).imag(), 1e-7);
  EXPECT_NEAR(grid.back(), (phase * psi(16, 16, 16)).imag(), 1e-7);
}

TEST(CpuOrbitals, SayWhatAFileLeavesOut) {
  const Sample water("water_gamma");
  const auto files = water.file_count();
  const Outcome real = water.orbitals("psi.cub", split("--bands homo..lumo"));
  EXPECT_TRUE(ended(real, 0, {"psi_k1_b4.cub", "psi_k1_b5.cub"}));
  EXPECT_EQ(real.output.find("warning"), std::string::npos) << real.output;
  EXPECT_EQ(water.file_count(), files + 2);
  EXPECT_TRUE(ended(Sample("si_dat").orbitals("psi.cube", split("--bands 2 --kpoints 6")), 0,
                    {"not every orbital is real"}));
  EXPECT_TRUE(ended(Sample("c_paw").orbitals("psi.npy", split("--bands 1")), 0, {"smooth orbitals"}));
}

TEST(CpuOrbitals, AreRefusedBeforeTheFirstFile) {
  const Sample sample("water_gamma");
  const auto files = sample.file_count();
  spoil_last_band(sample, "wfc1.dat");
  EXPECT_TRUE(ended(sample.orbitals("psi.cube", split("--bands 1-")), 1, {"band 6"}));
  EXPECT_TRUE(ended(sample.orbitals("psi.cube", {}), 2, {"choose the states"}));
  EXPECT_EQ(sample.file_count(), files);
}

}  // namespace
}  // namespace test
