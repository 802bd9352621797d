// The paths that only the CPU kernel has. Outputs of 8 MiB or more are written with streaming stores.
#include <deque>

#include "permute/staged.hpp"
#include "support/backend.hpp"

namespace {

using test::Index;
using test::Scenario;

void expect_right(const Scenario& scenario, int threads = 3) {
  psikern::context ctx = test::make_context({}, threads);
  test::Random random(1);
  test::Staged staged(ctx, scenario, random);
  staged.permute();
  EXPECT_TRUE(staged.is_right());
}

Scenario shifted(Scenario scenario, Index in_bytes, Index out_bytes) {
  scenario.in.first += in_bytes;
  scenario.out.first += out_bytes;
  return scenario;
}

// Leaves a gap after each row of a matrix.
void widen_rows(test::Region& matrix, Index gap, Index element_size) {
  matrix.strides[0] += gap;
  matrix.bytes += matrix.extents[0] * gap * element_size;
}

// Each count of squares in a panel, with and without one pushed back from the edge.
TEST(CpuPermute, MatricesAroundTheSizesOfSquaresAndPanels) {
  for (int dtype = PSIKERN_BYTES1; dtype <= PSIKERN_BYTES16; ++dtype) {
    for (Index columns = 2; columns <= 35; ++columns) {
      for (const Index rows : {3, 4, 5, 8, 9, 16, 17, 33}) expect_right({dtype, {columns, rows}, {1, 0}});
    }
  }
}

TEST(CpuPermute, SharedRunsOfEveryLengthInBytes) {
  for (Index run = 2; run <= 400; ++run) {
    expect_right(shifted({PSIKERN_BYTES1, {9, 11, run}, {1, 0, 2}}, run % 7, run % 5));
  }
}

TEST(CpuPermute, RowsOfTwoOrThreeElements) {
  for (int dtype = PSIKERN_BYTES1; dtype <= PSIKERN_BYTES16; ++dtype) {
    expect_right({dtype, {3, 777, 2}, {2, 1, 0}});
    expect_right({dtype, {1500, 3, 3}, {0, 2, 1}});
  }
}

TEST(CpuPermute, AxesLongerThanATile) {
  expect_right({PSIKERN_BYTES1, {2, 1025}, {1, 0}});
  expect_right({PSIKERN_BYTES1, {1025, 17}, {1, 0}});
  expect_right({PSIKERN_BYTES4, {3, 2049, 5}, {2, 1, 0}});
  expect_right({PSIKERN_BYTES8, {2, 3, 8193}, {1, 0, 2}});
}

TEST(CpuPermute, ThreadsThatStartAtAnyTile) {
  for (const int threads : {1, 2, 7}) expect_right({PSIKERN_BYTES16, {45, 7, 67, 5}, {2, 1, 3, 0}}, threads);
}

// Rows of an odd length start at every place in a cache line that their type allows.
TEST(CpuPermuteLarge, StreamingStoresAtOddAlignments) {
  expect_right(shifted({PSIKERN_BYTES1, {2903, 2897}, {1, 0}}, 3, 1));
  expect_right(shifted({PSIKERN_BYTES4, {7, 131, 19, 121}, {1, 3, 2, 0}}, 4, 12));
  expect_right(shifted({PSIKERN_BYTES8, {1031, 1021}, {1, 0}}, 0, 4));
  expect_right(shifted({PSIKERN_BYTES16, {37, 3, 4801}, {1, 0, 2}}, 8, 24));
}

TEST(CpuPermuteLarge, StreamingStoresLeaveTheGapsBetweenRows) {
  for (const Index row : {3, 9, 75}) {
    Scenario scenario(PSIKERN_BYTES16, {row, 530000 / row}, {1, 0});
    widen_rows(scenario.out, 2, 16);
    expect_right(shifted(scenario, 0, 8));
  }
}

TEST(CpuPermuteLarge, ScaledWithAndWithoutStreamingStores) {
  Scenario scenario = shifted({PSIKERN_COMPLEX64, {1031, 1021}, {1, 0}}, 4, 4);
  scenario.conjugated = true;
  scenario.alpha = {0.5, -1};
  expect_right(scenario);
  scenario.beta = 2;
  expect_right(scenario);
}

// Accumulating shows a tile that was moved twice, as well as one that was missed.
TEST(CpuPermuteLarge, GroupsOfLargeSmallAndEmptyTilesAreSharedAmongThreads) {
  for (const double beta : {0, 2}) {
    psikern::context ctx = test::make_context();
    test::Random random(2);
    std::deque<test::Staged> tiles;
    std::vector<psikern::permutation> plans;
    std::vector<psikern::permute_item> items;
    for (Index i = 0; i <= 60; ++i) {
      Scenario scenario(PSIKERN_COMPLEX128, {i == 7 ? 1001 : i % 20 * 3, 5, 49}, {2, 1, 0});
      scenario.beta = beta;
      test::Staged& tile = tiles.emplace_back(ctx, scenario, random);
      items.push_back(tile.item(plans.emplace_back(tile.plan())));
    }
    psikern::permute_grouped(ctx, items, 1, beta);
    for (const test::Staged& tile : tiles) EXPECT_TRUE(tile.is_right());
  }
}

}  // namespace
