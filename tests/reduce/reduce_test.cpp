#include "psikern/reduce.hpp"

#include <cfloat>

#include "support/literal.hpp"
#include "support/sweep.hpp"

extern "C" psikern_status dotc_from_c(psikern_context* context, const void* x, std::int64_t count,
                                      psikern_scalar* result);

namespace {

using psikern::buffer;
using test::Index;
using test::Operand;
using test::Sweep;
using test::vector_of;
using test::Wide;
using Doubles = std::vector<double>;

constexpr double infinity = HUGE_VAL;
constexpr double nan = std::numeric_limits<double>::quiet_NaN();

void sweep(const std::function<void(Sweep&)>& body) {
  Sweep::run({{}, {0, 3}, {3, 5, 37}, {7, 5003}, {2, 3, 2, 2, 3, 2, 2, 3}}, body);
}

Doubles both(psikern::extremes found) { return {found.min, found.max}; }

TEST(Reduce, SumsOnTheDeviceAndToTheHost) {
  sweep([](Sweep& s) {
    const Operand x = s.input(s.dtype);
    const Operand y = s.input(s.dtype);
    const Operand result = s.output(s.dtype, {});
    // The rounding errors of n terms of order one grow as sqrt(n).
    const double scale = 4 * std::sqrt(static_cast<double>(x.initial.size()));
    const auto total = [&](const std::function<Wide(Index)>& term) {
      std::complex<long double> sum = 0;
      for (Index i = 0; i < static_cast<Index>(x.initial.size()); ++i) sum += term(i);
      return Wide(sum);
    };
    const auto agree = [&](Wide on_host, Wide expected) {
      EXPECT_LE(std::abs(on_host - expected), 8 * s.epsilon * scale);
      return s.holds(
          result, [&](Index) { return expected; }, scale);
    };
    psikern::sum(s.ctx, x, result);
    EXPECT_TRUE(agree(psikern::sum(s.ctx, x), total([&](Index i) { return x[i]; })));
    psikern::dot(s.ctx, x, y, result);
    EXPECT_TRUE(agree(psikern::dot(s.ctx, x, y), total([&](Index i) { return x[i] * y[i]; })));
    psikern::dotc(s.ctx, x, y, result);
    EXPECT_TRUE(agree(psikern::dotc(s.ctx, x, y), total([&](Index i) { return std::conj(x[i]) * y[i]; })));
    psikern::norm(s.ctx, x, result);
    EXPECT_TRUE(agree(psikern::norm(s.ctx, x), std::sqrt(total([&](Index i) { return std::norm(x[i]); }))));
  });
}

TEST(Reduce, FindsExtremesAndClamps) {
  sweep([](Sweep& s) {
    if (s.dtype != s.real_dtype) return;
    const Operand x = s.output(s.dtype);
    Doubles expected = {infinity, -infinity};
    test::Values clamped;
    for (const Wide value : x.initial) {
      expected = {std::min(expected[0], value.real()), std::max(expected[1], value.real())};
      clamped.emplace_back(std::clamp(value.real(), -0.875, 0.5));
    }
    EXPECT_EQ(both(psikern::min_max(s.ctx, x)), expected);
    const Operand found = s.output(s.dtype, {2});
    psikern::min_max(s.ctx, x, found);
    EXPECT_EQ(found.read(), test::Values(expected.begin(), expected.end()));
    const Operand before = s.output(PSIKERN_FLOAT64, {2});
    psikern::clamp_min_max(s.ctx, x, -0.875, 0.5, before);
    EXPECT_EQ(before.read(), found.read());
    EXPECT_EQ(x.read(), clamped);
  });
}

TEST(Clamp, FollowsItsRulesForNanInfinityAndCrossedLimits) {
  psikern::context ctx = test::make_context();
  struct Row {
    Doubles x;
    double lower, upper;
    Doubles after, extremes;
  };
  for (const Row& row : std::vector<Row>{
           {{-3, 0.5, 7}, 0, 1, {0, 0.5, 1}, {-3, 7}},
           {{-3, 0.5, 7}, 2, 1, {1, 1, 1}, {-3, 7}},
           {{-3, 0.5, 7}, nan, 1, {-3, 0.5, 1}, {-3, 7}},
           {{infinity, -infinity, 1}, -DBL_MAX, DBL_MAX, {DBL_MAX, -DBL_MAX, 1}, {-infinity, infinity}},
           {{nan, -2, 3}, 0, 1, {nan, 0, 1}, {-2, 3}},
           {{nan}, 0, 1, {nan}, {infinity, -infinity}}}) {
    auto x = vector_of(ctx, row.x);
    EXPECT_EQ(both(psikern::clamp_min_max(ctx, x, row.lower, row.upper)), row.extremes);
    EXPECT_TRUE(test::same_bits(x.download(ctx), row.after));
  }
}

TEST(MinMax, DoesNotDependOnWhereNanSits) {
  psikern::context ctx = test::make_context();
  constexpr int count = 67;
  buffer<double> x(ctx, count);
  for (int shift = 0; shift < count; ++shift) {
    Doubles values(count, nan);
    values[shift] = -2;
    values[(shift + 16) % count] = 3;
    x.upload(ctx, values.data(), count);
    EXPECT_EQ(both(psikern::min_max(ctx, x)), (Doubles{-2, 3})) << shift;
  }
}

TEST(Norm, NeitherOverflowsNorUnderflows) {
  psikern::context ctx = test::make_context();
  // The powers of two put 3 and 4 on either side of a change of scale.
  for (const double size : {1e200, 1e-200, 3e307, 0x1p-1074, 0x1p480 / 3.5, 0x1p-480 / 3.5}) {
    Doubles values(50);
    values[1] = 3 * size;
    values[49] = -4 * size;
    EXPECT_DOUBLE_EQ(psikern::norm(ctx, vector_of(ctx, values)), 5 * size);
  }
  EXPECT_DOUBLE_EQ(psikern::norm(ctx, vector_of<Wide>(ctx, {{3e200, 4e200}, {1, 1e-300}})), 5e200);
  EXPECT_EQ(psikern::norm(ctx, vector_of<float>(ctx, {0x3p120F, 0x4p120F})), 0x5p120);
  EXPECT_EQ(psikern::norm(ctx, vector_of(ctx, {1, -infinity})), infinity);
  EXPECT_TRUE(std::isnan(psikern::norm(ctx, vector_of(ctx, {1e300, nan, 1e-300}))));
}

TEST(Sum, OfOnesIsExactWithAnyScratchLimit) {
  for (const Index limit : {0, 1, 40}) {
    psikern::context ctx = test::make_context({limit});
    auto one = vector_of<float>(ctx, {1});
    for (const Index count : {31, 33, 1025, 100003}) {
      const auto ones = vector_of(ctx, std::vector<float>(count, 1));
      EXPECT_EQ(psikern::sum(ctx, ones).real(), count);
      EXPECT_EQ(psikern::dot(ctx, ones, test::repeated(one, count)).real(), count);
    }
  }
}

TEST(Sum, OfALargeNumberOfFloatsKeepsItsAccuracy) {
  psikern::context ctx = test::make_context();
  auto tenth = vector_of<float>(ctx, {0.1F});
  EXPECT_EQ(psikern::sum(ctx, test::repeated(tenth, Index{1} << 26)).real(), 0x1p26 * 0.1F);
}

TEST(Dot, ConjugatesItsFirstArgumentAndRepeatsItsBits) {
  psikern::context ctx = test::make_context();
  const auto three = vector_of(ctx, std::vector<Wide>(3, {1, 1}));
  EXPECT_EQ(psikern::dotc(ctx, three, three), Wide(6));
  psikern_scalar in_c = {};
  EXPECT_EQ(dotc_from_c(ctx.handle(), three.data(), 3, &in_c), PSIKERN_SUCCESS);
  EXPECT_EQ(Wide(in_c.re, in_c.im), Wide(6));
  const auto x = vector_of(ctx, test::Random(2).values<Wide>(40001));
  const Wide first = psikern::dot(ctx, x, x);
  for (int repeat = 0; repeat < 100; ++repeat) ASSERT_EQ(psikern::dot(ctx, x, x), first);
}

TEST(Reduce, RefusesBadArgumentsAndWritesNothing) {
  psikern::context ctx = test::make_context();
  auto x = vector_of(ctx, {-1, 2, 3});
  buffer<double> one(ctx, 1);
  buffer<Wide> complex(ctx, 3);
  const std::vector<std::pair<const char*, std::function<void()>>> cases = {
      {"psikern_clamp_min_max: extremes has extent 1", [&] { psikern::clamp_min_max(ctx, x, 0, 1, one); }},
      {"extremes overlaps x", [&] { psikern::clamp_min_max(ctx, x, 0, 1, x.view().slice(0, 0, 2)); }},
      {"x has type complex128", [&] { psikern::min_max(ctx, complex); }},
      {"result has type float64", [&] { psikern::sum(ctx, complex, one); }},
      {"result has shape (3)", [&] { psikern::norm(ctx, one, x); }},
      {"result overlaps x", [&] { psikern::sum(ctx, x, x.view().select(0, 1)); }},
      {"y has shape (1)", [&] { psikern::dot(ctx, x, one); }},
      {"y has type complex128", [&] { psikern::dotc(ctx, x, complex); }},
      {"minimum is null", [&] {
         psikern::detail::check(psikern_clamp_min_max_to_host(ctx.handle(), psikern::output(x).descriptor(),
                                                              0, 1, nullptr, nullptr));
       }}};
  for (const auto& [words, call] : cases) EXPECT_TRUE(test::refused(words, call)) << words;
  EXPECT_EQ(x.download(ctx), (Doubles{-1, 2, 3}));
}

}  // namespace
