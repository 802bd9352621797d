#include "indexed/gpu_thread.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <vector>

namespace {

using namespace psk;
using namespace psk::indexed;

// The indices reverse the list, so a scatter and a gather do the same.
std::vector<double> run_grid(Index count, bool scatter) {
  std::vector<int> indices(count);
  std::iota(indices.rbegin(), indices.rend(), 0);
  std::vector<double> x(count);
  std::iota(x.rbegin(), x.rend(), 1);
  std::vector<double> y(count + 1);
  Transfer job = {};
  job.scatter = scatter;
  job.count = count;
  job.indices = {indices.data(), 1, false};
  job.x = {reinterpret_cast<char*>(x.data()), 0, 1};
  job.y = {reinterpret_cast<char*>(y.data()), 0, 1};
  for (Index block = 0; block < blocks_per_band<double>(count); ++block) {
    for (int thread = 0; thread < block_threads; ++thread) add_terms<double, 8>(job, 1.0, 0, block, thread);
  }
  return y;
}

TEST(IndexedGpuThread, TheGridAddsEachTermOnce) {
  for (const Index count : {1, 255, 256, 257, 1023, 1024, 1025, 3000}) {
    std::vector<double> expected(count + 1);
    std::iota(expected.begin(), expected.end() - 1, 1);
    EXPECT_EQ(run_grid(count, true), expected);
    EXPECT_EQ(run_grid(count, false), expected);
  }
}

}  // namespace
