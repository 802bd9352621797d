// Memory that runs out, and memory that must be given back.
#include <atomic>
#include <cstdlib>
#include <new>
#include <optional>

#include "stress/workload.hpp"

namespace {

// When positive, counts allocations down to the one that fails.
std::atomic<int> until_new_fails{0};

}  // namespace

// Out of line, or the compiler pairs `new` with `free` and warns.
[[gnu::noinline]] void* operator new(std::size_t bytes) {
  if (until_new_fails > 0 && --until_new_fails == 0) throw std::bad_alloc();
  if (void* const block = std::malloc(std::max<std::size_t>(bytes, 1))) return block;
  throw std::bad_alloc();
}
[[gnu::noinline]] void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  return std::malloc(std::max<std::size_t>(bytes, 1));
}
[[gnu::noinline]] void operator delete(void* block) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete(void* block, std::size_t /*bytes*/) noexcept { std::free(block); }

namespace stress {
namespace {

// Refuses one request. Its blocks have the least alignment allowed, and are full of NaN.
struct FailingAllocator {
  explicit FailingAllocator(int request) : refused_request(request) {}
  ~FailingAllocator() { EXPECT_EQ(held, 0); }

  psikern::context_options options() {
    const auto allocate = [](void* user, std::int64_t bytes) -> void* {
      auto& self = *static_cast<FailingAllocator*>(user);
      if (self.requests++ == self.refused_request) return nullptr;
      self.held += bytes;
      self.block.emplace(self.source, bytes + 64, std::vector<char>(bytes + 64, static_cast<char>(-1)));
      return self.block->data() + 64;
    };
    const auto release = [](void* user, void* given, std::int64_t bytes) {
      auto& self = *static_cast<FailingAllocator*>(user);
      EXPECT_EQ(given, self.block->data() + 64);
      self.held -= bytes;
    };
    return {1 << 20, psikern::isa::automatic, {allocate, release, this}};
  }

  int refused_request;
  int requests = 0;
  Index held = 0;
  psikern::context source = test::make_context();
  std::optional<psikern::buffer<char>> block;  // outside a graph, a context holds one at a time
};

bool runs_out_of_memory(const std::function<void()>& call) try {
  call();
  return false;
} catch (const psikern::error& error) {
  EXPECT_EQ(error.status(), PSIKERN_OUT_OF_MEMORY) << error.what();
  return true;
} catch (const std::bad_alloc&) {
  return true;  // from the C++ layer, or from the test
}

// Runs the steps, or only one, and repeats any that fails. Returns whether one did.
bool meets_refusal(const Plans& plans, int request, const Step* only = nullptr) {
  FailingAllocator allocator(request);
  psikern::context ctx = test::make_context(allocator.options());
  Workload work(ctx);
  int failures = 0;
  for (const Step& step : steps()) {
    if (only != nullptr && only != &step) continue;
    if (runs_out_of_memory([&] { work.run(plans, step); })) {
      ++failures;
      EXPECT_TRUE(work.is_untouched(step)) << step.name;
      work.run(plans, step);
    }
    EXPECT_TRUE(work.is_right(step));
  }
  EXPECT_EQ(failures, allocator.requests > request ? 1 : 0);
  return failures > 0;
}

TEST(Memory, AnAllocatorMayFailAtEachRequestInTurn) {
  psikern::context ctx = test::make_context();
  const Plans plans(ctx);
  int request = 0;
  while (meets_refusal(plans, request)) ++request;
  // A first block, and a larger one. How often it grows again depends on the width of the vectors.
  EXPECT_GE(request, 2);
  // In the sequence, a step may find enough scratch memory left by another.
  int refused_alone = 0;
  for (const Step& step : steps()) refused_alone += meets_refusal(plans, 0, &step) ? 1 : 0;
  EXPECT_GE(refused_alone, 3);
}

TEST(Memory, ATightLimitGivesSmallerBatchesOrAnErrorAndNoWrites) {
  psikern::context planner = test::make_context();
  const Plans plans(planner);
  int failures = 0;
  for (const Index limit : {1, 20000, 60000, 200000}) {
    psikern::context ctx = test::make_context({limit});
    Workload work(ctx);
    for (const Step& step : steps()) {
      const bool failed = runs_out_of_memory([&] { work.run(plans, step); });
      failures += failed ? 1 : 0;
      EXPECT_TRUE(failed ? work.is_untouched(step) : work.is_right(step)) << step.name << " within " << limit;
    }
    EXPECT_LE(ctx.info().scratch_bytes, limit);
  }
  EXPECT_GE(failures, 5);
}

// Makes each allocation of `call` fail in turn, and calls `check` after each failure.
int fail_each_new(const std::function<void()>& call, const std::function<void()>& check) {
  for (int count = 1;; ++count) {
    const bool failed = runs_out_of_memory([&] {
      until_new_fails = count;
      call();
    });
    until_new_fails = 0;
    if (!failed) return count - 1;
    check();
  }
}

TEST(CpuMemory, EachAllocationOnTheHeapMayFail) {
  psikern::context ctx = test::make_context();
  Workload work(ctx);
  std::optional<Plans> plans;
  EXPECT_GT(fail_each_new([&] { plans.emplace(ctx); }, [] {}), 20);
  for (const Step& step : steps()) {
    fail_each_new([&] { work.run(*plans, step); },
                  [&] { EXPECT_TRUE(work.is_untouched(step)) << step.name; });
  }
  EXPECT_TRUE(work.is_right());
}

TEST(CpuMemory, ARepeatedCallLeavesTheHeapAlone) {
  psikern::context ctx = test::make_context();
  const Plans plans(ctx);
  Workload work(ctx);
  work.run(plans);
  for (const Step& step : steps()) {
    if (step.name == "grouped permute") continue;  // which builds its list of permutations there
    EXPECT_EQ(fail_each_new([&] { work.run(plans, step); }, [] {}), 0) << step.name;
  }
}

// The plans have one shape, and each is likely to get the address of the last.
template <class T>
void expect_own_plane_waves(psikern::context& ctx, psikern::precision precision) {
  psikern::grid_options options;
  options.precision = precision;
  const psikern::grid grid(ctx, {12, 15, 20}, options);
  const psikern::buffer<T> psi(ctx, {1, 1}, {1});
  psikern::buffer<T> field(ctx, {1, 12, 15, 20});
  for (const int h : {1, -2, 3}) {
    const int miller[] = {0, 0, h};
    psikern::to_grid(ctx, psikern::sphere(grid, psikern::view(miller, {1, 3})), psi, field);
    std::vector<Wide> expected;
    for (int i = 0; i < field.size(); ++i) expected.push_back(std::polar(1.0, 2 * M_PI * (h * i % 20) / 20));
    EXPECT_TRUE(test::close(field.download(ctx), expected, 16 * test::epsilon<T>));
  }
}

TEST(Memory, NothingOfAnEndedPlanServesTheNext) {
  psikern::context ctx = test::make_context();
  expect_own_plane_waves<Wide>(ctx, psikern::precision::float64);
  expect_own_plane_waves<std::complex<float>>(ctx, psikern::precision::float32);
}

TEST(MemoryLarge, IsLevelOverTenThousandPlansOfEveryKind) {
  psikern::context ctx = test::make_context();
  Workload work(ctx);
  expect_level_memory(10000, [&](int cycle) {
    const Plans plans(ctx);
    if (cycle % 200 > 0) return;
    work.load(0);
    work.run(plans);
    EXPECT_TRUE(work.is_right());
  });
}

TEST(MemoryLarge, IsLevelOverAThousandContextsThatSharePlans) {
  psikern::context first = test::make_context();
  const Plans plans(first);
  Workload work(first);
  constexpr int count = 1000;
  std::vector<psikern::context> squatters;  // so that an ended context's address is not soon used again
  squatters.reserve(count);
  expect_level_memory(count, [&](int cycle) {
    {
      psikern::context ctx = test::make_context();
      const psikern::buffer<Wide> in(ctx, 1);
      EXPECT_EQ(psikern::norm(ctx, in), 0);
      // The CPU's contexts keep nothing but scratch memory.
      for (const Step& step : steps()) {
        if (test::on_cuda() || cycle % 20 == 0) work.run(ctx, plans, step);
      }
    }
    squatters.push_back(psikern::context::cpu(1));
    if (cycle % 100 == 99) squatters.clear();
  });
  work.load(1);
  work.run(plans);
  EXPECT_TRUE(work.is_right());
}

}  // namespace
}  // namespace stress
