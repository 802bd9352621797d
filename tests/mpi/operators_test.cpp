#include "mpi/problem.hpp"
#include "mpi/thread_ranks.hpp"

namespace test {
namespace {

void expect_match(const Split& split, Shape shape, Index buffer_limit = 0) {
  SCOPED_TRACE(testing::Message() << testing::PrintToString(split) << ", " << shape.bands << " bands");
  ThreadRanks ranks(static_cast<int>(split.size()), buffer_limit);
  ranks.run([&](const Rank& me) { expect_operators_match(me.local, me.all, split, me.index, shape); });
  EXPECT_TRUE(buffer_limit == 0 || ranks.largest_message() <= buffer_limit);
}

TEST(Operators, MatchOneProcessForAnySplit) {
  for (const Split& split :
       {Split{1}, Split{1, 1}, Split{3, 0, 1}, Split{0, 0, 1, 0}, Split{1, 2, 3, 2, 1}}) {
    for (const Shape shape : {Shape{7, 1, false}, Shape{7, 1, true}, Shape{3, 2, false}})
      expect_match(split, shape);
  }
  expect_match({1, 2}, {3, 2, true});
}

TEST(Operators, TakeFewerBandsThanRanks) {
  for (const Index bands : {0, 1, 2}) {
    for (const bool gamma : {false, true}) expect_match({1, 1, 0, 1}, {bands, 1, gamma});
  }
}

TEST(Operators, WorkInRoundsWithinABufferLimit) {
  expect_match({2, 0, 1}, {17, 1, false}, 7000);
  expect_match({1, 1}, {17, 1, true}, 5000);
  expect_match({1, 3}, {9, 2, false}, 12000);
}

TEST(Operators, WorkInSinglePrecision) {
  ThreadRanks(2).run([](const Rank& me) {
    const psikern::grid grid(me.local, Problem::box, {psikern::precision::float32});
    const Problem p(me.local, me.all, grid, {1, 2}, me.index, {3, 1, false});
    auto psi = p.random<std::complex<float>>({3, p.list.count}, 1);
    auto expected = p.random<std::complex<float>>({3, p.list.count}, 1);
    const auto v = p.random<float>(Problem::box, 2);
    psikern::apply_potential(me.local, p.whole, v, expected, expected);
    psikern::mpi::apply_potential(me.all, p.spread, v, p.own(psi), p.own(psi));
    buffer<std::complex<float>> whole(me.local, {3, p.list.count});
    psikern::mpi::gather_bands(me.all, p.spread, p.own(psi), 0, whole);
    EXPECT_TRUE(close(whole.download(me.local), expected.download(me.local), 1e-6));
  });
}

TEST(Moves, GatherAndScatterRangesThatOverlap) {
  for (const Index limit : {0, 5000}) {
    ThreadRanks(4, limit).run([](const Rank& me) {
      const Index first[] = {1, 0, 3, 3}, count[] = {6, 0, 5, 5};
      const double holders[] = {0, 1, 1, 3, 3, 3, 3, 2};
      const Problem p(me.local, me.all, {me.local, Problem::box}, {2, 1, 0, 1}, me.index, {8, 2, false});
      EXPECT_EQ(p.spread.count(), p.list.count);
      EXPECT_EQ(p.spread.offset(), p.first);
      const Index band = 2 * p.list.count;
      buffer<Wide> psi = p.bands(1), out = p.bands(2), whole(me.local, {count[me.index], 2, p.list.count});
      psikern::mpi::gather_bands(me.all, p.spread, p.own(psi), first[me.index], whole);
      const std::vector<Wide> all = psi.download(me.local);
      const auto begin = all.begin() + first[me.index] * band;
      EXPECT_EQ(whole.download(me.local), std::vector<Wide>(begin, begin + whole.size()));

      std::vector<Wide> expected = out.download(me.local);
      for (Index i = 0; i < out.size(); ++i) expected[i] = 0.5 * expected[i] + holders[i / band] * all[i];
      psikern::mpi::scatter_bands(me.all, p.spread, first[me.index], whole, p.own(out), 0.5);
      EXPECT_TRUE(p.matches(out, {me.local, {out.size()}, expected}, 2));
    });
  }
}

TEST(Moves, SumAStridedArrayInTheOrderOfTheRanks) {
  for (const Index limit : {0, 400, 1000}) {
    ThreadRanks(3, limit).run([](const Rank& me) {
      std::vector<double> expected = Random(me.index).values<double>(4 * 5 * 7);
      buffer<double> x(me.local, {4, 5, 7}, expected);
      const std::vector<double> terms[] = {Random(0).values<double>(x.size()),
                                           Random(1).values<double>(x.size()),
                                           Random(2).values<double>(x.size())};
      for (Index i = 0; i < x.size(); ++i)
        if (i % 7 != 0) expected[i] = terms[0][i] + terms[1][i] + terms[2][i];
      psikern::mpi::sum(me.all, x.view().slice(2, 1, 6));
      EXPECT_TRUE(same_bits(x.download(me.local), expected));
    });
  }
}

}  // namespace
}  // namespace test
