#include <numeric>

#include "permute/staged.hpp"
#include "support/backend.hpp"
#include "support/sparse.hpp"

namespace test {
namespace {

using psikern::buffer;
using psikern::view;

testing::AssertionResult permutes(psikern::context& ctx, const Scenario& scenario) {
  Random random(1);
  Staged staged(ctx, scenario, random);
  staged.permute();
  return staged.is_right();
}

std::vector<int> counting(int count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

void expect_random_scenarios(int seed, int count, Index most_elements) {
  auto ctx = make_context();
  Random random(seed);
  for (int i = 0; i < count; ++i) {
    Staged staged(ctx, Scenario::random(random, most_elements), random);
    i % 2 == 0 ? staged.permute() : staged.permute(staged.plan());
    ASSERT_TRUE(staged.is_right());
  }
}

// Scenarios of any type that take these factors.
void expect_random_group(int count, Wide alpha, Wide beta) {
  auto ctx = make_context();
  Random random(4);
  std::vector<Staged> tiles;
  std::vector<psikern::permutation> plans;
  std::vector<psikern::permute_item> items;
  while (static_cast<int>(tiles.size()) < count) {
    Scenario scenario = Scenario::random(random, 6000);
    if (alpha != 1.0 && scenario.dtype > PSIKERN_COMPLEX128) continue;
    if (tiles.size() == 3) scenario = Scenario(PSIKERN_FLOAT64, {3, 0}, {1, 0});
    scenario.alpha = alpha;
    scenario.beta = beta;
    Staged& tile = tiles.emplace_back(ctx, scenario, random);
    items.push_back(tile.item(plans.emplace_back(tile.plan())));
  }
  psikern::permute_grouped(ctx, items, alpha, beta);
  for (const Staged& tile : tiles) ASSERT_TRUE(tile.is_right());
}

TEST(Permute, AxesAreThoseOfNumpy) {
  auto ctx = make_context();
  const buffer<int> in(ctx, {2, 3, 2}, counting(12));
  for (const psikern::shape& axes : {psikern::shape{2, 0, 1}, psikern::shape{-1, 0, -2}}) {
    buffer<int> out(ctx, {2, 2, 3});
    psikern::permute(ctx, in, axes, out);
    EXPECT_EQ(out.download(ctx), (std::vector<int>{0, 2, 4, 6, 8, 10, 1, 3, 5, 7, 9, 11}));
  }
}

TEST(Permute, ColumnMajorWithAUnitAxis) {
  auto ctx = make_context();
  const buffer<int> in(ctx, {2, 2, 3, 1}, counting(12));
  buffer<int> out(ctx, {2, 3, 1, 2});
  psikern::permute(ctx, psikern::transposed(in), {3, 0, 1, 2}, psikern::transposed(out));
  EXPECT_EQ(out.download(ctx), (std::vector<int>{0, 6, 1, 7, 2, 8, 3, 9, 4, 10, 5, 11}));
}

TEST(Permute, RankZeroAndUnitAndEmptyAxes) {
  auto ctx = make_context();
  for (int dtype = PSIKERN_FLOAT32; dtype <= PSIKERN_BYTES16; ++dtype) {
    EXPECT_TRUE(permutes(ctx, {dtype, {}, {}}));
    EXPECT_TRUE(permutes(ctx, {dtype, {1, 1, 1}, {2, 0, 1}}));
    EXPECT_TRUE(permutes(ctx, {dtype, {4, 0, 3}, {2, 0, 1}}));
  }
  const psikern::permutation nothing(view<float>(nullptr, {0, 2}), {1, 0}, view<float>(nullptr, {2, 0}));
  psikern::permute_planned(ctx, nothing, nullptr, nullptr);
  psikern::permute_grouped(ctx, {});
}

TEST(Permute, ReversesThirtyTwoAxes) {
  auto ctx = make_context();
  std::vector<Index> extents;
  std::vector<Index> axes;
  for (Index axis = 0; axis < PSIKERN_MAX_RANK; ++axis) {
    extents.push_back(1 + axis % 2);
    axes.push_back(PSIKERN_MAX_RANK - 1 - axis);
  }
  EXPECT_TRUE(permutes(ctx, {PSIKERN_FLOAT32, extents, axes}));
}

TEST(Permute, ArraysOffsetByOneElement) {
  auto ctx = make_context();
  for (const std::vector<Index>& axes : {std::vector<Index>{2, 1, 0}, {1, 0, 2}}) {
    Scenario scenario(PSIKERN_FLOAT64, {50, 50, 50}, axes);
    scenario.in.first += 8;
    scenario.out.first += 8;
    EXPECT_TRUE(permutes(ctx, scenario));
  }
}

TEST(Permute, ConjugationKeepsInfinityApartAndZeroAlphaMultiplies) {
  auto ctx = make_context();
  const buffer<Wide> in(ctx, 1, {{HUGE_VAL, 2}});
  buffer<Wide> out(ctx, 1);
  psikern::permute(ctx, psikern::conjugated(in), {0}, out);
  EXPECT_EQ(out.download(ctx)[0], Wide(HUGE_VAL, -2));
  psikern::permute(ctx, in, {0}, out, 0);
  EXPECT_TRUE(std::isnan(out.download(ctx)[0].real()));
}

TEST(Permute, BlocksOfOneMatrixDoNotOverlap) {
  auto ctx = make_context();
  buffer<int> matrix(ctx, {2, 6}, counting(12));
  const auto block = [&](int k) { return matrix.view().slice(1, 2 * Index{k}, 2); };
  const psikern::permutation plan(block(0), {1, 0}, block(1));
  psikern::permute_grouped(ctx, {{plan.handle(), block(1).data(), block(0).data()},
                                 {plan.handle(), block(1).data(), block(2).data()}});
  EXPECT_EQ(matrix.download(ctx), (std::vector<int>{2, 8, 2, 3, 2, 8, 3, 9, 8, 9, 3, 9}));
}

TEST(Permute, APlanServesOtherPointersAndAlignments) {
  auto ctx = make_context();
  Random random(2);
  Scenario scenario(PSIKERN_COMPLEX64, {9, 7, 12}, {1, 0, 2});
  const psikern::permutation plan = Staged(ctx, scenario, random).plan();
  for (int turn = 0; turn < 8; ++turn) {
    (turn % 3 == 0 ? scenario.out : scenario.in).first += 4;
    scenario.alpha = turn % 2 + 1;
    Staged staged(ctx, scenario, random);
    staged.permute(plan);
    EXPECT_TRUE(staged.is_right());
  }
}

TEST(Permute, RandomShapesStridesAndFactors) { expect_random_scenarios(3, 250, 10000); }
TEST(Permute, GroupOfMixedTypes) { expect_random_group(200, 1, 0); }
TEST(Permute, GroupWithFactors) { expect_random_group(100, 2, -0.5); }

TEST(PermuteLarge, EveryOrderOfRanksOneToSix) {
  auto ctx = make_context();
  for_each_order([&](const Scenario& scenario) { EXPECT_TRUE(permutes(ctx, scenario)); });
}

TEST(PermuteLarge, RandomShapesOfManyTiles) { expect_random_scenarios(5, 40, 1500000); }

TEST(PermuteLarge, StridesPastTwoToThe31) {
  auto ctx = make_context();
  const Index stride = (Index{1} << 31) + 7;
  Sparse<char> memory(ctx, 2 * stride + 16);
  if (!memory.allocated()) GTEST_SKIP() << "no room for 4 GiB";
  for (Index i = 0; i < 6; ++i) memory.set(i / 2 * stride + i % 2, static_cast<char>(i + 1));
  buffer<char> dense(ctx, {2, 3});
  psikern::permute(ctx, view<char>(memory.data(), {3, 2}, {stride, 1}), {1, 0}, dense);
  EXPECT_EQ(dense.download(ctx), (std::vector<char>{1, 3, 5, 2, 4, 6}));
  psikern::permute(ctx, dense, {1, 0}, view<char>(memory.data() + 8, {3, 2}, {stride, 1}));
  for (Index i = 0; i < 6; ++i) EXPECT_EQ(memory.get(8 + i / 2 * stride + i % 2), i + 1);
}

}  // namespace
}  // namespace test
