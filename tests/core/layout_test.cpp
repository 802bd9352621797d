#include "core/layout.hpp"

#include <array>
#include <set>

#include "core/divisor.hpp"
#include "cpu/threads.hpp"
#include "psikern/view.hpp"
#include "support/values.hpp"

namespace {

using psk::Index;

char arena[1 << 14];
char* const origin = arena + sizeof arena / 2;

psk::Array bytes(const psikern::shape& extents, const psikern::shape& strides) {
  return psk::checked_array(&psikern::view(origin, extents, strides).descriptor(), "x");
}

using Visits = std::multiset<std::array<Index, 2>>;

template <class Stride>
Visits visits(int rank, const Index* extent, std::array<Index, 2> start, Stride stride) {
  Visits result = {start};
  for (int axis = 0; axis < rank; ++axis) {
    Visits longer;
    for (const auto& at : result) {
      for (Index i = 0; i < extent[axis]; ++i)
        longer.insert({at[0] + i * stride(axis, 0), at[1] + i * stride(axis, 1)});
    }
    result = longer;
  }
  return result;
}

TEST(Simplify, MergesWhatEveryArrayWalksAsOne) {
  const psk::Array column_major = bytes({2, 1, 3, 4}, {1, 99, 2, -6});
  const psk::Array forwards = bytes({2, 1, 3, 4}, {1, 5, 2, 6});
  EXPECT_EQ(psk::simplify({&column_major}).rank, 1);
  const psk::Layout both = psk::simplify({&forwards, &column_major});
  ASSERT_EQ(both.rank, 2);
  EXPECT_EQ(both.extent[0], 6);
  EXPECT_EQ(both.stride[1][1], -6);
}

TEST(Simplify, VisitsTheSamePairsOfElements) {
  test::Random random(2);
  for (int trial = 0; trial < 3000; ++trial) {
    psikern::shape extents;
    psikern::shape strides[2];
    for (Index axes = random.integer(0, 4); axes > 0; --axes) {
      extents.push_back(random.integer(0, 3));
      for (psikern::shape& list : strides) list.push_back(random.integer(-3, 6));
    }
    const psk::Array a = bytes(extents, strides[0]);
    const psk::Array b = bytes(extents, strides[1]);
    const psk::Layout layout = psk::simplify({&a, &b});
    ASSERT_EQ(layout.size, a.size());
    ASSERT_EQ(
        visits(layout.rank, layout.extent, {layout.data[0] - origin, layout.data[1] - origin},
               [&](int axis, int k) { return layout.stride[axis][k]; }),
        visits(extents.size(), extents.data(), {0, 0}, [&](int axis, int k) { return strides[k][axis]; }));
  }
}

TEST(Divisor, IsExactOverItsWholeRange) {
  constexpr Index most = (Index{1} << 31) - 1;
  test::Random random(3);
  for (int trial = 0; trial < 200000; ++trial) {
    const Index d = trial < 4096 ? trial + 1 : random.integer(1, most >> random.integer(0, 20));
    const psk::Divisor divisor = psk::Divisor::of(d);
    for (const Index n : {Index{0}, d - 1, d, most / d * d - 1, most, random.integer(0, most)}) {
      ASSERT_EQ(divisor.quotient(static_cast<unsigned>(n)), n / d) << n << " / " << d;
    }
  }
}

TEST(Share, CoversTheRangeInOrder) {
  for (const Index count : {0, 1, 63, 64, 1000}) {
    Index reached = 0;
    for (int part = 0; part < 7; ++part) {
      const psk::cpu::Range range = psk::cpu::share(count, 7, part, 16);
      EXPECT_EQ(range.begin, reached);
      reached = range.end;
      EXPECT_TRUE(reached == count || reached % 16 == 0);
    }
    EXPECT_EQ(reached, count);
  }
}

}  // namespace
