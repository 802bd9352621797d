// Special values, huge arrays and bad arguments.
#include "psikern/elementwise.hpp"
#include "support/backend.hpp"
#include "support/literal.hpp"
#include "support/sparse.hpp"

namespace {

using psikern::buffer;
using psikern::view;
using test::Index;
using test::refused;
using test::vector_of;
using test::Wide;

constexpr double infinity = HUGE_VAL;

TEST(Zero, IsAFactorLikeAnyOtherExceptAsBeta) {
  psikern::context ctx = test::make_context();
  auto x = vector_of(ctx, {3});
  auto y = vector_of(ctx, {test::nan<double>()});
  psikern::scale(ctx, y, 0);
  EXPECT_TRUE(std::isnan(y.download(ctx)[0]));
  psikern::linear_combination(ctx, 2, x, 0, y, y);
  EXPECT_TRUE(std::isnan(y.download(ctx)[0]));
  psikern::axpby(ctx, 2, x, 0, y);
  EXPECT_EQ(y.download(ctx)[0], 6);
}

TEST(RealFactor, ScalesEachPartApart) {
  psikern::context ctx = test::make_context();
  buffer<Wide> x(ctx, {1, 1}, {{infinity, 1}});
  psikern::scale(ctx, x, 2);
  psikern::scale_columns(ctx, x, vector_of(ctx, {3}));
  psikern::axpy(ctx, 1, x, x);
  EXPECT_EQ(x.download(ctx)[0], Wide(infinity, 12));
}

TEST(Divide, OverflowsOnlyWhereTheQuotientDoes) {
  psikern::context ctx = test::make_context();
  for (const double size : {1e200, 1e-200, 4e307}) {
    for (const Wide y : {Wide(3, 4), Wide(4, -3), Wide(0, 2)}) {
      auto top = vector_of(ctx, std::vector<Wide>(17, Wide(4, 4) * size));
      auto bottom = vector_of<Wide>(ctx, {y * size});
      psikern::divide(ctx, top, test::repeated(bottom, 17), top);
      EXPECT_TRUE(test::close(top.download(ctx), std::vector<Wide>(17, Wide(4, 4) / y), 1e-15)) << size;
    }
  }
}

TEST(Diagonals, OfAWindowLeaveTheRestOfEachRowAlone) {
  psikern::context ctx = test::make_context();
  auto matrices = vector_of(ctx, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
  auto out = vector_of(ctx, std::vector<double>(6, -1));
  psikern::get_diagonals(ctx, view<double>(matrices.data(), {2, 2, 2}, {6, 3, 1}),
                         view<double>(out.data(), {2, 2}, {3, 1}));
  EXPECT_EQ(out.download(ctx), (std::vector<double>{0, 4, -1, 6, 10, -1}));
}

TEST(Elementwise, ReachesAcrossLargeStrides) {
  psikern::context ctx = test::make_context();
  constexpr Index stride = (Index{1} << 31) + 3;
  test::Sparse<float> memory(ctx, stride + 2);
  if (!memory.allocated()) GTEST_SKIP() << "needs 8 GiB";
  const view<float> matrix(memory.data(), {2, 2}, {stride, 1});
  psikern::fill(ctx, matrix, 3);
  psikern::scale_rows(ctx, matrix, vector_of<float>(ctx, {2, 5}));
  EXPECT_EQ(memory.get(1), 6);
  EXPECT_EQ(memory.get(stride + 1), 15);
}

TEST(Elementwise, RefusesBadArgumentsAndWritesNothing) {
  psikern::context ctx = test::make_context();
  const std::vector<double> values = {1, 2, 3, 4, 5, 6};
  auto x = vector_of(ctx, values);
  const view<double> matrix(x.data(), {2, 3});
  buffer<double> three(ctx, 3);
  buffer<float> single(ctx, 6);
  buffer<Wide> complex(ctx, 6);
  buffer<int> integers(ctx, 6);
  psikern_array read_only = x.view().descriptor();
  read_only.flags = PSIKERN_READ_ONLY;

  const std::vector<std::pair<const char*, std::function<void()>>> cases = {
      {"psikern_scale_rows: factors has extent 3", [&] { psikern::scale_rows(ctx, matrix, three); }},
      {"matrix has rank 1", [&] { psikern::scale_columns(ctx, x, three); }},
      {"matrix overlaps factors", [&] { psikern::scale_columns(ctx, matrix, matrix.select(0, 1)); }},
      {"factors has type complex128",
       [&] { psikern::scale_columns(ctx, matrix, complex.view().slice(0, 0, 3)); }},
      {"factor has the imaginary part 1", [&] { psikern::scale(ctx, x, Wide(0, 1)); }},
      {"x has type float32", [&] { psikern::axpy(ctx, 1, single, x); }},
      {"x has shape (3)", [&] { psikern::axpy(ctx, 1, three, x); }},
      {"y overlaps x", [&] { psikern::axpy(ctx, 1, x.view().slice(0, 0, 5), x.view().slice(0, 1, 5)); }},
      {"out has type float64", [&] { psikern::copy(ctx, complex, x); }},
      {"x has type int32", [&] { psikern::copy(ctx, integers, x); }},
      {"y has type float64", [&] { psikern::multiply(ctx, x, x, complex); }},
      {"y has type complex128", [&] { psikern::divide(ctx, x, complex, x); }},
      {"diagonals has shape (3)", [&] { psikern::add_to_diagonals(ctx, three, matrix); }},
      {"diagonals overlaps", [&] { psikern::get_diagonals(ctx, matrix, x.view().slice(0, 3, 2)); }},
      {"x overlaps itself", [&] { psikern::fill(ctx, test::repeated(x, 2), 0); }},
      {"x is read-only", [&] { psikern::fill(ctx, read_only, 0); }},
      {"x is on",
       [&] {
         psikern::fill(ctx, x.view().on({PSIKERN_DEVICE_CUDA, 7}), 0);
       }},
      {"overflow", [&] {
         psikern::fill(ctx, view<double>(x.data(), {Index{1} << 40, Index{1} << 40}), 0);
       }}};
  for (const auto& [words, call] : cases) EXPECT_TRUE(refused(words, call)) << words;
  EXPECT_EQ(x.download(ctx), values);
}

}  // namespace
