#include <gtest/gtest.h>
#include <tiledarray_permute.h>

#include "compat/cutt_reference.hpp"
#include "compat/host.hpp"

namespace {

using host::Array;
using host::counting;
using host::Ints;

// Shaped like TiledArray's.
struct Range {
  std::vector<long> extents;
  std::vector<long> extent() const { return extents; }
};
using Permutation = std::vector<unsigned>;

Ints permuted_count(const Ints& extents, const Permutation& perm) {
  const Array<int> in = counting<int>(extents);
  const Array<int> out = counting<int>(extents, -1000);
  TiledArray::librett_permute<int>(in, out, Range{{extents.begin(), extents.end()}}, perm, nullptr);
  return out.read();
}

TEST(TiledArray, Conversions) {
  Ints extents = {2, 3, 4, 5};
  TiledArray::extent_to_col_major(extents);
  EXPECT_EQ(extents, (Ints{5, 4, 3, 2}));
  Ints permutation = {0, 3, 1, 2};
  TiledArray::permutation_to_col_major(permutation);
  EXPECT_EQ(permutation, (Ints{1, 2, 0, 3}));
  TiledArray::permutation_to_col_major(permutation);
  EXPECT_EQ(permutation, (Ints{0, 3, 1, 2}));
}

TEST(TiledArray, RankThreeExample) {
  EXPECT_EQ(permuted_count({2, 3, 4}, {1, 2, 0}),
            (Ints{0, 4, 8, 12, 16, 20, 1, 5, 9, 13, 17, 21, 2, 6, 10, 14, 18, 22, 3, 7, 11, 15, 19, 23}));
}

// out(a, d, b, c) = in(a, b, c, d). At rank 3 a missing conversion can go unseen.
TEST(TiledArray, RankFourExample) {
  Ints expected;
  for (int a = 0; a < 2; ++a) {
    for (int d = 0; d < 5; ++d) {
      for (int b = 0; b < 3; ++b) {
        for (int c = 0; c < 4; ++c) expected.push_back(((a * 3 + b) * 4 + c) * 5 + d);
      }
    }
  }
  EXPECT_EQ(permuted_count({2, 3, 4, 5}, {0, 2, 3, 1}), expected);
}

TEST(TiledArray, RankZeroAndEmptyTiles) {
  EXPECT_EQ(permuted_count({}, {}), Ints{0});
  EXPECT_NO_THROW(TiledArray::cutt_permute<int>(nullptr, nullptr, Range{{3, 0}}, Permutation{1, 0}, nullptr));
}

TEST(TiledArray, FailuresThrowAndWriteNothing) {
  const Array<int> in = {1, 2, 3, 4};
  const Array<int> out = {0, 0, 0, 0};
  const auto permute = [&](const int* from, const Range& range, const Permutation& perm) {
    TiledArray::cutt_permute<int>(from, out, range, perm, nullptr);
  };
  EXPECT_THROW(permute(in, {{2, 2}}, {1, 1}), std::runtime_error);
  EXPECT_THROW(permute(in, {{2, 2}}, {0, 2}), std::runtime_error);
  EXPECT_THROW(permute(in, {{2, 2}}, {0}), std::runtime_error);
  EXPECT_THROW(permute(in, {{2, (1L << 32) + 2}}, {1, 0}), std::runtime_error);
  EXPECT_THROW(permute(out, {{2, 2}}, {1, 0}), std::runtime_error);
  EXPECT_EQ(out.read(), Ints(4));
}

}  // namespace
