// Arguments, exit statuses, the report and the output file.
#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "command_line.hpp"
#include "output/removal_on_signal.hpp"

namespace test {
namespace {

const std::string silicon = "tests/data/qe/si_dat.save";
const std::string hide_gpus = "export CUDA_VISIBLE_DEVICES=";

Outcome command(const std::vector<std::string>& arguments, const std::string& setup = "") {
  return run_program("psikern", arguments, setup);
}

TEST(Usage, InfoDescribesTheMachine) {
  const std::string hardware =
      on_cuda() ? psikern::cuda_devices().at(0).name : psikern_isa_name(make_context().info().isa);
  EXPECT_TRUE(ended(command({"info"}, "export OMP_NUM_THREADS=3"), 0,
                    {psikern::version(), hardware, "threads          3", "GPU"}));
}

TEST(CudaUsage, TheGpuIsTheDefault) { EXPECT_TRUE(ended(command({"density", silicon}), 0, {"CUDA"})); }

// Told to use neither machine code nor PTX, the driver finds no kernels, as on a GPU that the build omits.
TEST(CudaUsage, WithoutKernelsForTheGpuTheCpuWorksAndCudaSaysWhy) {
  const std::string no_kernels = "export CUDA_FORCE_PTX_JIT=1 CUDA_DISABLE_PTX_JIT=1 CUDA_CACHE_DISABLE=1";
  EXPECT_TRUE(ended(command({"density", silicon, "--check"}, no_kernels), 0, {"CPU"}));
  EXPECT_TRUE(
      ended(command({"density", silicon, "--device", "cuda"}, no_kernels), 1, {"CMAKE_CUDA_ARCHITECTURES"}));
}

TEST(CpuUsage, WithoutAGpuAutoTakesTheCpuAndCudaFails) {
  EXPECT_TRUE(ended(command({"info"}, hide_gpus), 0, {"GPU              none"}));
  EXPECT_TRUE(ended(command({"density", silicon}, hide_gpus), 0, {"CPU"}));
  EXPECT_TRUE(ended(command({"density", silicon, "--device", "cuda"}, hide_gpus), 1, {"cuda"}));
}

TEST(CudaUsage, PrepareFillsTheCache) {
  const Sample folder("si_dat");
  const std::string cache = "export PSIKERN_LOG=1 PSIKERN_CACHE_DIR=" + shell_word(folder / "cache");
  const Words arguments = split("prepare 16 18 20 --kernels density,exchange");
  EXPECT_TRUE(ended(command(arguments, cache), 0, {"compiled turn", "exchange, on the pruned path"}));
  EXPECT_TRUE(ended(command(arguments, cache + " PSIKERN_NVRTC=none"), 0, {"exchange, on the pruned path"}));
}

TEST(CpuUsage, PrepareNeedsAGpuAndAValidBox) {
  EXPECT_TRUE(ended(command(split("prepare 16 18 20"), hide_gpus), 1, {"cuda"}));
  EXPECT_TRUE(ended(command(split("prepare 16 18")), 2, {"EXTENTS"}));
  EXPECT_TRUE(ended(command(split("prepare 16 18 20 --kernels dense")), 2, {"dense"}));
  EXPECT_TRUE(ended(command(split("prepare 16 0 20 --device cpu")), 1, {"extents[1] is 0"}));
  EXPECT_TRUE(json_has(split("prepare --kernels spinor_exchange 16 17 20 --device cpu --json"),
                       R"(.paths == {"spinor_exchange": "general"})"));
}

TEST(CpuUsage, HelpAndVersion) {
  EXPECT_TRUE(ended(command({"density", "--help"}), 0, {"--check", "Examples"}));
  EXPECT_TRUE(ended(command({"--version"}), 0, {psikern::version()}));
}

TEST(CpuUsage, WrongArguments) {
  EXPECT_TRUE(ended(command({}), 2, {"density", "info"}));
  EXPECT_TRUE(ended(command({"densty"}), 2, {"densty"}));
  EXPECT_TRUE(ended(command({"density"}), 2, {"SAVE_DIR"}));
  EXPECT_TRUE(ended(command({"density", silicon, "--device", "tpu"}), 2, {"tpu"}));
  EXPECT_TRUE(ended(command({"density", silicon, "--threads", "0"}), 2, {"--threads"}));
  EXPECT_TRUE(ended(command({"density", silicon, "--energy-window", "", "0"}), 2, {"--energy-window"}));
  EXPECT_TRUE(ended(command({"density", silicon, "--component", "n"}), 2, {"--output"}));
}

TEST(CpuUsage, ThePathIsTheFolderOrItsXml) {
  for (const std::string& path : {silicon + "/", silicon + "/" + xml_name}) {
    EXPECT_TRUE(ended(command({"density", path, "--device", "cpu", "--check"}), 0));
  }
  EXPECT_TRUE(ended(command({"density", "absent.save"}), 1, {"absent.save: no such file or folder"}));
}

TEST(CpuUsage, ThePathMayBeTheXmlBesideTheFolder) {
  const Sample outdir("water_gamma");
  std::filesystem::create_directory_symlink(std::filesystem::absolute(silicon), outdir / "si.2.save");
  write_file(outdir / "si.2.xml", read_file(silicon + "/" + xml_name));
  EXPECT_TRUE(ended(command({"density", outdir / "si.2.xml", "--device", "cpu", "--check"}), 0));
}

TEST(CpuUsage, ThreadsOverrideTheEnvironment) {
  EXPECT_TRUE(
      ended(Sample("si_dat").density({"--threads", "3"}, "export OMP_NUM_THREADS=1"), 0, {"3 threads"}));
}

TEST(CpuJson, DescribesTheRunAndTheResult) {
  EXPECT_TRUE(
      json_has(split("density tests/data/qe/fe_collinear.save --json --check --device cpu --threads 3"),
               R"(del(.version, .seconds, .back_ends, .run.xml, .check.relative_error, .cell_bohr)
    | walk(if type == "number" and . > 1e-6 then . * 1000 | round / 1000 else . end) == {
    exit_status: 0, error: null, warnings: [], grid: [20, 20, 20], components: ["n", "mz"], partial: false,
    states: 144, symmetrized: true, precision: "double", device: "cpu", threads: 3, ranks: 1, electrons: 8,
    magnetization: [2.767], check: {passed: true, tolerance: 1e-12}, output: null,
    augmentation_added: false, missing_electrons: 0, pseudopotentials: [], quantity: "density", stored: false,
    energy_zero: {ev: [14.597, 14.597], kind: "fermi_level"},
    atoms: [{label: "Fe", element: "Fe", atomic_number: 26, position_bohr: [0, 0, 0]}],
    run: {calculation: "scf", atoms: 1, volume: 79.61, k_points: 8, spins: 2, bands: 9, electrons: 8, symmetry_operations: 48,
          fermi_levels_ev: [14.597, 14.597], gamma_only: false, spinors: false, augmented: false}})"));
  EXPECT_TRUE(json_has({"info", "--json"}, ".threads > 0 and (.gpus | type) == \"array\""));
}

TEST(CpuJson, HoldsWarningsAndErrors) {
  EXPECT_TRUE(json_has(split("density tests/data/qe/c_ultrasoft.save --json --check"),
                       R"(.exit_status == 3 and (.check.passed | not) and .electrons < 7.97 and
                          all(.error, .warnings[0]; contains("augmentation charge")))"));
  EXPECT_TRUE(json_has({"density", "--bogus", "--json"}, ".exit_status == 2 and .error != null"));
  EXPECT_TRUE(json_has({"density", "\"é\\\n\xFF", "--json"},
                       R"(.exit_status == 1 and (.error | startswith("\"\u00e9\\\n\ufffd: no such")))"));
}

TEST(CpuReport, ThatCannotBeWrittenIsAFailure) {
  EXPECT_TRUE(
      ended(command({"info", "--json"}, under(R"(f() { "$@" >/dev/full; }; f)")), 1, {"standard output"}));
}

TEST(CpuReport, ShowsProgressOnlyOnATerminal) {
  const Sample sample("si_dat");
  EXPECT_EQ(sample.density().output.find_first_of("\r%"), std::string::npos);

  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  ASSERT_TRUE(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
  const Outcome outcome =
      sample.density({"--json"}, under(std::string(R"(f() { "$@" 2>)") + ptsname(terminal) + "; }; f"));
  EXPECT_EQ(outcome.output.find_first_of("\r%"), std::string::npos);
  std::string shown;
  for (char c = 0; read(terminal, &c, 1) == 1;) shown += c;
  ::close(terminal);
  EXPECT_TRUE(ended({outcome.status, shown}, 0, {"]   0%", "#  ", "]  50%", "#] 100%"}));
  EXPECT_EQ(shown.substr(shown.size() - 3), "  \r");
}

TEST(CpuText, FromTheInputStaysOnItsLine) {
  const Sample sample("si_dat");
  const std::string folder = sample / "é\n\x1b[2J\xFF\xC2\x9B OUTER LOOP";
  const std::string shown = "é\\n\\x1b[2J\\xff\\x9b OUTER LOOP";
  EXPECT_TRUE(ended(command({"density", folder}), 1, {shown + ": no such file"}));
  std::filesystem::create_directory_symlink(".", folder);
  for (const auto& [extension, comment] : {std::pair(".cube", ""), std::pair(".xsf", "# ")}) {
    EXPECT_TRUE(ended(command({"density", folder, "-o", folder + extension}), 0, {shown + extension}));
    const std::string header =
        comment + ("Written by psikern from " + shown) + "\n" + comment + "Electron density";
    EXPECT_EQ(read_file(folder + extension).substr(0, header.size()), header);
  }
}

TEST(CpuOutput, XsfIsPeriodicInAngstromWithTheFirstAxisFastest) {
  const Sample sample("water_gamma");
  const Field values = computed(sample, "--bands 3");
  EXPECT_TRUE(ended(sample.density({"--bands", "3", "-o", sample / "rho.xsf"}), 0));
  const std::string xsf = read_file(sample / "rho.xsf");
  constexpr double bohr = 0.52917721;
  const Field cell = {9 * bohr, 0, 0, 0, 10.8 * bohr, 0, 0, 0, 9.9 * bohr};
  const Field atoms = {
      3, 1, 8, 0, 0, 1.3 * bohr, 1, 0, 1.431 * bohr, 2.408 * bohr, 1, 0, -1.431 * bohr, 2.408 * bohr};
  EXPECT_LE(relative_error(numbers_after("\nCRYSTAL\nPRIMVEC\n", xsf), cell), 1e-8);
  EXPECT_LE(relative_error(numbers_after("\nPRIMCOORD\n", xsf), atoms), 1e-8);

  Field grid = {33, 41, 37, 0, 0, 0};
  grid.insert(grid.end(), cell.begin(), cell.end());
  for (int i = 0; i < 33 * 41 * 37; ++i) {
    grid.push_back(values.at((i % 33 % 32 * 40 + i / 33 % 41 % 40) * 36 + i / (33 * 41) % 36));
  }
  const Field written = numbers_after("\nBEGIN_DATAGRID_3D_density\n", xsf);
  ASSERT_EQ(written.size(), grid.size());
  for (std::size_t i = 0; i < grid.size(); ++i)
    ASSERT_NEAR(written[i], grid[i], 1e-6 * std::abs(grid[i])) << i;
  EXPECT_EQ(xsf.substr(xsf.find("\nEND")), "\nEND_DATAGRID_3D\nEND_BLOCK_DATAGRID_3D\n");
}

TEST(CpuOutput, HoldsTheChosenComponent) {
  const Sample sample("fe_spinorbit");
  computed(sample, "--bands 3");
  const Field mx = read_npy(sample / "rho.npy", 4, {24, 24, 24}).at(1);
  computed(sample, "--bands 3 --component mx");
  EXPECT_EQ(read_npy(sample / "rho.npy", 1, {24, 24, 24}).at(0), mx);
  EXPECT_TRUE(ended(sample.density(split("--bands 3 --component mx", {"-o", sample / "mx.cube"})), 0));
  const Field cube =
      numbers_after("Magnetisation mx in Bohr magnetons/bohr^3\n", read_file(sample / "mx.cube"));
  ASSERT_GT(cube.size(), mx.size());
  EXPECT_LE(relative_error({cube.end() - 24 * 24 * 24, cube.end()}, mx), 5e-5);
}

// The grid is so large that writing takes a while. The signal comes after the first megabyte.
TEST(CpuOutput, ASignalLeavesTheOldFileWholeAndNoOther) {
  const Sample sample("si_dat");
  sample.edit_xml(R"(<fft_grid nr1="16" nr2="16" nr3="16")", R"(<fft_grid nr1="160" nr2="160" nr3="160")");
  write_file(sample / "rho.xsf", "earlier result");
  const auto files = sample.file_count();
  for (const int signal : {SIGINT, SIGTERM}) {
    const std::string watcher =
        "(while kill -0 $$ && ! grep -qE 'wchar: [0-9]{7}' /proc/$$/io; do sleep 0.02; done; kill -" +
        std::to_string(signal) + " $$) &";
    EXPECT_TRUE(
        ended(sample.density({"-o", sample / "rho.xsf"}, under(watcher + " exec env --default-signal")), -1));
    EXPECT_EQ(read_file(sample / "rho.xsf").substr(0, 20), "earlier result");
    EXPECT_EQ(sample.file_count(), files);
  }
}

// On a file system where the temporary file needs a name, this is what removes it.
TEST(CpuOutput, ASignalRemovesTheNamedFileUnlessItIsIgnored) {
  const Sample sample("si_dat");
  const std::string file = sample / "wfc1.dat";
  const auto signal_under = [&](int signal, void (*handler)(int)) {
    const pid_t child = fork();
    if (child == 0) {
      std::signal(signal, handler);
      const app::RemovalOnSignal removal(file.c_str());
      std::raise(signal);
      _exit(0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return WTERMSIG(status);
  };
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) {
    write_file(file, "half written");
    EXPECT_EQ(signal_under(signal, SIG_IGN), 0);
    EXPECT_TRUE(std::filesystem::exists(file));
    EXPECT_EQ(signal_under(signal, SIG_DFL), signal);
    EXPECT_FALSE(std::filesystem::exists(file));
  }
}

TEST(CpuOutput, UnusableNamesAreRefused) {
  const Sample sample("si_dat");
  std::filesystem::create_directory(sample / "folder.npy");
  EXPECT_TRUE(ended(sample.density({"-o", sample / "rho.txt"}), 1, {"rho.txt", ".cube or .npy"}));
  EXPECT_TRUE(ended(sample.density({"-o", sample / "absent/rho.npy"}), 1, {"rho.npy: cannot be written"}));
  EXPECT_TRUE(ended(sample.density({"-o", sample / "folder.npy"}), 1, {"folder.npy: is not a regular file"}));
  std::filesystem::create_symlink("loop.npy", sample / "loop.npy");
  EXPECT_TRUE(ended(sample.density({"-o", sample / "loop.npy"}), 1, {"loop.npy: cannot be written"}));
}

TEST(CpuOutput, AFailedWriteLeavesTheOldFileWhole) {
  const Sample sample("si_dat");
  write_file(sample / "rho.cube", "earlier result");
  const auto files = sample.file_count();
  // ThreadSanitizer would write a large file of its own in TMPDIR.
  const std::string little_room = "ulimit -f 8; export TMPDIR=/dev/null";
  EXPECT_TRUE(
      ended(sample.density({"-o", sample / "rho.cube"}, little_room), 1, {"rho.cube: cannot be written"}));
  EXPECT_EQ(read_file(sample / "rho.cube"), "earlier result");
  EXPECT_EQ(sample.file_count(), files);
}

TEST(CpuOutput, ReplacesAFileThroughALinkAndKeepsItsPermissions) {
  const Sample sample("si_dat");
  write_file(sample / "rho.npy", "earlier result");
  std::filesystem::permissions(sample / "rho.npy", std::filesystem::perms(0640));
  std::filesystem::create_symlink("rho.npy", sample / "link.npy");
  EXPECT_TRUE(ended(sample.density({"-o", sample / "link.npy"}), 0));
  EXPECT_TRUE(std::filesystem::is_symlink(sample / "link.npy"));
  EXPECT_EQ(read_file(sample / "rho.npy").substr(1, 5), "NUMPY");
  EXPECT_EQ(std::filesystem::status(sample / "rho.npy").permissions(), std::filesystem::perms(0640));
}

TEST(CpuOutput, FollowsLinksToAFileThatDoesNotExistYet) {
  const Sample sample("si_dat");
  std::filesystem::create_directory(sample / "scratch");
  std::filesystem::create_symlink("scratch/link.npy", sample / "link.npy");
  std::filesystem::create_symlink("rho.npy", sample / "scratch/link.npy");
  EXPECT_TRUE(ended(sample.density({"-o", sample / "link.npy"}), 0));
  EXPECT_TRUE(std::filesystem::is_symlink(sample / "link.npy"));
  EXPECT_EQ(read_file(sample / "scratch/rho.npy").substr(1, 5), "NUMPY");
}

}  // namespace
}  // namespace test
