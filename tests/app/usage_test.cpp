// Arguments, exit statuses and the output file.
#include "sample.hpp"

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

TEST(CpuUsage, WithoutAGpuAutoTakesTheCpuAndCudaFails) {
  EXPECT_TRUE(ended(command({"info"}, hide_gpus), 0, {"GPU              none"}));
  EXPECT_TRUE(ended(command({"density", silicon}, hide_gpus), 0, {"CPU"}));
  EXPECT_TRUE(ended(command({"density", silicon, "--device", "cuda"}, hide_gpus), 1, {"cuda"}));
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
}

TEST(CpuUsage, ThePathIsTheFolderOrItsXml) {
  for (const std::string& path : {silicon + "/", silicon + "/" + xml_name}) {
    EXPECT_TRUE(ended(command({"density", path, "--device", "cpu", "--check"}), 0));
  }
  EXPECT_TRUE(ended(command({"density", "absent.save"}), 1, {"absent.save: no such file or folder"}));
}

TEST(CpuOutput, UnusableNamesAreRefused) {
  const Sample sample("si_dat");
  std::filesystem::create_directory(sample / "folder.npy");
  EXPECT_TRUE(ended(sample.density({"-o", sample / "rho.txt"}), 1, {"rho.txt", ".cube or .npy"}));
  EXPECT_TRUE(ended(sample.density({"-o", sample / "absent/rho.npy"}), 1, {"rho.npy: cannot be written"}));
  EXPECT_TRUE(ended(sample.density({"-o", sample / "folder.npy"}), 1, {"folder.npy: is not a regular file"}));
}

TEST(CpuOutput, AFailedWriteLeavesTheOldFileWhole) {
  const Sample sample("si_dat");
  write_file(sample / "rho.cube", "earlier result");
  const auto files = sample.file_count();
  EXPECT_TRUE(ended(sample.density({"-o", sample / "rho.cube"}, "trap '' XFSZ; ulimit -f 8"), 1,
                    {"rho.cube: cannot be written"}));
  EXPECT_EQ(read_file(sample / "rho.cube"), "earlier result");
  EXPECT_EQ(sample.file_count(), files);
}

TEST(CpuOutput, ReplacesAFileThroughALink) {
  const Sample sample("si_dat");
  write_file(sample / "rho.npy", "earlier result");
  std::filesystem::create_symlink("rho.npy", sample / "link.npy");
  EXPECT_TRUE(ended(sample.density({"-o", sample / "link.npy"}), 0));
  EXPECT_TRUE(std::filesystem::is_symlink(sample / "link.npy"));
  EXPECT_EQ(read_file(sample / "rho.npy").substr(1, 5), "NUMPY");
}

}  // namespace
}  // namespace test
