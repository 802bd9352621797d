// The command on ultrasoft and PAW runs, against the densities that QE stored.
#include <numeric>

#include "command_line.hpp"
#include "support/espresso.hpp"

namespace test {
namespace {

const std::string own_pseudos = " --pseudo-dir tests/data/pseudo";

// The sample cn_mixed as pw.x left it, with its pseudopotentials.
class MixedSample : public Sample {
 public:
  MixedSample() : Sample("cn_mixed") {
    for (const std::string name : {"C.us.UPF", "N.paw.UPF"}) put(name, "tests/data/pseudo/" + name);
  }

  void put(const std::string& name, const std::string& source) const {
    write_file(*this / name, read_file(source));
  }

  void edit(const std::string& name, const std::string& from, const std::string& to) const {
    std::string content = read_file(*this / name);
    write_file(*this / name, content.replace(content.find(from), from.size(), to));
  }
};

testing::AssertionResult agrees(const Outcome& outcome) {
  if (outcome.output.find("warning") == std::string::npos) return ended(outcome, 0, {"added from", "error "});
  return testing::AssertionFailure() << outcome.output;
}

double electrons_of(const Outcome& outcome) { return numbers_after("\nelectrons", outcome.output).at(0); }

TEST(Augmentation, AgreesWithASeparateReadingOfTheStoredDensity) {
  const MixedSample sample;
  Field stored;
  for (const Field& component : stored_density(sample.stored_file(), {15, 15, 15})) {
    stored.insert(stored.end(), component.begin(), component.end());
  }
  EXPECT_LE(relative_error(computed(sample, ""), stored), 1e-12);
}

TEST(Augmentation, InSmallBlocksAndInSinglePrecision) {
  const MixedSample sample;
  EXPECT_TRUE(agrees(sample.density(split("--check --block-bands 3"))));
  EXPECT_TRUE(agrees(sample.density(split("--check --precision single"))));
}

// feo_gamma is of QE 6.7, and its iron has an even number of points.
TEST(Augmentation, WithDebiansPseudopotentials) {
  NEEDS_PSEUDOPOTENTIALS();
  for (const char* name : {"c_ultrasoft", "c_paw", "ptn_spinorbit"}) {
    EXPECT_TRUE(agrees(Sample(name).density({"--check", "--pseudo-dir", pseudo_folder()}))) << name;
  }
  const Outcome stopped = Sample("feo_gamma").density({"--check", "--pseudo-dir", pseudo_folder()});
  EXPECT_TRUE(ended(stopped, 0, {"added from", "error ", "warning: the scf cycle did not converge"}));
  EXPECT_EQ(stopped.output.find("warning"), stopped.output.rfind("warning")) << stopped.output;
}

TEST(PartialAugmentation, PartsAddUpAndEachStateHoldsOneElectron) {
  const MixedSample sample;
  const Field whole = computed(sample, "--component n");
  Field sum(whole.size());
  for (const char* part : {"--spin up --bands 1-2", "--spin up --bands 3-", "--spin down --kpoints 1",
                           "--spin down --kpoints 2"}) {
    const Field values = computed(sample, part);
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += values.at(i);
  }
  EXPECT_LE(relative_error(sum, whole), 1e-13);
  const std::string state =
      "--kpoints 2 --bands 3 --spin down --no-occupations --no-k-weights --no-symmetrize";
  EXPECT_NEAR(electrons_of(sample.density(split(state))), 1, 1e-10);
  EXPECT_GT(std::abs(electrons_of(sample.density(split(state + " --no-augmentation"))) - 1), 1e-3);
}

TEST(CpuPseudoFiles, ThoseOfTheOptionComeFirst) {
  const MixedSample sample;
  write_file(sample / "C.us.UPF", "damaged");
  EXPECT_TRUE(ended(sample.density(split("--check" + own_pseudos)), 0,
                    {"added from C.us.UPF, N.paw.UPF", "smooth density"}));
  EXPECT_TRUE(ended(sample.density({"--no-augmentation"}), 0, {"this is the band sum"}));
  EXPECT_TRUE(ended(sample.density({"--pseudo-dir", "absent"}), 1, {"absent: no such folder"}));
}

TEST(CpuPseudoFiles, WithoutOneTheResultIsTheBandSumAndSaysWhatIsMissing) {
  const MixedSample sample;
  const Field band_sum = computed(sample, "--no-augmentation");
  std::filesystem::remove(sample / "N.paw.UPF");
  EXPECT_EQ(computed(sample, ""), band_sum);
  const Outcome outcome = sample.density({"--json"});
  EXPECT_TRUE(ended(outcome, 0,
                    {"warning", "N.paw.UPF is not in the save folder", "of its 9 electrons are missing",
                     "\"augmentation_added\": false", "\"augmented\": true"}));
  EXPECT_NEAR(numbers_after("\"missing_electrons\":", outcome.output).at(0) +
                  numbers_after("\n  \"electrons\":", outcome.output).at(0),
              9, 1e-12);

  sample.edit_xml("N.paw.UPF", "N.van");
  write_file(sample / "N.van", "7 3 2\n");
  EXPECT_TRUE(ended(sample.density(), 0, {"warning", "N.van is not in UPF format", "electrons are missing"}));
  EXPECT_TRUE(ended(Sample("c_paw").density(), 0, {"0.316769 electrons too many"}));
}

TEST(CpuPseudoFiles, DamagedOrForeignOnesAreNamedAndNothingIsWritten) {
  const auto refused = [](const std::function<void(const MixedSample&)>& spoil, const Words& phrases) {
    const MixedSample sample;
    spoil(sample);
    EXPECT_TRUE(ended(sample.density({"-o", sample / "rho.npy"}), 1, phrases));
    EXPECT_FALSE(std::filesystem::exists(sample / "rho.npy"));
  };
  refused([](auto& sample) { std::filesystem::resize_file(sample / "N.paw.UPF", 40000); },
          {"N.paw.UPF: is truncated"});
  refused([](auto& sample) { sample.put("N.paw.UPF", "tests/data/pseudo/C.us.UPF"); },
          {"N.paw.UPF", "the run is PAW"});
  refused([](auto& sample) { sample.put("C.us.UPF", "tests/data/pseudo/N.paw.UPF"); },
          {"C.us.UPF", "10 valence electrons, and the run's have 9"});
  refused([](auto& sample) { sample.put("C.us.UPF", "tests/data/pseudo/model1.UPF"); },
          {"C.us.UPF: is not the pseudopotential of this run: it has spin-orbit"});
  refused([](auto& sample) { sample.edit("C.us.UPF", "is_ultrasoft=\"true", "is_ultrasoft=\"false"); },
          {"C.us.UPF", "band 1 of", "<psi|S|psi>"});
  refused([](auto& sample) { sample.edit_xml("<species name=\"C", "<species name=\"B"); },
          {xml_name, "no such species"});
}

TEST(CpuPseudoFiles, OneForAnotherFunctionalIsRefused) {
  NEEDS_PSEUDOPOTENTIALS();
  const Sample sample("c_ultrasoft");
  write_file(sample / "C.pz-rrkjus.UPF", read_file(pseudo_folder() + "/C.pbe-rrkjus.UPF"));
  EXPECT_TRUE(ended(sample.density(), 1, {"C.pz-rrkjus.UPF: is not the pseudopotential of this run"}));
}

TEST(CpuPseudoFiles, ApproximationsOfPwGetANote) {
  for (const std::string flag : {"real_space_q", "real_space_beta", "tq_smoothing", "tbeta_smoothing"}) {
    const MixedSample sample;
    sample.edit_xml("<" + flag + ">false", "<" + flag + ">true", "<input>");
    EXPECT_TRUE(ended(sample.density(), 0, {"pw.x approximated", flag, "added from"}));
  }
}

Outcome check_run(const std::string& name) {
  return run_program("psikern", {"density", made_run(name + ".save"), "--check", "--device", device_name()});
}

class Runs : public testing::TestWithParam<const char*> {};

TEST_P(Runs, GiveTheStoredDensity) {
  NEEDS_RUN(GetParam() + std::string(".save"));
  EXPECT_TRUE(agrees(check_run(GetParam())));
}

INSTANTIATE_TEST_SUITE_P(, Runs,
                         testing::Values("bn_paw", "co_vanderbilt_gamma", "fe_noncollinear_us",
                                         "ni_collinear_us", "pt_spinorbit_us", "rh_upf1", "fe_even_mesh",
                                         "three_kinds", "sic_old_format"),
                         [](const auto& run) { return run.param; });

// The check takes the atoms and the cell of the last step, and the plane waves of the first.
TEST(MovingRuns, GiveTheStoredDensity) {
  for (const std::string name : {"c_moving_atoms", "c_moving_cell"}) {
    NEEDS_RUN(name + ".save");
    EXPECT_TRUE(ended(check_run(name), 0, {"added from", "last <step>", "8.0000000000"}));
  }
}

TEST(ApproximateRuns, FailTheCheckAndSayWhy) {
  NEEDS_RUN("c_real_space_q.save");
  EXPECT_TRUE(ended(check_run("c_real_space_q"), 3, {"added from", "check failed", "(real_space_q)"}));
}

}  // namespace
}  // namespace test
