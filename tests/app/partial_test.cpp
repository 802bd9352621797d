// Partial densities, blocks of bands and single precision.
#include "command_line.hpp"

namespace test {
namespace {

constexpr double rounding = 1e-13;
const std::string one_state = " --no-occupations --no-k-weights --no-symmetrize";

Field combined(double a, Field x, double b, const Field& y) {
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = a * x[i] + b * y.at(i);
  return x;
}

Field component(const Field& all, std::size_t index, std::size_t count) {
  const std::size_t points = all.size() / count;
  return {all.data() + index * points, all.data() + (index + 1) * points};
}

double electrons(const Sample& sample, const std::string& options) {
  const Outcome outcome = sample.density(split(options));
  EXPECT_TRUE(ended(outcome, 0)) << options;
  EXPECT_EQ(outcome.output.find("warning"), std::string::npos) << outcome.output;
  return numbers_after("\nelectrons", outcome.output).at(0);
}

// A cube file has five digits.
void expect_as_pp(const std::string& name, const std::string& options, const std::string& cube) {
  const Field actual = computed(Sample(name), options);
  const std::string text = read_file("tests/data/pp/" + cube);
  Field expected = numbers_after("\n", text.substr(text.find('\n') + 1));
  ASSERT_GT(expected.size(), actual.size());
  expected.erase(expected.begin(), expected.end() - static_cast<std::ptrdiff_t>(actual.size()));
  EXPECT_LE(relative_error(actual, expected), 5e-5) << cube;
}

TEST(Partial, AgreesWithPp) {
  expect_as_pp("si_dat", "--kpoints 3 --bands 2" + one_state, "si_state.cube");
  expect_as_pp("fe_collinear", "--energy-window -1 2 --spin down --no-occupations", "fe_window.cube");
  expect_as_pp("fe_collinear", "--component mz", "fe_magnetization.cube");
}

TEST(Partial, PartsAddUpToTheWhole) {
  const char* const cases[][3] = {{"water_gamma", "--bands 1,3", "--bands 4- --bands 2,4"},
                                  {"fe_afm_spinflip", "--kpoints 2", "--k-points 3,1"},
                                  {"fe_spinorbit", "--energy-window -inf -.5", "--energy-window=-0.5,inf"}};
  for (const auto& [name, part, rest] : cases) {
    const Sample sample(name);
    const Field sum = combined(1, computed(sample, part), 1, computed(sample, rest));
    EXPECT_LE(relative_error(sum, computed(sample, "")), rounding) << name;
  }
}

// The antiferromagnet's operations swap the spins, so either channel needs the bands of both.
TEST(Partial, ASpinChannelIsHalfOfNPlusOrMinusMz) {
  for (const auto& [name, count] : {std::pair("fe_afm_spinflip", 2), std::pair("fe_spinorbit", 4)}) {
    const Sample sample(name);
    const Field all = computed(sample, "--bands 3-9");
    const Field n = component(all, 0, count);
    const Field mz = component(all, count - 1, count);
    EXPECT_LE(relative_error(computed(sample, "--bands 3-9 --spin up"), combined(0.5, n, 0.5, mz)), rounding);
    EXPECT_LE(relative_error(computed(sample, "--bands 3-9 --spin 2"), combined(0.5, n, -0.5, mz)), rounding);
  }
}

// Silicon's second k-point has the weight 1/4, with the 2 for spin. Water's fifth band is empty.
TEST(CpuPartial, Weights) {
  const Sample crystal("si_dat");
  EXPECT_NEAR(electrons(crystal, "--kpoints 2 --bands 2-4"), 0.75, 1e-9);
  EXPECT_NEAR(electrons(crystal, "--kpoints 2 --bands 2-4 --no-k-weights"), 3, 1e-9);
  const Sample water("water_gamma");
  EXPECT_NEAR(electrons(water, "--bands 4-5"), 2, 1e-9);
  EXPECT_NEAR(electrons(water, "--bands 4-5 --no-occupations"), 4, 1e-9);
}

// The three highest states at the first k-point differ by rounding, and one of them is the Fermi level.
TEST(CpuPartial, AWindowHoldsADegenerateLevelAtItsEnd) {
  EXPECT_NEAR(electrons(Sample("si_dat"), "--energy-window 0 1 --no-k-weights"), 3, 1e-9);
}

// The second level lies above all nine bands, and the first below them.
TEST(CpuPartial, EachSpinHasItsOwnFermiLevel) {
  const Sample sample("fe_collinear");
  sample.edit_xml("<fermi_energy>5.364233945074486e-1</fermi_energy>",
                  "<two_fermi_energies>-9 9</two_fermi_energies>");
  EXPECT_TRUE(ended(sample.density(split("--energy-window -inf 0 --no-occupations")), 0,
                    {"electrons        9.00000000", "magnetisation    -9.00000000"}));
}

TEST(CpuPartial, OnlyTheChosenBandsAreRead) {
  const Sample sample("fe_collinear");
  const std::string options = "--kpoints 2 --spin up --bands 1-8 --no-occupations";
  const Field expected = computed(sample, options);
  spoil_last_band(sample, "wfcup2.dat");
  std::filesystem::remove(sample / "wfcup1.dat");
  std::filesystem::remove(sample / "wfcdw2.dat");
  EXPECT_EQ(computed(sample, options), expected);
  EXPECT_TRUE(
      ended(sample.density(split(options + " --bands 9 --block-bands 2")), 1, {"wfcup2.dat", "band 9"}));
}

TEST(CpuPartial, ChoicesThatGiveNothingAreRefusedBeforeAnyBandIsRead) {
  const Sample sample("h2_local");
  std::filesystem::remove(sample / "wfc1.dat");
  const char* const cases[][2] = {{"--bands 0", "no band 0; the run's bands are numbered from 1 to 4"},
                                  {"--bands 2-5", "no band 5"},
                                  {"--bands 99999999999999999999", "no band 9999"},
                                  {"--bands 3-2", "runs backwards"},
                                  {"--bands 1,x", "give numbers and ranges"},
                                  {"--bands -2", "give numbers and ranges"},
                                  {"--bands 1.5", "give numbers and ranges"},
                                  {"--kpoints 9", "no k-point 9"},
                                  {"--bands 3-4", "every chosen state is empty; --no-occupations"},
                                  {"--spin up", "no magnetisation"},
                                  {"--energy-window 1 -1", "the lower one first"},
                                  {"--energy-window nan 1", "the lower one first"},
                                  {"--energy-window 1 2", "the nearest is at +0.0000 eV"},
                                  {"--component mz", "no magnetisation"},
                                  {"--check --bands 1", "cannot apply to a partial density (--bands 1)"},
                                  {"--check --no-symmetrise", "QE stores only the symmetrised sum"}};
  for (const auto& [options, message] : cases) {
    EXPECT_TRUE(ended(sample.density(split(options, {"-o", sample / "rho.npy"})), 2, {message})) << options;
  }
  EXPECT_FALSE(std::filesystem::exists(sample / "rho.npy"));
}

// Gamma-only bands go through the transforms in pairs, which odd blocks break up.
TEST(Blocks, GiveTheSameDensityInEitherPrecision) {
  for (const std::string name : {"water_gamma", "fe_collinear", "fe_spinorbit"}) {
    const Sample sample(name);
    const std::string bands = "--bands 1-2,4- --no-occupations ";
    const Field whole = computed(sample, bands);
    EXPECT_LE(relative_error(computed(sample, bands + "--block-bands 3"), whole), rounding) << name;
    const double error =
        relative_error(computed(sample, bands + "--block-bands 3 --precision single"), whole);
    EXPECT_LE(error, 1e-6) << name;
    EXPECT_GE(error, 1e-9) << name;
  }
}

TEST(Blocks, CheckHasAToleranceForSinglePrecision) {
  EXPECT_TRUE(ended(Sample("si_dat").density(split("--check --precision single")), 0, {"single precision"}));
}

}  // namespace
}  // namespace test
