// CUDA graphs of every family, and captures that other work must not disturb.
#include <optional>
#include <thread>

#include "compat/gate.hpp"
#include "stress/workload.hpp"
#include "support/cuda.hpp"

namespace stress {
namespace {

class CudaGraphs : public testing::Test {
 protected:
  CudaGraphs() { work.run(plans); }

  void expect_replay(const test::Graph& graph, int seed) {
    work.load(seed);
    graph.replay();
    EXPECT_TRUE(work.is_right());
  }

  // Does `action` in the middle of a capture, which must come out whole.
  void expect_capture_survives(const char* what, const std::function<void()>& action) {
    SCOPED_TRACE(what);
    const test::Graph graph(stream, [&] {
      work.run(plans, steps().front());
      action();
    });
    work.load(0);
    graph.replay();
    EXPECT_TRUE(work.is_right(steps().front()));
  }

  const test::Stream stream;
  psikern::context ctx = stream.context({1 << 26});
  const Plans plans{ctx};
  Workload work{ctx};
};

TEST_F(CudaGraphs, ReplayOnNewDataAfterTheScratchHasGrownAndEqualPlansHaveEnded) {
  ASSERT_EQ(plans.fused.prepare(psikern::kernel::potential), psikern::path::pruned);
  ASSERT_EQ(plans.general.prepare(psikern::kernel::potential), psikern::path::general);
  const test::Graph graph(stream, [&] { work.run(plans); });
  expect_replay(graph, 1);
  expect_replay(graph, 2);

  // Packs 16 MiB of a repeated value.
  const Index held = ctx.info().scratch_bytes;
  const psikern::buffer<double> one(ctx, 1, {1});
  const psikern::view<const double> row(one.data(), {1, 1 << 20}, {0, 0});
  psikern::buffer<double> product(ctx, {1, 1});
  psikern::gemm(ctx, 1, row, row.transposed(), 0, product);
  EXPECT_GT(ctx.info().scratch_bytes, 2 * held);
  work.run(Plans(ctx));
  // Would take over the memory of anything that was freed too early.
  const psikern::buffer<char> litter(ctx, held, std::vector<char>(held, 1));
  expect_replay(graph, 1);
  EXPECT_EQ(litter.download(ctx), std::vector<char>(held, 1));
}

TEST_F(CudaGraphs, AFirstCallIsCapturedOrRefusedWhole) {
  psikern::context fresh = stream.context();
  const Plans unused(fresh);
  work.load(0);
  for (const Step& step : steps()) {
    psikern_status status = PSIKERN_SUCCESS;
    test::Graph(stream, [&] {
      try {
        work.run(fresh, unused, step);
      } catch (const psikern::error& error) {
        status = error.status();
      }
    }).replay();
    EXPECT_TRUE(status == PSIKERN_CAPTURING ? work.is_untouched(step) : work.is_right(step)) << step.name;
  }
}

// Left out under compute-sanitizer, which itself waits for the device when kernels are unloaded.
using CudaGraphsLarge = CudaGraphs;

TEST_F(CudaGraphsLarge, ACaptureSurvivesTheWholeLifeOfAContextOnAnotherThread) {
  const test::Stream other;
  std::optional<psikern::context> context;
  std::optional<Plans> own;
  std::optional<Workload> own_work;
  const auto meanwhile = [&](const char* what, const std::function<void()>& action) {
    expect_capture_survives(what, [&] { std::thread([&] { EXPECT_NO_THROW(action()); }).join(); });
  };
  meanwhile("planning", [&] {
    own.emplace(context.emplace(other.context()));
    own_work.emplace(*context);
  });
  // Not while cuFFT makes a plan.
  const auto uses_cufft = [](const Step& step) { return step.name.rfind("general", 0) == 0; };
  own_work->run(*own, *std::find_if(steps().begin(), steps().end(), uses_cufft));
  own_work->load(0);
  meanwhile("first calls", [&] {
    own_work->run(*own);
    EXPECT_TRUE(own_work->is_right());
    EXPECT_EQ(psikern::norm(*context, psikern::buffer<double>(*context, 2, {3, 4})), 5);
  });
  meanwhile("ending the plans", [&] { own.reset(); });
  meanwhile("ending the context", [&] {
    own_work.reset();
    context.reset();
  });
}

// As a garbage collector may do.
TEST_F(CudaGraphsLarge, ACaptureSurvivesTheEndOfPlansAndContextsOnItsOwnThread) {
  std::optional<psikern::context> context = stream.context();
  std::optional<Plans> own(*context);
  for (const Step& step : steps()) work.run(*context, *own, step);
  expect_capture_survives("ending the plans", [&] { own.reset(); });
  expect_capture_survives("ending the context", [&] { context.reset(); });
}

TEST_F(CudaGraphs, TheAllocatorGetsABlockBackOnlyAfterAReplayOnAnotherStream) {
  const test::Stream other;
  struct Lender {
    psikern::buffer<char> block;
    cudaStream_t replaying;
    cudaError_t state_at_release;
  } lender = {{ctx, 1 << 20}, other.get(), cudaErrorUnknown};
  const auto allocate = [](void* user, std::int64_t) -> void* {
    return static_cast<Lender*>(user)->block.data();
  };
  const auto release = [](void* user, void*, std::int64_t) {
    auto& self = *static_cast<Lender*>(user);
    self.state_at_release = cudaStreamQuery(self.replaying);
  };
  std::optional<psikern::context> lent =
      stream.context({1 << 20, psikern::isa::automatic, {allocate, release, &lender}});
  const psikern::buffer<double> x(ctx, 100000);
  psikern::buffer<double> total(ctx, 1);
  psikern::sum(*lent, x, total);
  const test::Graph graph(stream, [&] { psikern::sum(*lent, x, total); });
  ctx.synchronize();
  const host::Gate gate(other.get(), std::chrono::milliseconds(100));
  graph.replay(other);
  lent.reset();
  EXPECT_EQ(lender.state_at_release, cudaSuccess);
}

TEST_F(CudaGraphsLarge, AThousandLeaveMemoryLevel) {
  expect_level_memory(1000, [&](int cycle) {
    const test::Graph graph(stream, [&] { work.run(plans); });
    if (cycle % 50 == 49) expect_replay(graph, 0);
  });
}

}  // namespace
}  // namespace stress
