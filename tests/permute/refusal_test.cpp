#include "psikern/buffer.hpp"
#include "psikern/permute.hpp"
#include "support/backend.hpp"
#include "support/values.hpp"

namespace test {
namespace {

using psikern::view;

// Every call here is refused, so the memory must end as it began.
class PermuteRefusal : public testing::Test {
 protected:
  void TearDown() override { EXPECT_EQ(memory.download(ctx), values); }

  double* at(Index first) { return memory.data() + first; }

  testing::AssertionResult call_refused(const char* words, const psikern::input& from,
                                        const psikern::shape& axes, const psikern::output& to,
                                        psikern::scalar alpha = 1, psikern::scalar beta = 0) {
    return refused(words, [&] { psikern::permute(ctx, from, axes, to, alpha, beta); });
  }

  // By the plan too.
  void expect_refused(const char* words, const psikern::input& from, const psikern::shape& axes,
                      const psikern::output& to) {
    EXPECT_TRUE(call_refused(words, from, axes, to));
    EXPECT_TRUE(refused(words, [&] { psikern::permutation(from, axes, to); }));
  }

  testing::AssertionResult group_refused(const char* words, const psikern::permute_item& second) {
    return refused(words, [&] { psikern::permute_grouped(ctx, {{plan.handle(), at(0), at(24)}, second}); });
  }

  psikern::context ctx = make_context();
  std::vector<double> values = Random(1).values<double>(120);
  psikern::buffer<double> memory{ctx, 120, values};
  view<double> in{at(0), {2, 3, 4}};
  view<double> out{at(24), {3, 4, 2}};
  psikern::permutation plan{in, {1, 2, 0}, out};
};

TEST_F(PermuteRefusal, Axes) {
  expect_refused("axes (0, 0, 1) repeats axis 0", in, {0, 0, 1}, out);
  expect_refused("repeats axis 2", in, {2, -1, 0}, out);
  expect_refused("names axis 3", in, {1, 3, 0}, out);
  expect_refused("names axis -4", in, {1, -4, 0}, out);
  expect_refused("axes has 2 entries, but x has rank 3", in, {1, 0}, out);
  EXPECT_EQ(psikern_permute(ctx.handle(), &in.descriptor(), 3, nullptr, {1, 0}, {0, 0}, &out.descriptor()),
            PSIKERN_INVALID_ARGUMENT);
  EXPECT_STREQ(psikern_last_error(), "psikern_permute: axes is null");
}

TEST_F(PermuteRefusal, ShapesAndTypes) {
  expect_refused("out has shape (3, 4, 2), but the permuted x has (4, 2, 3)", in, {2, 0, 1}, out);
  expect_refused("out has shape (24)", in, {1, 2, 0}, view<double>(at(24), 24));
  psikern_array other = out.descriptor();
  other.dtype = PSIKERN_INT64;
  expect_refused("out has type int64", in, {1, 2, 0}, other);
  other.rank = 33;
  expect_refused("out has rank 33", in, {1, 2, 0}, other);
  const Index huge = Index{1} << 32;
  expect_refused("overflow", view<double>(at(0), {huge, huge}), {1, 0}, view<double>(at(24), {huge, huge}));
}

TEST_F(PermuteRefusal, Outputs) {
  expect_refused("overlaps itself", in, {1, 2, 0}, view<double>(at(24), {3, 4, 2}, {2, 0, 1}));
  psikern_array read_only = out.descriptor();
  read_only.flags = PSIKERN_READ_ONLY;
  expect_refused("read-only", in, {1, 2, 0}, read_only);
}

TEST_F(PermuteRefusal, Factors) {
  EXPECT_TRUE(call_refused("alpha has the imaginary part", in, {1, 2, 0}, out, Wide(1, 1)));
  EXPECT_TRUE(refused("beta has the imaginary part",
                      [&] { psikern::permute_planned(ctx, plan, at(0), at(24), 1, Wide(0, 1)); }));
  const view<Index> integers(reinterpret_cast<Index*>(at(0)), 8);
  EXPECT_TRUE(call_refused("x has type int64", integers.slice(0, 0, 4), {0}, integers.slice(0, 4, 4), 2));
}

TEST_F(PermuteRefusal, Pointers) {
  EXPECT_TRUE(call_refused("out overlaps x", in, {0, 1, 2}, in));
  EXPECT_TRUE(call_refused("out overlaps x", in, {1, 2, 0}, view<double>(at(23), {3, 4, 2})));
  EXPECT_TRUE(refused("out overlaps x", [&] { psikern::permute_planned(ctx, plan, at(23), at(0)); }));
  EXPECT_TRUE(refused("x is null", [&] { psikern::permute_planned(ctx, plan, nullptr, at(24)); }));
  char* const odd = reinterpret_cast<char*>(at(24)) + 4;
  EXPECT_TRUE(refused("out is not aligned", [&] { psikern::permute_planned(ctx, plan, at(0), odd); }));
}

TEST_F(PermuteRefusal, OneBadItemStopsTheGroup) {
  EXPECT_TRUE(group_refused("items[1]: permutation is null", {nullptr, at(48), at(72)}));
  EXPECT_TRUE(group_refused("items[1]: out overlaps x", {plan.handle(), at(48), at(71)}));
  EXPECT_TRUE(group_refused("items[1].out overlaps items[0].out", {plan.handle(), at(96), at(47)}));
  EXPECT_TRUE(group_refused("items[1].x overlaps items[0].out", {plan.handle(), at(47), at(96)}));
  EXPECT_TRUE(group_refused("items[0].out overlaps items[1].x", {plan.handle(), at(1), at(96)}));
  EXPECT_EQ(psikern_permute_grouped(ctx.handle(), -1, nullptr, {1, 0}, {0, 0}), PSIKERN_INVALID_ARGUMENT);
  EXPECT_EQ(psikern_permute_grouped(ctx.handle(), 1, nullptr, {1, 0}, {0, 0}), PSIKERN_INVALID_ARGUMENT);
}

}  // namespace
}  // namespace test
