#include <thread>

#include "permute/staged.hpp"
#include "support/backend.hpp"
#include "support/cuda.hpp"

namespace test {
namespace {

using psikern::buffer;
using psikern::view;

TEST(CudaPermute, EightThreadsOnTheirOwnStreams) {
  const Scenario common(PSIKERN_FLOAT64, {23, 9, 40}, {2, 0, 1});
  const psikern::permutation shared_plan(view<double>(nullptr, {23, 9, 40}), common.axes,
                                         view<double>(nullptr, {40, 23, 9}));
  const auto work = [&](int seed) {
    const Stream stream;
    auto ctx = stream.context();
    Random random(seed);
    for (int turn = 0; turn < 6; ++turn) {
      Staged own(ctx, Scenario::random(random, 10000), random);
      Staged same(ctx, common, random);
      own.permute(own.plan());  // the plan ends while its kernel is queued
      same.permute(shared_plan);
      EXPECT_TRUE(own.is_right());
      EXPECT_TRUE(same.is_right());
    }
  };
  std::vector<std::thread> threads(8);
  for (int seed = 0; seed < 8; ++seed) threads[seed] = std::thread(work, seed);
  for (std::thread& thread : threads) thread.join();
}

TEST(CudaPermute, GraphOutlivesItsPlansAndReplaysOnNewInput) {
  const Stream stream;
  auto ctx = stream.context();
  buffer<float> in(ctx, {2, 2});
  buffer<float> out(ctx, {2, 2});
  const Graph graph(stream, [&] {
    const psikern::permutation plan(in, {1, 0}, out);
    psikern::permute(ctx, in, {1, 0}, out);
    psikern::permute_grouped(ctx, {{plan.handle(), in.data(), out.data()}}, 10, 1);
  });
  for (const float first : {1.0F, 5.0F}) {
    const float values[] = {first, 2, 3, 4};
    in.upload(ctx, values, 4);
    graph.replay();
    EXPECT_EQ(out.download(ctx), (std::vector<float>{11 * first, 33, 22, 44}));
  }
}

TEST(CudaPermute, RefusesPageableMemory) {
  auto ctx = make_context();
  const std::vector<float> in(4);
  buffer<float> out(ctx, 4);
  const psikern::permutation plan(in, {0}, out);
  EXPECT_TRUE(
      refused("x is in pageable", [&] { psikern::permute_planned(ctx, plan, in.data(), out.data()); }));
}

// The input repeats a stretch of random bytes whose length is prime, so a misplaced element shows. Rows of
// the output are checked all through it, the last among them.
void expect_reversal(const std::vector<Index>& extents) {
  constexpr Index period = 16777213;
  constexpr Index window = 4096;
  auto ctx = make_context();
  Random random(1);
  const std::vector<char> pattern = Scenario(PSIKERN_BYTES1, {period}, {0}).input(random);
  Index size = 1;
  for (const Index extent : extents) size *= extent;
  buffer<char> in(ctx, {size / period + 1, period});
  buffer<char> out(ctx, size);
  const buffer<char> row(ctx, pattern.size(), pattern);
  for (Index first = 0; first < size; first += period) {
    ASSERT_EQ(cudaMemcpy(in.data() + first, row.data(), period, cudaMemcpyDeviceToDevice), cudaSuccess);
  }
  std::vector<Index> axes;
  for (auto axis = static_cast<Index>(extents.size()); axis-- > 0;) axes.push_back(axis);
  const std::vector<Index> reversed(extents.rbegin(), extents.rend());
  psikern::permute(ctx, view<char>(in.data(), extents), axes, view<char>(out.data(), reversed));

  std::vector<char> found(window);
  for (Index k = 0; k <= 200; ++k) {
    const Index first = (size - window) * k / 200;
    psikern::detail::check(psikern_download(ctx.handle(), out.data() + first, window, found.data()));
    for (Index i = 0; i < window; ++i) {
      Index rest = first + i;
      Index source = 0;
      for (const Index extent : extents) {
        source = source * extent + rest % extent;
        rest /= extent;
      }
      ASSERT_EQ(found[i], pattern[source % period]) << "at " << first + i;
    }
  }
}

TEST(CudaPermuteLarge, MoreThanTwoToThe31Elements) { expect_reversal({2048, 1024, 1025}); }
TEST(CudaPermuteLarge, MoreThanTwoToThe32ElementsInThreeRows) { expect_reversal({3, 1500000001}); }
TEST(CudaPermuteLarge, TwentyEightBinaryAxes) { expect_reversal(std::vector<Index>(28, 2)); }

}  // namespace
}  // namespace test
