// Streams, graphs and huge arrays, for maps and reductions together.
#include <chrono>
#include <thread>

#include "psikern/bands.hpp"
#include "psikern/elementwise.hpp"
#include "psikern/reduce.hpp"
#include "support/backend.hpp"
#include "support/cuda.hpp"
#include "support/literal.hpp"
#include "support/sparse.hpp"

namespace {

using psikern::buffer;
using test::Index;

TEST(CudaReduce, KeepsToTheContextsStream) {
  const test::Stream stream;
  psikern::context ctx = stream.context();
  buffer<double> x(ctx, 100000);
  const auto steps = [&](double value) {
    psikern::fill(ctx, x, value);
    psikern::scale(ctx, x, 2);
    return psikern::sum(ctx, x).real();
  };
  ASSERT_EQ(steps(1), 200000);  // loading a kernel may wait for the device
  const auto pause = [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(20)); };
  ASSERT_EQ(cudaLaunchHostFunc(stream.get(), pause, nullptr), cudaSuccess);
  x.clear(ctx);
  EXPECT_EQ(steps(7), 1400000);
}

TEST(CudaReduce, ReplaysFromAGraphAfterTheScratchHasGrown) {
  const test::Stream stream;
  psikern::context ctx = stream.context();
  buffer<double> x(ctx, 10000);
  buffer<double> total(ctx, 1);
  const auto steps = [&] {
    psikern::scale(ctx, x, 2);
    psikern::sum(ctx, x, total);
  };
  steps();
  const test::Graph graph(stream, steps);
  const Index held = ctx.info().scratch_bytes;
  EXPECT_EQ(psikern::norm(ctx, buffer<double>(ctx, 300000)), 0);
  EXPECT_GT(ctx.info().scratch_bytes, held);
  for (const double value : {3, 5}) {
    psikern::fill(ctx, x, value);
    graph.replay();
    EXPECT_EQ(total.download(ctx)[0], 20000 * value);
  }
}

TEST(CudaReduce, NormalizesShortAndLongBandsFromAGraph) {
  const test::Stream stream;
  psikern::context ctx = stream.context();
  for (const Index root : {16, 256}) {
    buffer<double> psi(ctx, {3, root * root});
    buffer<double> norms(ctx, 3);
    const auto normalize = [&] { psikern::band_normalize(ctx, psi, norms); };
    normalize();
    const test::Graph graph(stream, normalize);
    psikern::fill(ctx, psi, 2);
    graph.replay();
    EXPECT_EQ(norms.download(ctx), std::vector<double>(3, 2.0 * root));
    EXPECT_EQ(psikern::sum(ctx, psi).real(), 3 * root);
  }
}

TEST(CudaReduce, RefusesAHostResultDuringCaptureAndWritesNothing) {
  const test::Stream stream;
  psikern::context ctx = stream.context();
  auto x = test::vector_of(ctx, {-3, 4});
  EXPECT_EQ(psikern::norm(ctx, x), 5);
  const test::Graph graph(stream, [&] {
    EXPECT_TRUE(test::fails(PSIKERN_CAPTURING, "wait", [&] { psikern::clamp_min_max(ctx, x, 0, 1); }));
    EXPECT_TRUE(test::fails(PSIKERN_CAPTURING, "wait", [&] { psikern::dot(ctx, x, x); }));
    psikern::scale(ctx, x, 2);
  });
  graph.replay();
  EXPECT_EQ(x.download(ctx), (std::vector<double>{-6, 8}));
}

TEST(CudaReduce, RefusesPageableMemory) {
  psikern::context ctx = test::make_context();
  std::vector<double> on_host(3);
  EXPECT_TRUE(test::refused("x is in pageable", [&] { psikern::sum(ctx, on_host); }));
  EXPECT_TRUE(test::refused("x is in pageable", [&] { psikern::fill(ctx, on_host, 1); }));
}

TEST(CudaReduce, CoversALargeArrayOfMoreThanTwoToThe32Elements) {
  psikern::context ctx = test::make_context();
  constexpr Index rows = (Index{1} << 31) + 5;
  test::Sparse<float> memory(ctx, 2 * rows);
  if (!memory.allocated()) GTEST_SKIP() << "needs 16 GiB";
  const psikern::view<float> all(memory.data(), 2 * rows);
  psikern::fill(ctx, all, 1);
  psikern::scale_columns(ctx, psikern::view<float>(memory.data(), {rows, 2}),
                         test::vector_of<float>(ctx, {2, 3}));
  EXPECT_EQ(psikern::sum(ctx, all).real(), 5 * rows);

  memory.set(2 * rows - 3, -7);
  EXPECT_EQ(psikern::clamp_min_max(ctx, all, 3, 4).min, -7);
  buffer<double> squares(ctx, 2);
  const psikern::view<float> bands(memory.data(), {2, rows});
  psikern::band_dot(ctx, bands, bands, squares);
  EXPECT_EQ(squares.download(ctx), std::vector<double>(2, 9.0 * rows));
}

}  // namespace
