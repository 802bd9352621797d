#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <future>

#include "context/idle_scratch.hpp"

namespace {

using psk::Index;

struct Ledger {
  Index held = 0;
  int allocations = 0;
  bool refusing = false;
  Index available = Index{1} << 40;

  psikern_context_options options(Index limit) {
    const auto allocate = [](void* user, std::int64_t bytes) -> void* {
      auto& ledger = *static_cast<Ledger*>(user);
      if (ledger.refusing || ledger.held + bytes > ledger.available) return nullptr;
      ledger.held += bytes;
      ++ledger.allocations;
      return std::aligned_alloc(64, psk::round_up(bytes, 64));
    };
    const auto release = [](void* user, void* block, std::int64_t bytes) {
      static_cast<Ledger*>(user)->held -= bytes;
      std::free(block);
    };
    return {sizeof(psikern_context_options), 0, limit, {allocate, release, this}};
  }
};

TEST(Scratch, IsTakenOnlyAsNeededAndGivenBack) {
  Ledger ledger;
  {
    psk::Context context(1, ledger.options(4096));
    EXPECT_EQ(ledger.allocations, 0);
    void* const first = context.scratch(1000);
    EXPECT_EQ(context.scratch(500), first);
    context.scratch(4000);
    EXPECT_EQ(ledger.allocations, 2);
    EXPECT_EQ(ledger.held, 4096);
  }
  EXPECT_EQ(ledger.held, 0);
}

TEST(Scratch, OnlyAGivenLimitBindsACallsMinimum) {
  Ledger ledger;
  EXPECT_THROW(psk::Context(1, ledger.options(4096)).scratch(4097), psk::Failure);
  EXPECT_EQ(psk::Context(1, ledger.options(0)).scratch_budget(Index{1} << 40), Index{1} << 40);
}

TEST(Scratch, RecoversFromAFailedAllocation) {
  Ledger ledger;
  psk::Context context(1, ledger.options(0));
  context.scratch(64);
  ledger.refusing = true;
  EXPECT_THROW(context.scratch(1000), psk::Failure);
  ledger.refusing = false;
  EXPECT_NE(context.scratch(64), nullptr);
}

TEST(Scratch, NestsWithinTheLimit) {
  Ledger ledger;
  psk::Context context(1, ledger.options(4096));
  const psk::HeldScratch outer(context.scratch(), 1000, 3072);
  EXPECT_EQ(context.scratch_budget(0), 3072);
  {
    const psk::HeldScratch inner(context.scratch(), 64);
    EXPECT_EQ(inner.data(), outer.data() + 1024);
    EXPECT_EQ(context.scratch(3008), outer.data() + 1088);
    EXPECT_THROW(context.scratch(3009), psk::Failure);
  }
  EXPECT_EQ(context.scratch(3072), outer.data() + 1024);
  EXPECT_EQ(ledger.allocations, 1);
}

TEST(Scratch, KeepsWhatIsHeldWhileItGrowsAndAllocatesNothingTheSecondTime) {
  Ledger ledger;
  psk::Context context(1, ledger.options(0));
  for (int turn = 0; turn < 2; ++turn) {
    const psk::HeldScratch held(context.scratch(), 100);
    std::fill_n(held.data(), 100, 'h');
    std::fill_n(static_cast<char*>(context.scratch(50000)), 50000, 'i');
    EXPECT_EQ(std::string(held.data(), 100), std::string(100, 'h'));
    EXPECT_EQ(ledger.allocations, 2);
  }
  EXPECT_EQ(ledger.held, context.scratch_bytes());
  EXPECT_LT(ledger.held, 60000);
  context.release_scratch();
  EXPECT_EQ(ledger.held, 0);
}

// An operation that takes all it may, and cannot do with less than `minimum`.
psikern_status take_all(psikern_context& context, Index minimum) {
  return psk::call("take_all", &context,
                   [&](psk::Context& ctx) { ctx.scratch(ctx.scratch_budget(minimum)); });
}

TEST(Scratch, ShrinksUnderTheDefaultLimitUntilItFits) {
  Ledger ledger;
  ledger.available = 100000;
  psikern_context context(1, ledger.options(0));
  EXPECT_EQ(take_all(context, 100001), PSIKERN_OUT_OF_MEMORY);
  EXPECT_EQ(context.scratch_budget(0), 256 << 20);
  for (int turn = 0; turn < 2; ++turn) EXPECT_EQ(take_all(context, 1000), PSIKERN_SUCCESS);
  EXPECT_EQ(ledger.held, 65536);
  EXPECT_EQ(ledger.allocations, 1);
  EXPECT_EQ(take_all(context, 99999), PSIKERN_SUCCESS);
  context.release_scratch();
  EXPECT_EQ(context.scratch_budget(0), 256 << 20);
  context.set_scratch_limit(200000);
  EXPECT_EQ(take_all(context, 1000), PSIKERN_OUT_OF_MEMORY);
}

// Contexts that each take 1024 bytes whenever their thread turns to them.
struct Turns {
  explicit Turns(Index allowance) : idle(allowance) {}

  void take(int count, int rounds) {
    while (static_cast<int>(contexts.size()) < count) contexts.emplace_back(1, ledger.options(1024));
    for (int turn = 0; turn < count * rounds; ++turn) idle.use(contexts[turn % count])->scratch(1024);
  }

  Ledger ledger;
  std::deque<psikern_context> contexts;
  psk::IdleScratch idle;
};

TEST(IdleScratch, StaysWithTheLastFourContextsAndWithinAnAllowance) {
  for (const Index allowance : {0, 2048}) {
    Turns turns(allowance);
    turns.take(32, 3);
    EXPECT_EQ(turns.ledger.held, 4096 + allowance);
    EXPECT_EQ(turns.contexts[28].scratch_bytes(), 1024);
  }
}

TEST(IdleScratch, StaysWithUpToEightContextsThatTakeTurns) {
  for (int count = 1; count <= 9; ++count) {
    Turns turns(0);
    turns.take(count, 2);
    const int allocations = turns.ledger.allocations;
    turns.take(count, 3);
    EXPECT_EQ(turns.ledger.allocations == allocations, count <= 8) << count;
    EXPECT_EQ(turns.ledger.held, 1024 * (count <= 8 ? count : 4)) << count;
  }
}

TEST(IdleScratch, SparesWhatIsHeld) {
  Turns turns(0);
  turns.take(32, 0);
  const psk::HeldScratch held(turns.idle.use(turns.contexts[0])->scratch(), 1024);
  for (int other = 1; other < 32; ++other) turns.idle.use(turns.contexts[other])->scratch(1024);
  EXPECT_EQ(turns.contexts[0].scratch_bytes(), 1024);
  EXPECT_EQ(turns.contexts[1].scratch_bytes(), 0);
}

TEST(Claim, AdmitsItsOwnThreadAgainAndNoOther) {
  psikern_context context(1, {});
  const auto from_another_thread = [&] {
    return std::async(std::launch::async, [&] { return take_all(context, 0); }).get();
  };
  {
    const psk::Claim claim(context);
    EXPECT_EQ(take_all(context, 0), PSIKERN_SUCCESS);
    EXPECT_EQ(from_another_thread(), PSIKERN_INVALID_ARGUMENT);
  }
  EXPECT_EQ(from_another_thread(), PSIKERN_SUCCESS);
}

}  // namespace
