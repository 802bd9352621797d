// What needs processes of its own. Each test starts this program again, and does its work there.
// They are Large in that compute-sanitizer leaves them out.
#include <unistd.h>

#include <cstdlib>
#include <optional>
#include <thread>

#include "stress/workload.hpp"
#include "support/program.hpp"

namespace stress {
namespace {

bool is_child() { return std::getenv("PSIKERN_TEST_CHILD") != nullptr; }

void expect_child_passes(const std::string& variables = "") {
  const testing::TestInfo& info = *testing::UnitTest::GetInstance()->current_test_info();
  const std::string filter = std::string("--gtest_filter=") + info.test_suite_name() + "." + info.name();
  const std::string setup =
      "unset GTEST_TOTAL_SHARDS GTEST_SHARD_INDEX; export PSIKERN_TEST_CHILD=1 " + variables;
  EXPECT_TRUE(
      test::ended(test::run_program("test_stress", {"cuda", filter}, setup), 0, {"PASSED  ] 1 test"}));
}

// Has run every step once.
struct Veteran {
  Veteran() {
    work.run(plans);
    EXPECT_TRUE(work.is_right());
  }

  psikern::context ctx = test::make_context();
  const Plans plans{ctx};
  Workload work{ctx};
};

TEST(CudaProcessLarge, SeveralFillOneKernelCacheAtOnce) {
  if (is_child()) {
    const Veteran veteran;
    EXPECT_EQ(veteran.plans.fused.prepare(psikern::kernel::potential), psikern::path::pruned);
    return;
  }
  namespace fs = std::filesystem;
  const fs::path folder = fs::temp_directory_path() / ("psikern-cache-" + std::to_string(getpid()));
  const std::string cache = "PSIKERN_CACHE_DIR=" + test::shell_word(folder);
  const auto files = [&] { return std::distance(fs::directory_iterator(folder), {}); };
  expect_child_passes(cache);
  const auto of_one_process = files();
  EXPECT_GT(of_one_process, 0);
  fs::remove_all(folder);
  std::vector<std::thread> parents(4);
  for (std::thread& parent : parents) parent = std::thread(expect_child_passes, cache);
  for (std::thread& parent : parents) parent.join();
  EXPECT_EQ(files(), of_one_process);
  expect_child_passes(cache + " PSIKERN_NVRTC=libpsikern-no-such-library.so");
  fs::remove_all(folder);
}

std::optional<Veteran> outlives_the_runtime;

TEST(CudaProcessLarge, StaticContextsAndPlansEndAfterCudasLibraries) {
  if (!is_child()) return expect_child_passes();
  static std::optional<Veteran> outlives_cublas_and_cufft;
  outlives_cublas_and_cufft.emplace();
  outlives_the_runtime.emplace();
}

TEST(CudaProcessLarge, AForkedChildHasTheCpuAndIsToldWhyNotTheGpu) {
  if (!is_child()) return expect_child_passes();
  Veteran veteran;
  const pid_t child = fork();
  if (child == 0) {
    psikern::context cpu = psikern::context::cpu(1);
    Workload work(cpu);
    work.run(Plans(cpu));
    EXPECT_TRUE(work.is_right());
    EXPECT_TRUE(test::fails(PSIKERN_DEVICE_ERROR, "CUDA failed", [&] { veteran.work.run(veteran.plans); }));
    (void)std::fflush(stdout);
    _exit(HasFailure() ? 1 : 0);
  }
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
}

TEST(CudaProcessLarge, AfterAFaultEveryCallSaysSoAndTheCpuStillWorks) {
  if (!is_child()) return expect_child_passes();
  Veteran veteran;
  psikern::context& ctx = veteran.ctx;
  const psikern::buffer<Index> out_of_range(ctx, 1, {Index{1} << 40});
  const psikern::buffer<double> x(ctx, 1);
  psikern::buffer<double> y(ctx, 1);
  psikern::gather_add_unchecked(ctx, out_of_range, 1, x, y);
  EXPECT_TRUE(test::fails(PSIKERN_DEVICE_ERROR, "illegal memory access", [&] { ctx.synchronize(); }));
  for (const Step& step : steps()) {
    EXPECT_TRUE(test::fails(PSIKERN_DEVICE_ERROR, " failed while ", [&] {
      veteran.work.run(veteran.plans, step);
    })) << step.name;
  }
  psikern::context cpu = psikern::context::cpu(1);
  EXPECT_EQ(psikern::norm(cpu, std::vector<double>{3, 4}), 5);
}

}  // namespace
}  // namespace stress
