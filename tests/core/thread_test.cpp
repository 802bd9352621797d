#include "psikern/thread.hpp"

#include <thread>

#include "psikern/buffer.hpp"
#include "psikern/elementwise.hpp"
#include "psikern/planewave.hpp"
#include "psikern/reduce.hpp"
#include "support/backend.hpp"
#include "support/threads.hpp"

namespace {

TEST(ThreadContext, IsOnePerThread) {
  const psikern_device device = test::make_context().info().device;
  const psikern_context* mine = psikern::thread_context(device).handle();
  EXPECT_EQ(psikern::thread_context(device).handle(), mine);
  std::thread([&] { EXPECT_NE(psikern::thread_context(device).handle(), mine); }).join();
  psikern::release_thread_contexts();
  psikern::context again = psikern::thread_context(device);
  EXPECT_EQ(again.info().device.type, device.type);
  EXPECT_NO_THROW(psikern::synchronize_device(again));
}

// Some release their contexts and the others leave that to their end, where LeakSanitizer would see a lapse.
TEST(ThreadContext, ManyThreadsMakeTheirsAndKeepTheirOwnErrors) {
  const psikern_device device = test::make_context().info().device;
  test::on_eight_threads([&](int thread) {
    for (int round = 0; round < 4; ++round) {
      if (thread % 2 == 0) psikern::release_thread_contexts();
      psikern::context ctx = psikern::thread_context(device);
      EXPECT_EQ(psikern::buffer<int>(ctx, 1, {thread}).download(ctx).at(0), thread);
      EXPECT_TRUE(test::refused("device.index is " + std::to_string(1 + thread), [&] {
        psikern::thread_context({PSIKERN_DEVICE_CPU, 1 + thread});
      }));
    }
  });
}

TEST(ThreadContext, RefusesWhatNamesNoDevice) {
  int stream = 0;
  EXPECT_TRUE(test::refused("unknown type 0", [] { psikern::thread_context({}); }));
  EXPECT_TRUE(test::refused("device.index is 1", [] { psikern::thread_context({PSIKERN_DEVICE_CPU, 1}); }));
  EXPECT_TRUE(test::refused("stream", [&] { psikern::thread_context({PSIKERN_DEVICE_CPU, 0}, &stream); }));
}

// A route outlives its expression, so it alone takes no temporary.
static_assert(!std::is_constructible_v<psikern::drop_in_route, psikern::context>);

TEST(DropInRoute, ItsContextCanBePassedInline) {
  psikern::context ctx = test::make_context();
  const psikern::drop_in_route route(ctx);
  psikern::buffer<std::complex<double>> psi(psikern::drop_in_context(), 1);
  psikern::buffer<std::complex<double>> field(psikern::drop_in_context(), {2, 3, 4});
  const std::vector<int> origin = {0, 0, 0};
  const psikern::sphere waves(psikern::grid(test::make_context(), {2, 3, 4}),
                              psikern::view(origin.data(), {1, 3}));
  psikern::fill(psikern::drop_in_context(), psi, 0.5);
  psikern::to_grid(psikern::drop_in_context(), waves, psi, field);
  EXPECT_EQ(psikern::sum(psikern::drop_in_context(), field), 12.0);
}

TEST(DropInRoute, NestsAndAffectsOneThread) {
  psikern::context outer = test::make_context();
  psikern::context inner = test::make_context();
  const psikern::drop_in_route route(outer);
  {
    const psikern::drop_in_route nested(inner);
    EXPECT_EQ(psikern::drop_in_context().handle(), inner.handle());
    std::thread([] { EXPECT_EQ(psikern_route_drop_ins(nullptr), nullptr); }).join();
  }
  EXPECT_EQ(psikern::drop_in_context().handle(), outer.handle());
}

TEST(CpuDropInRoute, WithoutAGpuTheDefaultSaysWhy) {
  std::int32_t gpus = 0;
  if (psikern_cuda_device_count(&gpus) == PSIKERN_SUCCESS) GTEST_SKIP() << "this machine has a GPU";
  EXPECT_TRUE(test::fails(PSIKERN_UNAVAILABLE, "no usable GPU", [] { psikern::drop_in_context(); }));
}

TEST(CudaDropInRoute, TheDefaultIsTheCurrentDeviceAndTheDefaultStream) {
  const psikern_device current = {PSIKERN_DEVICE_CUDA, psikern::cuda_current_device()};
  EXPECT_EQ(psikern::drop_in_context().handle(), psikern::thread_context(current).handle());
  EXPECT_EQ(psikern::drop_in_context().info().stream, nullptr);
}

}  // namespace
