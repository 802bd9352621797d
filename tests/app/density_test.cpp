// The densities that the command writes, against Quantum ESPRESSO's.
#include <sstream>

#include "reference.hpp"
#include "sample.hpp"
#include "support/values.hpp"

namespace test {
namespace {

constexpr double tolerance = 1e-12;
constexpr Grid silicon_grid = {16, 16, 16};
constexpr Grid iron_grid = {20, 20, 20};

// Without QE's density, which the command must not need.
std::vector<Field> rebuilt(const Sample& sample, int components, const Grid& grid) {
  std::filesystem::remove(sample / "charge-density.dat");
  EXPECT_TRUE(ended(sample.density({"-o", sample / "rho.npy"}), 0));
  return read_npy(sample / "rho.npy", components, grid);
}

void expect_stored_density(const Sample& sample, const Grid& grid, const std::string& electrons) {
  const Outcome checked = sample.density({"--check"});
  const std::string back_end = on_cuda() ? "CUDA" : psikern_isa_name(make_context().info().isa);
  EXPECT_TRUE(ended(checked, 0, {back_end, "electrons        " + electrons, "error", "time"}));
  EXPECT_EQ(checked.output.find("warning"), std::string::npos) << checked.output;

  const std::vector<Field> expected = stored_density(sample / "charge-density.dat", grid);
  const std::vector<Field> actual = rebuilt(sample, static_cast<int>(expected.size()), grid);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    EXPECT_LE(relative_error(actual[i], expected[i]), tolerance) << "component " << i;
  }
}

TEST(Density, Silicon) { expect_stored_density(Sample("si_dat"), silicon_grid, "8.0000000000"); }

TEST(Density, HydrogenOnAnOddGrid) {
  expect_stored_density(Sample("h2_local"), {15, 15, 18}, "2.0000000000");
}

TEST(Density, IronWithTwoSpinsAndSmearing) {
  expect_stored_density(Sample("fe_collinear"), iron_grid, "8.00000000");
}

TEST(Density, DenseGridLargerThanTheSmoothOne) {
  const Sample sample("si_dat");
  sample.edit_xml(R"(<fft_grid nr1="16" nr2="16" nr3="16")", R"(<fft_grid nr1="24" nr2="25" nr3="27")");
  sample.edit_xml("<ecutrho>2.4", "<ecutrho>4.8");
  expect_stored_density(sample, {24, 25, 27}, "8.0000000000");
}

// In a cell that has shrunk, the plane waves reach beyond the cutoff.
TEST(Density, VariableCellKeepsEveryPlaneWave) {
  const Sample sample("si_dat");
  sample.edit_xml("<ecutrho>2.4", "<ecutrho>2.0");
  std::string xml = read_file(sample / xml_name);
  write_file(sample / xml_name, xml.replace(xml.find("scf</calculation>"), 3, "vc-md"));
  expect_stored_density(sample, silicon_grid, "8.0000000000");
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
    EXPECT_NE(written_cube(sample).find("\n" + columns + "   -2.550000"), std::string::npos) << label;
  }
}

}  // namespace
}  // namespace test
