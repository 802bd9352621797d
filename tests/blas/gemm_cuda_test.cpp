#include "psikern/blas.hpp"
#include "psikern/buffer.hpp"
#include "support/backend.hpp"
#include "support/cuda.hpp"

namespace {

using Doubles = std::vector<double>;

// A long inner side makes cuBLAS use its workspace, and the broadcast factor is packed.
TEST(CudaGemm, IsCapturedOnceItHasRunAndSurvivesGrowingScratch) {
  const test::Stream stream;
  psikern::context ctx = stream.context();
  const int k = 1 << 16;
  psikern::buffer<double> value(ctx, 1, {1});
  const psikern::buffer<double> ones(ctx, {k, 8}, Doubles(8UL * k, 1));
  psikern::buffer<double> c(ctx, {8, 8});
  const auto multiply = [&] {
    psikern::gemm(ctx, 1, psikern::view<double>(value.data(), {8, k}, {0, 0}), ones, 0, c);
  };
  const test::Graph too_early(stream,
                              [&] { EXPECT_TRUE(test::fails(PSIKERN_CAPTURING, "run it once", multiply)); });
  multiply();
  const test::Graph graph(stream, multiply);

  psikern::buffer<double> larger(ctx, {64, 8});
  psikern::gemm(ctx, 1, psikern::view<double>(value.data(), {64, k}, {0, 0}), ones, 0, larger);
  value.upload(ctx, Doubles{3}.data(), 1);
  graph.replay();
  EXPECT_EQ(c.download(ctx), Doubles(64, 3.0 * k));
  EXPECT_EQ(larger.download(ctx), Doubles(512, k));
}

}  // namespace
