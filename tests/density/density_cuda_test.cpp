#include "psikern/buffer.hpp"
#include "psikern/density.hpp"
#include "support/backend.hpp"
#include "support/cuda.hpp"

namespace test {
namespace {

TEST(CudaDensity, GraphReplaysWithNewWeights) {
  const Stream stream;
  auto ctx = stream.context();
  const psikern::buffer<double> psi(ctx, {64, 3}, std::vector<double>(192, 2));
  psikern::buffer<double> weights(ctx, 64);
  psikern::buffer<double> rho(ctx, 3);
  const Graph graph(stream, [&] { psikern::accumulate_grid_density(ctx, psi, weights, 0.5, rho); });
  for (const double weight : {1, 10}) {
    weights.upload(ctx, std::vector<double>(64, weight).data(), 64);
    graph.replay();
  }
  EXPECT_EQ(rho.download(ctx), std::vector<double>(3, 11 * 128));
}

TEST(CudaDensity, RefusesWeightsOnTheHost) {
  auto ctx = make_context();
  const psikern::buffer<double> psi(ctx, {2, 3});
  psikern::buffer<double> rho(ctx, 3);
  const std::vector<double> weights(2);
  EXPECT_TRUE(refused("weights is in pageable",
                      [&] { psikern::accumulate_grid_density(ctx, psi, weights, 1, rho); }));
}

}  // namespace
}  // namespace test
