// psikern-mpi on 1, 2 and 3 ranks.
#include "command_line.hpp"

namespace test {
namespace {

// Rank 1 alone first runs the shell code `on_rank_1`, which may change the arguments "$@".
Outcome on_ranks(int ranks, const Words& arguments, const std::string& on_rank_1 = ":") {
  const std::string script =
      "if [ \"${OMPI_COMM_WORLD_RANK:-$PMI_RANK}\" = 1 ]; then " + on_rank_1 + "; fi; exec \"$@\"";
  return run_program("psikern-mpi", arguments,
                     under("unset OMP_NUM_THREADS; tests/support/mpiexec -n " + std::to_string(ranks) +
                           " sh -c " + shell_word(script) + " sh"));
}

Words job(const Sample& sample, const std::string& options = "") {
  return split(options, {"density", sample / "", "--device", device_name(), "-o", sample / "ranks.npy"});
}

testing::AssertionResult said_once(const Outcome& outcome, int status, const std::string& phrase) {
  if (outcome.output.find(phrase) == outcome.output.rfind(phrase)) return ended(outcome, status, {phrase});
  return testing::AssertionFailure() << '"' << phrase << "\" is repeated in:\n" << outcome.output;
}

void expect_as_one_process(int ranks, const std::string& name, const std::string& options = "") {
  const Sample sample(name);
  EXPECT_TRUE(said_once(on_ranks(ranks, job(sample, options)), 0, "\ntime "));
  EXPECT_LE(relative_error(npy_values(sample / "ranks.npy"), computed(sample, options)), 1e-13);
}

TEST(Mpi, OneRank) { expect_as_one_process(1, "si_dat", "--check"); }
TEST(Mpi, TwoRanksSplitTheSpinsOfAKPoint) { expect_as_one_process(2, "fe_afm_spinflip", "--block-bands 5"); }
TEST(Mpi, ThreeRanksShareTwoKPoints) { expect_as_one_process(3, "fe_kagome_spinor", "--check"); }
TEST(Mpi, ThreeRanksShareTwoBands) { expect_as_one_process(3, "water_gamma", "--bands 2,4"); }

TEST(Mpi, TheKineticDensityIsShared) {
  expect_as_one_process(2, "c_metagga", "--kinetic --refine 2 --bands 1..homo");
}
TEST(Mpi, RankZeroWritesTheStoredDensity) { expect_as_one_process(2, "si_nscf", "--stored"); }

TEST(Mpi, RankZeroWritesTheOrbitalsAndWarns) {
  const Sample sample("alas_stopped");
  Words arguments = job(sample, "--bands 1 --kpoints 2");
  arguments[0] = "orbitals";
  EXPECT_TRUE(said_once(on_ranks(2, arguments), 0, "stopped early"));
  EXPECT_TRUE(ended(sample.orbitals("alone.npy", split("--bands 1 --kpoints 2")), 0));
  EXPECT_LE(relative_error(npy_values(sample / "ranks_k2_b1.npy"), npy_values(sample / "alone_k2_b1.npy")),
            1e-13);
}

TEST(Mpi, RanksAddUpTheirDensityMatrices) {
  expect_as_one_process(3, "cn_mixed", "--pseudo-dir tests/data/pseudo --check");
  expect_as_one_process(3, "cn_mixed", "--pseudo-dir tests/data/pseudo --bands 2 --spin down");
}

TEST(Mpi, RanksMustFindTheSamePseudopotentials) {
  const Sample sample("cn_mixed");
  EXPECT_TRUE(said_once(on_ranks(2, job(sample), R"(set -- "$@" --pseudo-dir tests/data/pseudo)"), 2,
                        "different work"));
}

TEST(Mpi, RanksShareTheCoresAndTakeTheGpusInTurn) {
  const Sample sample("si_dat");
  const Outcome outcome = on_ranks(2, job(sample, "--json"));
  EXPECT_TRUE(said_once(outcome, 0, "\"ranks\": 2"));
  if (on_cuda()) {
    EXPECT_TRUE(ended(outcome, 0, {"GPU 0", psikern::cuda_devices().size() > 1 ? "GPU 1" : "GPU 0"}));
  } else {
    const Outcome alone = run_program("psikern", {"info"}, "unset OMP_NUM_THREADS");
    const int cores = static_cast<int>(numbers_after("threads", alone.output).at(0));
    EXPECT_EQ(numbers_after("\"threads\":", outcome.output).at(0), std::max(1, cores / 2));
  }
}

// On two ranks to which MPI grants this thread level.
Outcome at_thread_level(const std::string& level, const Words& arguments) {
  const std::filesystem::path build =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  return run_program("psikern-mpi", arguments,
                     under("tests/support/mpiexec -n 2 env CUDA_VISIBLE_DEVICES= PSIKERN_TEST_MPI_LEVEL=" +
                           level + " LD_LIBRARY_PATH=" + shell_word(build / "lib") +
                           ":\"$LD_LIBRARY_PATH\" LD_PRELOAD=libmpi_level.so"));
}

TEST(Mpi, ThreadsAreStartedOnlyWhereMpiAllowsThem) {
  const Sample sample("si_dat");
  const Words arguments = split("--device cpu --threads 2 --block-bands 2 --check", {"density", sample / ""});
  const Outcome single = at_thread_level("single", arguments);
  EXPECT_TRUE(said_once(single, 0, "warning: MPI grants only MPI_THREAD_SINGLE"));
  EXPECT_TRUE(ended(single, 0, {"CPU, 1 thread"}));
  EXPECT_EQ(single.output.find("started a thread"), std::string::npos);
  EXPECT_TRUE(ended(at_thread_level("single", {"info"}), 0, {"threads          1"}));
  for (const char* level : {"funneled", "serialized", "multiple"}) {
    const Outcome outcome = at_thread_level(level, arguments);
    EXPECT_TRUE(ended(outcome, 0, {"CPU, 2 threads", "started a thread"})) << level;
    EXPECT_EQ(outcome.output.find("warning"), std::string::npos) << level;
  }
}

TEST(Mpi, ADamagedBandOnTheLastRank) {
  const Sample sample("si_dat");
  spoil_last_band(sample, "wfc8.dat");
  const Outcome outcome = on_ranks(3, job(sample, "--block-bands 1 --json"));
  EXPECT_TRUE(said_once(outcome, 1, "psikern: rank 2: " + sample / "wfc8.dat"));
  EXPECT_TRUE(said_once(outcome, 1, "\"error\": \"rank 2: "));
  EXPECT_FALSE(std::filesystem::exists(sample / "ranks.npy"));
}

TEST(Mpi, WrongArgumentsOnAllRanksOrOne) {
  const Sample sample("si_dat");
  EXPECT_TRUE(said_once(on_ranks(3, job(sample, "--bands 5")), 2, "no band 5"));
  EXPECT_TRUE(said_once(on_ranks(2, job(sample), R"(set -- "$@" --bogus)"), 2, "rank 1: The following"));
  EXPECT_TRUE(said_once(on_ranks(2, job(sample), R"(set -- "$@" --bands 1)"), 2, "different work"));
  EXPECT_TRUE(said_once(on_ranks(2, job(sample), R"(set -- "$@" --help)"), 2, "different work"));
}

TEST(Mpi, NoDeviceOnOneRank) {
  const Outcome outcome = on_ranks(3, {"density", "tests/data/qe/si_dat.save"},
                                   R"(export CUDA_VISIBLE_DEVICES=; set -- "$@" --device cuda)");
  EXPECT_TRUE(said_once(outcome, 1, "rank 1: psikern_"));
}

TEST(Mpi, FailuresOfTheRankThatWrites) {
  const Sample sample("c_ultrasoft");
  EXPECT_TRUE(said_once(on_ranks(2, job(sample, "--check")), 3, "holds the augmentation charge"));
  EXPECT_TRUE(said_once(on_ranks(2, {"density", sample / "", "-o", sample / "absent/rho.npy"}), 1,
                        "rho.npy: cannot be written"));
}

// Rank 0 blocks on its first line of output, which goes to a full pipe.
TEST(Mpi, AFailureEndsARankThatIsStuck) {
  const Sample sample("si_dat");
  spoil_last_band(sample, "wfc8.dat");
  const std::string pipe = shell_word(sample / "pipe");
  const std::string setup = "mkfifo " + pipe + "; exec 3<>" + pipe + "; dd if=/dev/zero of=" + pipe +
                            " bs=1 oflag=nonblock 2>/dev/null; tests/support/mpiexec -n 2 sh -c " +
                            shell_word("exec \"$@\" >" + pipe) + " sh";
  EXPECT_TRUE(said_once(run_program("psikern-mpi", job(sample), under(setup)), 1, "psikern: rank 1: "));
}

}  // namespace
}  // namespace test
