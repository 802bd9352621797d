#include <gtest/gtest.h>

#include <cstdlib>

#include "context/context.hpp"

namespace {

using psk::Index;

struct Ledger {
  Index held = 0;
  int allocations = 0;
  bool refusing = false;

  psikern_context_options options(Index limit) {
    const auto allocate = [](void* user, std::int64_t bytes) -> void* {
      auto& ledger = *static_cast<Ledger*>(user);
      if (ledger.refusing) return nullptr;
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

}  // namespace
