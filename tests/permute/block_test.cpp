// The GPU's planner and the phases of its kernels, run on the host.
#include "permute/gpu/block.hpp"

#include <memory>

#include "permute/gpu/batch.hpp"
#include "permute/plan.hpp"
#include "permute/scenario.hpp"

namespace test {
namespace {

using namespace psk::permute;

Move move_of(const Scenario& scenario, const char* from, char* to) {
  const psikern_array in = scenario.in_at(from);
  const psikern_array out = scenario.out_at(to);
  const Plan plan(psk::checked_array(&in, "in"), in.rank, scenario.axes.data(),
                  psk::checked_array(&out, "out"));
  return plan.move(in.data, psikern::scalar(scenario.alpha), psikern::scalar(scenario.beta), out.data);
}

// Fails if a word is misaligned, or a slot is outside the shared memory or filled twice.
template <class Operation>
void run_block(const Tiling& tiling, unsigned number, const Operation& operations) {
  constexpr unsigned threads = block_threads(std::is_same_v<Operation, Unchanged>);
  const Tile tile = Tile::of(tiling, number);
  with_word(tiling, operations, [&](auto type, const auto& operation) {
    using Word = decltype(type);
    std::vector<Word> slots(tiling.shared_bytes / sizeof(Word));
    std::vector<bool> filled(slots.size());
    const auto copy = [&](Word* slot, const Word* word) {
      const std::size_t position = slot - slots.data();
      if (position >= slots.size() || filled[position] ||
          reinterpret_cast<Index>(word) % alignof(Word) != 0) {
        throw std::logic_error("bad copy to slot " + std::to_string(position));
      }
      filled[position] = true;
      *slot = *word;
    };
    for (unsigned thread = 0; thread < threads; ++thread)
      Mover(tiling, tile, thread).load(slots.data(), operation, copy);
    for (unsigned thread = 0; thread < threads; ++thread)
      Mover(tiling, tile, thread).store(slots.data(), operation);
  });
}

void run_block(const Tiling& tiling, unsigned number, const Move& move) {
  ASSERT_LE(tiling.shared_bytes + sizeof(Tile), 48 << 10) << "more than a kernel gets without asking";
  move.exact ? run_block(tiling, number, Unchanged{}) : run_block(tiling, number, Scalings::of(move));
}

struct OnHost {
  OnHost(Scenario given, Random& random)
      : scenario(std::move(given)),
        from(scenario.input(random)),
        before(scenario.output(random)),
        to(before),
        move(move_of(scenario, from.data(), to.data())) {}

  testing::AssertionResult is_right() const { return scenario.gives(from, before, to); }

  Scenario scenario;
  std::vector<char> from, before, to;
  Move move;
};

testing::AssertionResult tiles_rightly(const Scenario& scenario, int blocks_wanted) {
  Random random(1);
  const OnHost host(scenario, random);
  const Tiling tiling = plan_tiling(host.move, blocks_wanted);
  for (unsigned block = 0; block < tiling.blocks; ++block) run_block(tiling, block, host.move);
  return host.is_right();
}

TEST(PermuteBlock, EveryOrderOfRanksOneToSix) {
  for_each_order([](const Scenario& scenario) { EXPECT_TRUE(tiles_rightly(scenario, 100)); });
}

TEST(PermuteBlock, RandomShapesStridesAndFactors) {
  Random random(2);
  for (int i = 0; i < 1000; ++i) {
    ASSERT_TRUE(tiles_rightly(Scenario::random(random, i % 50 == 0 ? 500000 : 30000), 1 + i % 3 * 10));
  }
}

TEST(PermuteBlock, NarrowElementsInSquares) {
  int with_lines[5] = {};
  for_each_narrow([&](const Scenario& scenario) {
    alignas(16) char anywhere[128] = {};
    ++with_lines[plan_tiling(move_of(scenario, anywhere, anywhere), 1).squares.lines];
    EXPECT_TRUE(tiles_rightly(scenario, 3));
  });
  for (const int lines : {1, 2, 4}) EXPECT_GE(with_lines[lines], 20) << lines;
}

TEST(PermuteBlock, OneElement) {
  for (int dtype = PSIKERN_FLOAT32; dtype <= PSIKERN_BYTES16; ++dtype) {
    EXPECT_TRUE(tiles_rightly({dtype, {}, {}}, 1));
  }
}

TEST(PermuteBlock, ReciprocalsAreExactOnBothSidesOfEachMultiple) {
  for (unsigned divisor = 2; divisor <= 2 * max_tile_words; ++divisor) {
    const Reciprocal by = Reciprocal::of(divisor);
    for (unsigned times = 1; times * divisor < 1 << 16; ++times) {
      ASSERT_EQ(by.quotient(times * divisor), times);
      ASSERT_EQ(by.quotient(times * divisor - 1), times - 1);
    }
  }
}

// Planned only: no memory lies behind the pointers.
TEST(PermuteBlock, OffsetsInATileFitThirtyTwoBits) {
  alignas(16) char anywhere[128];
  for (const Index rows : {2, 3, 40}) {
    const Tiling tiling =
        plan_tiling(move_of({PSIKERN_FLOAT32, {rows, 1500000001}, {1, 0}}, anywhere, anywhere), 1);
    const Walk& reading = tiling.walk[psk::permute::read];
    EXPECT_EQ(tiling.volume, 2 * reading.row) << rows << " rows: a third would be out of reach";
  }
}

// Planned only. In the output's order, neighbours in the input would be over 4,000 blocks apart.
TEST(PermuteBlock, TilesThatShareCacheLinesRunCloseTogether) {
  alignas(256) char anywhere[256];
  const Tiling tiling =
      plan_tiling(move_of({PSIKERN_FLOAT32, {1195, 701, 119}, {2, 1, 0}}, anywhere, anywhere), 1);
  for (const int side : {written, psk::permute::read}) {
    const GridAxis* const next = std::min_element(
        tiling.grid, tiling.grid + tiling.grid_rank,
        [&](const GridAxis& a, const GridAxis& b) { return a.stride[side] < b.stride[side]; });
    unsigned apart = 1;
    for (const GridAxis* axis = tiling.grid; axis != next; ++axis) apart *= axis->count.value;
    EXPECT_LE(apart, 8U) << "side " << side;
  }
}

// Enough tiles for their order to be chosen, and enough bytes for their shape to be searched.
TEST(PermuteBlock, LargeOddShapeOfHighRank) {
  EXPECT_TRUE(
      tiles_rightly({PSIKERN_FLOAT32, {5, 3, 7, 3, 11, 3, 5, 9, 3, 3}, {9, 3, 6, 0, 8, 2, 5, 1, 7, 4}}, 1));
}

TEST(PermuteBlock, BatchesFindEachBlocksTiling) {
  Random random(3);
  const auto batch = std::make_unique<Batch<4096>>();
  std::vector<std::unique_ptr<OnHost>> pending;
  int launches = 0;
  while (launches < 5) {
    auto host = std::make_unique<OnHost>(Scenario::random(random, 20000), random);
    const Tiling tiling = plan_tiling(host->move, 8);
    if (!batch->has_room(tiling)) {
      int item = -1;
      for (unsigned block = 0; block < batch->blocks(); ++block) {
        const auto share = batch->share_of(block);
        ASSERT_LE(share.tiling.shared_bytes, batch->shared_bytes());
        if (share.block == 0) ++item;
        run_block(share.tiling, share.block, pending.at(item)->move);
      }
      for (const auto& done : pending) EXPECT_TRUE(done->is_right());
      pending.clear();
      batch->clear();
      ++launches;
    }
    batch->add(tiling);
    pending.push_back(std::move(host));
  }
}

}  // namespace
}  // namespace test
