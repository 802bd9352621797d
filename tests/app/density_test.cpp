// The densities that the command writes, against Quantum ESPRESSO's.
#include <sys/resource.h>

#include <sstream>

#include "hdf5_editor.hpp"
#include "reference.hpp"
#include "sample.hpp"
#include "support/values.hpp"

namespace test {
namespace {

constexpr double tolerance = 1e-12;
constexpr Grid silicon_grid = {16, 16, 16};
constexpr Grid iron_grid = {20, 20, 20};

// Without QE's density, which the command must not need.
std::vector<Field> rebuilt(const Sample& sample, int components, const Grid& grid,
                           std::vector<std::string> options = {}) {
  std::filesystem::remove(sample.stored_file());
  options.insert(options.end(), {"-o", sample / "rho.npy"});
  EXPECT_TRUE(ended(sample.density(options), 0));
  return read_npy(sample / "rho.npy", components, grid);
}

// All of the magnetisation as one field, since one of its components may vanish.
Field magnetization(const std::vector<Field>& density) {
  Field joined;
  for (std::size_t i = 1; i < density.size(); ++i)
    joined.insert(joined.end(), density[i].begin(), density[i].end());
  return joined;
}

void expect_stored_density(const Sample& sample, const Grid& grid, double electrons, int components = 1) {
  const Outcome checked = sample.density({"--check"});
  const std::string back_end = on_cuda() ? "CUDA" : psikern_isa_name(make_context().info().isa);
  const std::string label = "\nelectrons";
  ASSERT_TRUE(ended(checked, 0, {back_end, label, "error", "time"}));
  EXPECT_NEAR(std::stod(checked.output.substr(checked.output.find(label) + label.size())), electrons, 1e-9);
  EXPECT_EQ(checked.output.find("warning"), std::string::npos) << checked.output;

  const std::vector<Field> expected = stored_density(sample.stored_file(), grid);
  ASSERT_EQ(expected.size(), components);
  const std::vector<Field> actual = rebuilt(sample, components, grid);
  EXPECT_LE(relative_error(actual[0], expected[0]), tolerance);
  if (components > 1) {
    EXPECT_LE(relative_error(magnetization(actual), magnetization(expected)), tolerance);
  }
}

TEST(Density, Silicon) { expect_stored_density(Sample("si_dat"), silicon_grid, 8); }

TEST(Density, HydrogenOnAnOddGrid) { expect_stored_density(Sample("h2_local"), {15, 15, 18}, 2); }

TEST(Density, IronWithTwoSpinsAndSmearing) { expect_stored_density(Sample("fe_collinear"), iron_grid, 8, 2); }

TEST(Density, SiliconInHdf5) { expect_stored_density(Sample("si_hdf5"), silicon_grid, 8); }

// The two runs have the same sizes, so one folder can take the other's bands.
TEST(Density, TheSameBandsInEitherFormatGiveTheSameResult) {
  const Sample dat("si_dat");
  const Sample hdf5("si_hdf5");
  for (int k = 1; k <= 8; ++k) {
    const std::string name = "wfc" + std::to_string(k);
    const std::vector<std::string> parts = records(dat / (name + ".dat"));
    const std::vector<std::int32_t> miller = elements<std::int32_t>(parts.at(3));
    Hdf5Editor file(hdf5 / (name + ".hdf5"));
    ASSERT_EQ(file.read("MillerIndices").size(), miller.size());
    file.write("MillerIndices", {miller.begin(), miller.end()});
    file.write("evc", elements<double>(parts.at(4) + parts.at(5) + parts.at(6) + parts.at(7)));
  }
  EXPECT_LE(relative_error(rebuilt(hdf5, 1, silicon_grid)[0], rebuilt(dat, 1, silicon_grid)[0]), 1e-14);
}

// The first k-point of a run, given all the weight. Its sphere is whole, unlike that of a gamma-only run.
TEST(Density, ASingleKPoint) {
  const Sample sample("si_dat");
  sample.edit_xml("<nks>8", "<nks>1");
  sample.edit_xml(R"(weight="3.125000000000e-2")", R"(weight="2")");
  std::string xml = read_file(sample / xml_name);
  const std::size_t first_end = xml.find("</ks_energies>");
  write_file(sample / xml_name, xml.erase(first_end, xml.rfind("</ks_energies>") - first_end));
  EXPECT_TRUE(ended(sample.density(), 0, {"8.0000000000"}));
}

TEST(Density, ScrewAxisWithoutInversion) { expect_stored_density(Sample("se_screw"), {24, 24, 24}, 18); }

TEST(Density, TranslationsOffTheGrid) { expect_stored_density(Sample("si_off_grid"), {15, 15, 15}, 8); }

TEST(Density, LeftHandedTriclinicCellWithTetrahedraAndASmoothGrid) {
  expect_stored_density(Sample("al_triclinic"), {9, 9, 12}, 3);
}

// Symmetrising it, which QE does not, would be wrong by 1e-8.
TEST(Density, GammaOnly) { expect_stored_density(Sample("water_gamma"), {32, 40, 36}, 8); }

TEST(Density, GammaOnlyWithAFixedMagnetization) {
  expect_stored_density(Sample("si2_gamma_spin"), {12, 15, 15}, 8, 2);
}

TEST(Density, GammaOnlyInHdf5WithAnEmptyChannel) {
  expect_stored_density(Sample("h_atom"), {15, 15, 15}, 1, 2);
}

TEST(Density, OperationsThatSwapTheSpins) {
  expect_stored_density(Sample("fe_afm_spinflip"), {18, 18, 30}, 16, 2);
}

TEST(Density, SpinorsOnAKagomeLattice) {
  expect_stored_density(Sample("fe_kagome_spinor"), {30, 30, 15}, 24, 4);
}

TEST(Density, SpinorsWithSpinOrbitCoupling) {
  expect_stored_density(Sample("fe_spinorbit"), {24, 24, 24}, 16, 4);
}

// Its headers give two counts of plane waves, ngw = 97 and igwx = 77, and a band holds twice the second.
TEST(Density, SpinorsInALeftHandedCell) {
  expect_stored_density(Sample("h_left_spinor"), {15, 15, 15}, 1, 4);
}

TEST(Density, SpinorsWithoutMagnetization) { expect_stored_density(Sample("alas_spinor"), {12, 12, 12}, 8); }

void expect_spin_channels(const std::string& name, const Grid& grid) {
  const Sample sample(name);
  const std::vector<Field> stored = stored_density(sample.stored_file(), grid);
  for (const double sign : {1, -1}) {
    Field expected = stored.front();
    for (std::size_t i = 0; i < expected.size(); ++i)
      expected[i] = (expected[i] + sign * stored.back()[i]) / 2;
    EXPECT_LE(relative_error(rebuilt(sample, 1, grid, {"--spin", sign > 0 ? "up" : "down"})[0], expected),
              tolerance);
  }
}

// The stored up bands alone, however symmetrised, do not give the up density.
TEST(Density, OneChannelWhereOperationsSwapTheSpins) {
  expect_spin_channels("fe_afm_spinflip", {18, 18, 30});
}

// In place of QE's stray 0.011 Ha, the down channel takes the level of the up one, 3.7 eV below its 1s band.
TEST(CpuDensity, AnEmptyChannelSharesTheFermiLevel) {
  EXPECT_TRUE(
      ended(Sample("h_atom").density({"--spin", "down", "--no-occupations", "--energy-window", "3", "4"}), 0,
            {"1.0000000000"}));
}

TEST(Density, DenseGridLargerThanTheSmoothOne) {
  const Sample sample("si_dat");
  sample.edit_xml(R"(<fft_grid nr1="16" nr2="16" nr3="16")", R"(<fft_grid nr1="24" nr2="25" nr3="27")");
  sample.edit_xml("<ecutrho>2.4", "<ecutrho>4.8");
  expect_stored_density(sample, {24, 25, 27}, 8);
}

// Four components, each with more planes and lines than are transformed at once.
TEST(Density, SpinorsOnALargerDenseGrid) {
  const Sample sample("fe_kagome_spinor");
  sample.edit_xml(R"(<fft_grid nr1="30" nr2="30" nr3="15")", R"(<fft_grid nr1="34" nr2="31" nr3="21")");
  expect_stored_density(sample, {34, 31, 21}, 24, 4);
}

// The cutoff gives more plane waves than one symmetry plan takes.
TEST(Density, ManyPlaneWavesAreSymmetrizedInParts) {
  const Sample sample("si_dat");
  sample.edit_xml(R"("16" nr2="16" nr3="16")", R"("45" nr2="48" nr3="50")");
  sample.edit_xml("<ecutrho>2.4", "<ecutrho>30");
  expect_stored_density(sample, {45, 48, 50}, 8);
}

// The cutoff makes the plane waves fill the box. The peak is that of any program that this one has run.
TEST(CpuDensityLarge, SymmetrizingNeedsLittleMoreMemoryThanTheOutput) {
  const Sample sample("si_dat");
  sample.edit_xml(R"("16" nr2="16" nr3="16")", R"("256" nr2="256" nr3="256")");
  sample.edit_xml("<ecutrho>2.4", "<ecutrho>900");
  EXPECT_TRUE(ended(sample.density({"--kpoints", "2", "--bands", "1", "--threads", "2"}), 0, {"256 x 256"}));
  rusage usage = {};
  getrusage(RUSAGE_CHILDREN, &usage);
  constexpr long output_kibibytes = 256 * 256 * 256 * 8 / 1024;
  EXPECT_GT(usage.ru_maxrss, output_kibibytes);
  EXPECT_LT(usage.ru_maxrss, output_kibibytes * 3 / 2);
}

// With ecutrho = 3 ecutwfc, QE drops the outer plane waves, though there is nothing to symmetrise.
TEST(Density, LowDensityCutoff) { expect_stored_density(Sample("si_low_cutoff"), {12, 12, 12}, 8); }

// In a cell that has shrunk, the plane waves reach beyond the cutoff.
TEST(Density, VariableCellKeepsEveryPlaneWave) {
  const Sample sample("si_dat");
  sample.edit_xml("<ecutrho>2.4", "<ecutrho>2.0");
  sample.edit_xml("scf</calculation>", "vc-relax</calculation>", "<input>");
  expect_stored_density(sample, silicon_grid, 8);
}

// The last 24 of iron's operations are the first 24 times inversion, so the marked ones still form a group.
// Inversion then takes mz to its negative, and the average must vanish.
TEST(Density, TimeReversalSwapsTheSpins) {
  const Sample sample("fe_collinear");
  const Field charge = stored_density(sample / "charge-density.dat", iron_grid).at(0);
  sample.edit_xml(R"(<info name="inv)", R"(<info time_reversal="true" name="inv)");
  const std::vector<Field> actual = rebuilt(sample, 2, iron_grid);
  EXPECT_LE(relative_error(actual[0], charge), tolerance);
  for (const double mz : actual[1]) ASSERT_LE(std::abs(mz), tolerance);
}

TEST(CpuDensity, UltrasoftAndPawAreFlaggedAndNotRenormalised) {
  for (const std::string kind : {"<uspp>", "<paw>"}) {
    const Sample sample("si_dat");
    const Field band_sum = stored_density(sample / "charge-density.dat", silicon_grid).at(0);
    sample.edit_xml(kind + "false", kind + "true");
    sample.edit_xml("<nelec>8", "<nelec>9");
    EXPECT_TRUE(ended(sample.density(), 0, {"warning", "augmentation charge"}));
    EXPECT_TRUE(ended(sample.density({"--check"}), 3, {"check failed", "holds the augmentation charge"}));
    EXPECT_LE(relative_error(rebuilt(sample, 1, silicon_grid)[0], band_sum), tolerance);
  }
}

// The counts are those of a separate sum in NumPy.
TEST(Density, RealAugmentedRunsGiveTheBandSum) {
  EXPECT_TRUE(
      ended(Sample("c_ultrasoft").density({"--check"}), 3, {"7.96144", "6.2e-02", "augmentation charge"}));
  EXPECT_TRUE(ended(Sample("c_paw").density({"--check"}), 3, {"8.3167692062", "augmentation charge"}));
}

TEST(CpuDensity, CheckSaysWhyARunCannotPass) {
  EXPECT_TRUE(ended(Sample("si_nscf").density({"--check"}), 3, {"8.0000000000", "calculation = 'nscf'"}));
  EXPECT_TRUE(ended(Sample("alas_stopped").density({"--check"}), 3, {"8.0000000000", "stopped early"}));
  EXPECT_TRUE(ended(Sample("mg_six_digits").density({"--check"}), 3, {"e-07, and", "a group only to 2e-06"}));
}

// As h5repack or h5py may leave them. The last chunks overhang, and the writer's lock is still held.
TEST(CpuDensity, Hdf5WrittenAgainGivesTheSameResult) {
  const Sample sample("si_hdf5");
  Hdf5Editor file(sample / "wfc2.hdf5");
  file.remake("evc", H5T_IEEE_F64BE, {4, 360}, 4, file.compressed({3, 100}));
  file.set_text("gamma_only", ".FALSE.");
  const std::int64_t bands = 4;
  file.set_attribute("nbnd", H5T_NATIVE_INT64, &bands);
  ASSERT_GE(H5Fflush(file.file(), H5F_SCOPE_GLOBAL), 0);
  EXPECT_TRUE(ended(sample.density({"--check", "--block-bands", "1"}), 0));
}

TEST(CpuDensity, CheckNoticesAWeightOffInTheTenthDigit) {
  const Sample sample("si_dat");
  sample.edit_xml(R"(weight="7.500000000000e-1")", R"(weight="7.500000001000e-1")");
  EXPECT_TRUE(ended(sample.density({"--check"}), 3, {"check failed", "charge-density.dat"}));
}

TEST(CpuDensity, WarnsOfAWrongElectronCount) {
  const Sample sample("si_dat");
  sample.edit_xml(R"(weight="7.5)", R"(weight="5.0)");
  EXPECT_TRUE(ended(sample.density(), 0, {"warning", "7.000000 electrons, but the XML says 8"}));
}

TEST(CpuDensity, XmlSavedAgainGivesTheSameResult) {
  const Sample sample("si_dat");
  sample.edit_xml("\n", "\r\n");
  sample.edit_xml("<ecutrho>2", "<ecutrho> 2<!-- a comment -->");
  sample.edit_xml("<lsda>false", "<lsda>\n 0 ");
  write_file(sample / xml_name, "\xEF\xBB\xBF" + read_file(sample / xml_name));
  EXPECT_TRUE(ended(sample.density({"--check"}), 0));

  std::string utf16 = "\xFF\xFE";
  for (const char c : read_file(sample / xml_name).substr(3)) utf16 += {c, '\0'};
  write_file(sample / xml_name, utf16);
  EXPECT_TRUE(ended(sample.density({"--check"}), 0));
}

// The lines of the cube file, after its two comments.
std::string cube_body(const std::string& path) {
  const std::string text = read_file(path);
  return text.substr(text.find('\n', text.find('\n') + 1) + 1);
}

std::string written_cube(const Sample& sample) {
  EXPECT_TRUE(ended(sample.density({"-o", sample / "rho.cube"}), 0));
  return cube_body(sample / "rho.cube");
}

TEST(CpuCube, IsWhatPpWrites) {
  EXPECT_TRUE(written_cube(Sample("si_dat")) == cube_body("tests/data/qe/si_dat.rho.cube"));
}

// Silicon's symmetry would hide a mix-up of the axes.
TEST(CpuCube, HasTheLastAxisFastest) {
  const Sample sample("h2_local");
  std::istringstream cube(written_cube(sample));
  Field numbers;
  for (double number = 0; cube >> number;) numbers.push_back(number);
  constexpr int header = 4 * 4 + 2 * 5;
  ASSERT_GT(numbers.size(), header);
  EXPECT_EQ((Field{numbers[0], numbers[4], numbers[8], numbers[12]}), (Field{2, 15, 15, 18}));
  numbers.erase(numbers.begin(), numbers.begin() + header);
  EXPECT_TRUE(close(numbers, stored_density(sample / "charge-density.dat", {15, 15, 18}).at(0), 5e-5));
}

TEST(CpuCube, FindsTheElementInASpeciesLabel) {
  const std::pair<std::string, std::string> cases[] = {
      {"Fe2", "   26   26.000000"}, {"C_h", "    6    6.000000"}, {"SI", "   14   14.000000"},
      {"Oa", "    8    8.000000"},  {"Og", "  118  118.000000"},  {"X", "    0    0.000000"}};
  for (const auto& [label, columns] : cases) {
    const Sample sample("si_dat");
    sample.edit_xml(R"(name="Si")", "name=\"" + label + "\"");
    sample.edit_xml("Si.pz-vbc.UPF", "absent.UPF");
    EXPECT_NE(written_cube(sample).find("\n" + columns + "   -2.550000"), std::string::npos) << label;
  }
}

}  // namespace
}  // namespace test
