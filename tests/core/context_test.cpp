#include <complex>
#include <cstdlib>
#include <functional>
#include <thread>

#include "psikern/buffer.hpp"
#include "psikern/elementwise.hpp"
#include "psikern/planewave.hpp"
#include "support/backend.hpp"

namespace {

using test::refused;

TEST(Context, ReportsItsSettings) {
  const psikern::context ctx = test::make_context({12345}, 5);
  const psikern_context_info info = ctx.info();
  EXPECT_EQ(ctx.is_cuda(), test::on_cuda());
  EXPECT_EQ(info.threads, test::on_cuda() ? 0 : 5);
  EXPECT_EQ(info.scratch_limit, 12345);
  EXPECT_EQ(info.scratch_bytes, 0);
  EXPECT_EQ(test::make_context().info().scratch_limit, test::on_cuda() ? 1 << 30 : 256 << 20);
}

TEST(Context, TakesANewScratchLimit) {
  psikern::context ctx = test::make_context({12345});
  ctx.set_scratch_limit(777);
  EXPECT_EQ(ctx.info().scratch_limit, 777);
  EXPECT_TRUE(refused("bytes is -1", [&] { ctx.set_scratch_limit(-1); }));
  ctx.set_scratch_limit(0);
  EXPECT_EQ(ctx.info().scratch_limit, test::make_context().info().scratch_limit);
}

TEST(Context, RefusesBadSettings) {
  EXPECT_TRUE(refused("scratch_limit is -1", [] { test::make_context({-1}); }));
  EXPECT_TRUE(refused("psikern_context_create_cpu: threads is -2", [] { psikern::context::cpu(-2); }));
  EXPECT_TRUE(refused("unknown value 9", [] {
    psikern::context::cpu(1, {0, static_cast<psikern::isa>(9)});
  }));
  EXPECT_TRUE(test::fails(PSIKERN_UNAVAILABLE, "", [] { psikern::context::cuda(1000); }));
  EXPECT_EQ(psikern_synchronize(nullptr), PSIKERN_INVALID_ARGUMENT);
  EXPECT_STREQ(psikern_last_error(), "psikern_synchronize: context is null");
}

TEST(CpuContext, TakesOptionsOfAnEarlierSizeButNotOfAnUnknownOne) {
  psikern_context_options options = {8, PSIKERN_ISA_BASELINE, -1, {}};
  psikern_context* ctx = nullptr;
  ASSERT_EQ(psikern_context_create_cpu(1, &options, &ctx), PSIKERN_SUCCESS);
  psikern_context_info info = {12, 0, 0, 0, {}, nullptr, -7, 0};
  ASSERT_EQ(psikern_context_get_info(ctx, &info), PSIKERN_SUCCESS);
  EXPECT_EQ(info.isa, PSIKERN_ISA_BASELINE);
  EXPECT_EQ(info.scratch_limit, -7);
  psikern_context_destroy(ctx);
  for (const std::uint32_t size : {0U, 28U, 1000U}) {
    options.size = size;
    EXPECT_EQ(psikern_context_create_cpu(1, &options, &ctx), PSIKERN_INVALID_ARGUMENT);
  }
}

TEST(CpuContext, TakesItsInstructionSetFromTheEnvironment) {
  setenv("PSIKERN_ISA", "baseline", 1);
  EXPECT_EQ(psikern::context::cpu().info().isa, PSIKERN_ISA_BASELINE);
  setenv("PSIKERN_ISA", "mmx", 1);
  EXPECT_TRUE(refused("PSIKERN_ISA is \"mmx\"", [] { psikern::context::cpu(); }));
  unsetenv("PSIKERN_ISA");
}

// The density of 64 constant bands, on a CPU context whose allocator first asks `grant`.
class AskingContext {
 public:
  explicit AskingContext(std::function<bool(std::int64_t)> grant)
      : grant_(std::move(grant)), context_(test::make_context({0, {}, {allocate, release, this}}, 2)) {}

  psikern::context& get() { return context_; }

  double density_at_origin() {
    const int miller[] = {0, 0, 0, 15, 15, 15, -15, -15, -15};
    const psikern::grid grid(context_, {32, 32, 32});
    const psikern::sphere sphere(grid, psikern::view(miller, {3, 3}));
    psikern::buffer<std::complex<double>> psi(context_, {64, 3});
    psikern::buffer<double> weights(context_, 64), rho(context_, {32, 32, 32});
    psikern::fill(context_, psi, 1.0);
    psikern::fill(context_, weights, 1.0);
    psikern::accumulate_density(context_, sphere, psi, weights, rho);
    return rho.download(context_).at(0);
  }

 private:
  static void* allocate(void* user, std::int64_t bytes) {
    if (!static_cast<AskingContext*>(user)->grant_(bytes)) return nullptr;
    return std::aligned_alloc(64, (bytes + 63) / 64 * 64);
  }
  static void release(void* /*user*/, void* block, std::int64_t /*bytes*/) { std::free(block); }

  std::function<bool(std::int64_t)> grant_;
  psikern::context context_;
};

// The allocator runs in the midst of a call, which makes the meeting certain.
TEST(CpuContext, RefusesASecondThreadDuringACallAndServesItAfterwards) {
  double value = 1;
  psikern::context* shared = nullptr;
  const auto fill = [&] { psikern::fill(*shared, psikern::view(&value, {1}), 2.0); };
  int meetings = 0;
  AskingContext ctx([&](std::int64_t /*bytes*/) {
    std::thread([&] { EXPECT_TRUE(refused("in use by another thread", fill)); }).join();
    ++meetings;
    return true;
  });
  shared = &ctx.get();
  EXPECT_NEAR(ctx.density_at_origin(), 64 * 9, 1e-11);
  EXPECT_GT(meetings, 0);
  EXPECT_EQ(value, 1);
  std::thread(fill).join();
  EXPECT_EQ(value, 2);
}

TEST(CpuContext, TakesSmallerBatchesWhenMemoryIsShort) {
  std::int64_t first = 0;
  AskingContext ctx([&](std::int64_t bytes) {
    if (first == 0) first = bytes;
    return bytes < first;
  });
  EXPECT_NEAR(ctx.density_at_origin(), 64 * 9, 1e-11);
  EXPECT_LT(ctx.get().info().scratch_bytes, first);
}

TEST(Buffer, HoldsWhatWasUploaded) {
  psikern::context ctx = test::make_context();
  psikern::buffer<double> values(ctx, {2, 2});
  EXPECT_EQ(values.download(ctx), std::vector<double>(4, 0.0));
  const double some[] = {1, 2, 3};
  values.upload(ctx, some, 3);
  EXPECT_EQ(values.download(ctx), (std::vector<double>{1, 2, 3, 0}));
  std::vector<double> first(3, -1.0);
  values.download(ctx, first.data(), 2);
  EXPECT_EQ(first, (std::vector<double>{1, 2, -1}));
  EXPECT_TRUE(refused("5 values for 4", [&] { values.download(ctx, first.data(), 5); }));
  EXPECT_TRUE(psikern::buffer<float>(ctx, {3, 0}).download(ctx).empty());
}

TEST(Buffer, RefusesWrongSizes) {
  psikern::context ctx = test::make_context();
  EXPECT_TRUE(refused("2 values for 3", [&] { psikern::buffer<int>(ctx, 3, {1, 2}); }));
  EXPECT_TRUE(refused("out of range", [&] { psikern::buffer<double>(ctx, {1L << 31, 1L << 31}); }));
  EXPECT_TRUE(refused("extent -1", [&] { psikern::buffer<double>(ctx, {2, -1}); }));
}

}  // namespace
