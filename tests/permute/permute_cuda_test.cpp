
#include "permute/staged.hpp"
#include "support/backend.hpp"
#include "support/cuda.hpp"
#include "support/threads.hpp"

namespace test {
namespace {

using psikern::buffer;
using psikern::view;

TEST(CudaPermute, EightThreadsOnTheirOwnStreams) {
  const Scenario common(PSIKERN_FLOAT64, {23, 9, 40}, {2, 0, 1});
  const psikern::permutation shared_plan(view<double>(nullptr, {23, 9, 40}), common.axes,
                                         view<double>(nullptr, {40, 23, 9}));
  on_eight_threads([&](int seed) {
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
  });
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

}  // namespace
}  // namespace test
