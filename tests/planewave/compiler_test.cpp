// The planner, NVRTC and the kernel cache, none of which needs a GPU.
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "gpu/kernel_cache.hpp"
#include "planewave/gpu/planner.hpp"
#include "planewave/gpu/program.hpp"
#include "planewave/host_device.hpp"
#include "support/threads.hpp"

namespace {

using namespace psk::planewave;
namespace fs = std::filesystem;
namespace gpu = psk::gpu;

using test::hopper;
constexpr gpu::Limits turing = {75, 40, 65536, 65536};

std::vector<Candidate> shapes(std::array<psk::Index, 3> extents, Kernel kernel, const gpu::Limits& limits,
                              int precision = PSIKERN_FLOAT64, bool pruned = true) {
  psikern_grid_options options = {};
  options.precision = precision;
  const Box box = checked_box(extents.data(), options);
  return candidate_shapes(box, kernel, pruned ? Pruning{box.bound, box.bound} : unpruned(box), limits);
}

TEST(Planner, FusesEverySmoothCubeUpTo256) {
  for (psk::Index n = 1; n <= 256; ++n) {
    for (const Kernel kernel : {Kernel::density, Kernel::spinor_potential, Kernel::exchange}) {
      const std::vector<Candidate> found = shapes({n, n, n}, kernel, hopper);
      ASSERT_EQ(!found.empty(), rough_part(n, 13) == 1) << n;
      if (found.empty()) continue;
      const Shape& shape = found.front().shape;
      EXPECT_LE(shape.shared_bytes(Entry::planes), hopper.shared_per_block);
      for (const GpuLine& line : shape.line[inward]) EXPECT_EQ(line.extent(), n);
    }
  }
}

TEST(Compiler, CompilesAFewBoxes) {
  struct Case {
    std::vector<Candidate> candidates;
    gpu::Limits limits;
    std::vector<Entry> entries;
  };
  const Case cases[] = {
      {shapes({128, 128, 128}, Kernel::density, hopper), hopper, {Entry::columns_in, Entry::planes}},
      {shapes({125, 64, 200}, Kernel::potential, hopper), hopper, {Entry::planes, Entry::scaled_columns_out}},
      {shapes({22, 26, 21}, Kernel::spinor_potential, hopper, PSIKERN_FLOAT32, false),
       hopper,
       {Entry::planes, Entry::columns_out}},
      {shapes({72, 72, 72}, Kernel::to_grid, turing), turing, {Entry::scaled_columns_in, Entry::planes}},
      {shapes({500, 343, 512}, Kernel::potential, hopper),
       hopper,
       {Entry::lines_in, Entry::planes, Entry::lines_out}},
      {shapes({1, 1, 1}, Kernel::to_sphere, turing), turing, {Entry::planes, Entry::columns_out}},
      {shapes({144, 144, 144}, Kernel::exchange, hopper, PSIKERN_FLOAT64, false),
       hopper,
       {Entry::pairs_out, Entry::turn, Entry::turned_pairs_in, Entry::pairs_in}}};
  for (const auto& [candidates, limits, entries] : cases) {
    for (const Entry entry : entries) {
      const auto compiled = gpu::compile(program_of(candidates.at(0).shape, entry, kernel_headers()),
                                         limits.compute_capability);
      ASSERT_TRUE(compiled.has_value());
      EXPECT_EQ(compiled->cubin.substr(1, 3), "ELF");
    }
  }
}

TEST(Compiler, GivesNothingForAGpuThatItDoesNotKnow) { EXPECT_FALSE(gpu::compile({"", {}}, 11).has_value()); }

class KernelCache : public testing::Test {
 protected:
  void SetUp() override { setenv("PSIKERN_CACHE_DIR", folder_.c_str(), 1); }
  void TearDown() override {
    unsetenv("PSIKERN_CACHE_DIR");
    unsetenv("PSIKERN_NVRTC");
    fs::remove_all(folder_);
  }

  fs::path only_file() const {
    const std::vector<fs::path> files(fs::directory_iterator(folder_), {});
    EXPECT_EQ(files.size(), 1U);
    return files.at(0);
  }

  const fs::path folder_ = fs::temp_directory_path() / ("psikern cache " + std::to_string(getpid()));
};

TEST_F(KernelCache, ReturnsOnlyWhatIsWhole) {
  const std::string cubin("code\0\nmore", 10);
  gpu::write_cached("key", cubin);
  EXPECT_EQ(gpu::read_cached("key"), cubin);
  EXPECT_FALSE(gpu::read_cached("another key"));
  std::fstream(only_file(), std::ios::in | std::ios::out).seekp(-2, std::ios::end).put('X');
  EXPECT_FALSE(gpu::read_cached("key"));
  gpu::write_cached("key", cubin);
  for (const std::uintmax_t size : {fs::file_size(only_file()) - 1, std::uintmax_t{3}, std::uintmax_t{0}}) {
    fs::resize_file(only_file(), size);
    EXPECT_FALSE(gpu::read_cached("key"));
  }
}

TEST_F(KernelCache, ServesAnotherProcessThatHasNoCompiler) {
  const gpu::Program program = {"extern \"C\" __global__ void shared_on_disk() {}", {}};
  EXPECT_EXIT(_exit(gpu::cached_cubin(program, 90) ? 0 : 1), testing::ExitedWithCode(0), "");
  setenv("PSIKERN_NVRTC", "libpsikern-no-such-library.so", 1);
  EXPECT_TRUE(gpu::cached_cubin(program, 90).has_value());
}

// Whether a process finds the entry whole each time that it has written it, whoever else does so meanwhile.
bool rewrites_safely(const gpu::Program& program) {
  const std::string cubin(300000, 'c');
  for (int turn = 0; turn < 20; ++turn) {
    gpu::write_cached("key", cubin);
    if (gpu::read_cached("key") != cubin) return false;
  }
  return gpu::cached_cubin(program, 90).has_value();
}

TEST_F(KernelCache, IsFilledBySeveralProcessesAtOnce) {
  const gpu::Program program = {"extern \"C\" __global__ void contested() {}", {}};
  std::vector<pid_t> children(6);
  for (pid_t& child : children) {
    if ((child = fork()) == 0) _exit(rewrites_safely(program) ? 0 : 1);
  }
  for (const pid_t child : children) {
    int status = -1;
    EXPECT_EQ(waitpid(child, &status, 0), child);
    EXPECT_EQ(status, 0);
  }
  EXPECT_EQ(std::distance(fs::directory_iterator(folder_), {}), 2);
  setenv("PSIKERN_NVRTC", "libpsikern-no-such-library.so", 1);
  EXPECT_TRUE(gpu::cached_cubin(program, 90).has_value());
}

TEST_F(KernelCache, IsFilledBySeveralThreadsAtOnce) {
  test::on_eight_threads([](int thread) {
    for (int turn = 0; turn < 2; ++turn) {
      const std::string name = "of_threads_" + std::to_string((thread + turn) % 2);
      const auto cubin = gpu::cached_cubin({"extern \"C\" __global__ void " + name + "() {}", {}}, 90);
      EXPECT_NE(cubin.value_or("").find(name), std::string::npos);
    }
  });
  EXPECT_EQ(std::distance(fs::directory_iterator(folder_), {}), 2);
}

void start_often_and_exit(const gpu::Program& program) {
  for (int turn = 0; turn < 8; ++turn) gpu::start_caching(program, 90);
  std::exit(0);
}

TEST_F(KernelCache, CompilesOnceInTheBackgroundAndEndsBeforeTheProcess) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  setenv("PSIKERN_CACHE_DIR", "", 1);
  setenv("PSIKERN_LOG", "1", 1);
  EXPECT_EXIT(start_often_and_exit({"extern \"C\" __global__ void once() {}", {}, "once"}),
              testing::ExitedWithCode(0), "^psikern: compiled once in [0-9]+ ms\n$");
  unsetenv("PSIKERN_LOG");
}

TEST_F(KernelCache, CompilesWhereTheFolderCannotBeWrittenAndRemembers) {
  std::ofstream(folder_) << "a file in the folder's place";
  const gpu::Program program = {"extern \"C\" __global__ void remembered() {}", {}};
  const std::optional<std::string> cubin = gpu::cached_cubin(program, 90);
  ASSERT_TRUE(cubin.has_value());
  setenv("PSIKERN_NVRTC", "libpsikern-no-such-library.so", 1);
  EXPECT_EQ(gpu::cached_cubin(program, 90), cubin);
  EXPECT_FALSE(gpu::cached_cubin(program, 80).has_value());
}

}  // namespace
