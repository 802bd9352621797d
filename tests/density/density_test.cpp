#include "psikern/density.hpp"

#include <optional>

#include "support/backend.hpp"
#include "support/interleaved.hpp"

namespace test {
namespace {

using Values = std::vector<Wide>;
using Reals = std::vector<double>;
using Single = std::complex<float>;

constexpr double alpha = 0.75;
constexpr double beta = -1.5;

struct Problem {
  Index bands;
  std::vector<Index> grid;
  Layout in = Layout::dense;
  Layout out = Layout::dense;
  bool interleaved = false;

  Index points() const { return std::accumulate(grid.begin(), grid.end(), Index{1}, std::multiplies<>()); }

  std::vector<Index> shape(std::vector<Index> leading) const {
    leading.insert(leading.end(), grid.begin(), grid.end());
    return leading;
  }
};

// sum_b weights[b] x(b, first) conj(x(b, second)), for x(band, spin, point).
Values products(const Values& x, const Reals& weights, Index points, Index first, Index second) {
  Values sums(points);
  for (Index b = 0; b < static_cast<Index>(weights.size()); ++b) {
    for (Index i = 0; i < points; ++i) {
      sums[i] += weights[b] * x[(2 * b + first) * points + i] * conj(x[(2 * b + second) * points + i]);
    }
  }
  return sums;
}

// What each call adds. The last is (4, points).
struct Expected {
  Values up, p, q, pq, spinor;
};

Expected expected_for(const Values& psi, const Reals& weights, Index points) {
  const Values uu = products(psi, weights, points, 0, 0);
  const Values dd = products(psi, weights, points, 1, 1);
  const Values ud = products(psi, weights, points, 0, 1);
  const Values du = products(psi, weights, points, 1, 0);
  Expected result;
  result.spinor.resize(4 * points);
  for (Index i = 0; i < points; ++i) {
    result.up.push_back(alpha * uu[i]);
    result.p.emplace_back(alpha * ud[i].real());
    result.q.emplace_back(beta * ud[i].imag());
    result.pq.emplace_back(alpha * ud[i].real(), beta * ud[i].imag());
    const Wide pauli[] = {uu[i] + dd[i], du[i] + ud[i], Wide(0, -1) * (du[i] - ud[i]), uu[i] - dd[i]};
    for (Index a = 0; a < 4; ++a) result.spinor[a * points + i] = alpha * pauli[a];
  }
  return result;
}

// An output that starts with random values.
template <class T>
class Sum {
 public:
  Sum(psikern::context& ctx, const psikern::shape& extents, Values added, Layout layout)
      : expected_(std::move(added)),
        start_(Random(2).values<T>(static_cast<Index>(expected_.size()))),
        placed_(ctx, extents, start_, layout) {
    for (std::size_t i = 0; i < start_.size(); ++i) expected_[i] += start_[i];
  }

  psikern::view<T> view() { return placed_.view(); }
  testing::AssertionResult right() const { return close(placed_.read(), expected_, 32 * epsilon<T>); }

 private:
  Values expected_;
  std::vector<T> start_;
  Placed<T> placed_;
};

template <class Band, class Real>
void expect_formulas(const Problem& problem) {
  auto ctx = make_context();
  Random random(1);
  const std::vector<Band> values = random.values<Band>(problem.bands * 2 * problem.points());
  std::vector<Real> weights = random.values<Real>(problem.bands);
  if (problem.bands > 2) weights[1] = 0;
  const Expected added =
      expected_for({values.begin(), values.end()}, {weights.begin(), weights.end()}, problem.points());
  std::optional<Placed<Band>> plain;
  std::optional<Interleaved<Band>> interleaved;
  const std::vector<Index> extents = problem.shape({problem.bands, 2});
  const psikern::view<Band> psi = problem.interleaved
                                      ? interleaved.emplace(ctx, extents, values, problem.in).view()
                                      : plain.emplace(ctx, extents, values, problem.in).view();
  Placed<Real> w(ctx, problem.bands, weights, problem.in);
  const psikern::view<Band> up = psi.select(1, 0);
  const psikern::view<Band> down = psi.select(1, 1);
  const psikern::shape grid = problem.shape({});

  Sum<Real> rho(ctx, grid, added.up, problem.out);
  psikern::accumulate_grid_density(ctx, up, w, alpha, rho.view());
  EXPECT_TRUE(rho.right());
  if constexpr (is_complex<Band>) {
    Sum<Real> p(ctx, grid, added.p, problem.out);
    Sum<Real> q(ctx, grid, added.q, problem.out);
    Sum<std::complex<Real>> pq(ctx, grid, added.pq, problem.out);
    Sum<Real> spinor(ctx, problem.shape({4}), added.spinor, problem.out);
    psikern::accumulate_grid_off_diagonal(ctx, up, down, w, alpha, beta, p.view(), q.view());
    psikern::accumulate_grid_off_diagonal_complex(ctx, up, down, w, alpha, beta, pq.view());
    psikern::accumulate_grid_spinor_density(ctx, psi, w, alpha, spinor.view());
    for (const auto& result : {p.right(), q.right(), pq.right(), spinor.right()}) EXPECT_TRUE(result);
  }
}

void expect_formulas_in_every_type(const Problem& problem) {
  SCOPED_TRACE(testing::Message() << problem.bands << " bands of " << problem.points() << " points, layouts "
                                  << static_cast<int>(problem.in) << " and "
                                  << static_cast<int>(problem.out));
  expect_formulas<float, float>(problem);
  expect_formulas<float, double>(problem);
  expect_formulas<double, double>(problem);
  expect_formulas<Single, float>(problem);
  expect_formulas<Single, double>(problem);
  expect_formulas<Wide, double>(problem);
}

TEST(Density, AnyNumberOfBands) {
  for (const Index bands : {1, 2, 3, 7, 8, 13, 19, 259})
    expect_formulas_in_every_type({bands, {bands < 100 ? 1101 : 37}});
}

TEST(Density, AnyLayout) {
  for (const Layout layout : all_layouts) {
    expect_formulas_in_every_type({9, {3, 5, 7}, layout, Layout::dense});
    expect_formulas_in_every_type({2, {3, 5, 7}, Layout::dense, layout});
  }
  expect_formulas_in_every_type({5, {4, 3, 2, 9}, Layout::scattered, Layout::scattered});
}

TEST(Density, BandsAsTheFastestAxis) {
  for (const Index bands : {3, 5, 9, 15, 16, 17, 48}) {
    expect_formulas_in_every_type({bands, {53}, Layout::dense, Layout::dense, true});
    expect_formulas_in_every_type({bands, {2, 19}, Layout::padded, Layout::scattered, true});
    expect_formulas_in_every_type({bands, {53}, Layout::column_major});
  }
  expect_formulas_in_every_type({4099, {3}, Layout::dense, Layout::dense, true});
  expect_formulas<Wide, double>({5, {131}, Layout::scattered, Layout::dense, true});
  expect_formulas<Wide, double>({9, {4001}, Layout::dense, Layout::dense, true});
}

// A vector of bands may hold some twice, or those of the next points.
TEST(Density, InfinityAmongFastestBandsStaysAtItsPoint) {
  auto ctx = make_context();
  for (const Index bands : {9, 19}) {
    for (Index band = 0; band < bands; ++band) {
      std::vector<float> values(bands * 40, 1);
      values[5 * bands + band] = HUGE_VALF;
      const psikern::buffer<float> psi(ctx, bands * 40, values);
      psikern::buffer<float> rho(ctx, 40);
      psikern::accumulate_grid_density(ctx, psikern::view<const float>(psi.data(), {bands, 40}, {1, bands}),
                                       1, rho);
      std::vector<float> expected(40, static_cast<float>(bands));
      expected[5] = HUGE_VALF;
      EXPECT_EQ(rho.download(ctx), expected);
    }
  }
}

TEST(Density, DegenerateShapes) {
  for (const Problem& problem : {Problem{0, {5}}, {3, {4, 0}}, {3, {}}, {2, {1, 1}}}) {
    expect_formulas_in_every_type(problem);
  }
}

TEST(Density, LargeEnoughForEveryThread) {
  expect_formulas_in_every_type({5, {31, 33, 29}});
  expect_formulas<Wide, double>({2, {31, 33, 29}, Layout::padded});
  expect_formulas<Single, double>({9, {140001}});
}

TEST(Density, LargeCountOfBands) {
  auto ctx = make_context();
  const psikern::buffer<float> psi(ctx, 3, {1, 2, 3});
  psikern::buffer<double> rho(ctx, 3);
  psikern::accumulate_grid_density(ctx, psikern::view<const float>(psi.data(), {70000, 3}, {0, 1}), 1, rho);
  EXPECT_EQ(rho.download(ctx), (Reals{70000, 280000, 630000}));
}

// Only two pages of it are touched.
TEST(Density, LargeStrideBeyond32Bits) {
  auto ctx = make_context();
  constexpr Index stride = (Index{1} << 31) + 4;
  void* block = nullptr;
  if (psikern_allocate(ctx.handle(), (stride + 1) * Index{sizeof(float)}, &block) != PSIKERN_SUCCESS) {
    GTEST_SKIP() << psikern_last_error();
  }
  auto* const psi = static_cast<float*>(block);
  const float values[] = {2, 3};
  EXPECT_EQ(psikern_upload(ctx.handle(), &values[0], sizeof(float), psi), PSIKERN_SUCCESS);
  EXPECT_EQ(psikern_upload(ctx.handle(), &values[1], sizeof(float), psi + stride), PSIKERN_SUCCESS);
  psikern::buffer<float> rho(ctx, 2);
  psikern::accumulate_grid_density(ctx, psikern::view<float>(psi, {2}, {stride}), 1, rho);
  psikern::accumulate_grid_density(ctx, psikern::view<float>(psi, {2, 1}, {stride, 1}), 1,
                                   rho.view().slice(0, 0, 1));
  EXPECT_EQ(rho.download(ctx), (std::vector<float>{17, 9}));
  psikern_free(ctx.info().device, block);
}

TEST(Density, SpinAlongY) {
  auto ctx = make_context();
  const psikern::buffer<Wide> psi(ctx, {2, 1}, {1, {0, 1}});
  psikern::buffer<double> rho(ctx, {4, 1});
  psikern::accumulate_grid_spinor_density(ctx, psi, 1, rho);
  EXPECT_EQ(rho.download(ctx), (Reals{2, 0, 2, 0}));
  psikern::accumulate_grid_spinor_density(ctx, psikern::conjugated(psi), 3, rho);
  EXPECT_EQ(rho.download(ctx), (Reals{8, 0, -4, 0}));

  psikern::buffer<double> m(ctx, {2, 1});
  psikern::accumulate_grid_off_diagonal(ctx, psi.view().select(0, 0), psi.view().select(0, 1), 2, -2,
                                        m.view().select(0, 0), m.view().select(0, 1));
  EXPECT_EQ(m.download(ctx), (Reals{0, 2}));
}

TEST(Density, EitherSideMayBeConjugated) {
  auto ctx = make_context();
  const Wide u = {1, 2};
  const Wide d = {3, 5};
  const psikern::buffer<Wide> up(ctx, 1, {u});
  const psikern::buffer<Wide> down(ctx, 1, {d});
  psikern::buffer<Wide> z(ctx, 3);
  const auto add = [&](const psikern::input& a, const psikern::input& b, Index at) {
    psikern::accumulate_grid_off_diagonal_complex(ctx, a, b, 1, 1, z.view().slice(0, at, 1));
  };
  add(psikern::conjugated(up), down, 0);
  add(up, psikern::conjugated(down), 1);
  add(psikern::conjugated(up), psikern::conjugated(down), 2);
  EXPECT_EQ(z.download(ctx), (Values{conj(u * d), u * d, conj(u) * d}));
}

TEST(Density, WeightsOfEitherPrecisionAndZeroTimesNan) {
  auto ctx = make_context();
  const psikern::buffer<float> psi(ctx, {2, 2}, {1, 2, nan<float>(), 3});
  const psikern::buffer<double> wide(ctx, 2, {-2, 0});
  const psikern::buffer<float> narrow(ctx, 2, {-2, 0});
  psikern::buffer<float> single(ctx, 2);
  psikern::buffer<double> twice(ctx, 2);
  psikern::accumulate_grid_density(ctx, psi, wide, 1, single);
  psikern::accumulate_grid_density(ctx, psi, narrow, 1, twice);
  EXPECT_TRUE(std::isnan(single.download(ctx)[0]));
  EXPECT_EQ(single.download(ctx)[1], -8);
  EXPECT_EQ(twice.download(ctx)[1], -8);
}

TEST(Density, RepeatsBitForBitAndBatchesAgree) {
  auto ctx = make_context();
  const psikern::buffer<Wide> psi(ctx, {70, 500}, Random(3).values<Wide>(35000));
  const auto density = [&](Index batch) {
    psikern::buffer<double> rho(ctx, 500);
    for (Index b = 0; b < 70; b += batch) {
      psikern::accumulate_grid_density(ctx, psi.view().slice(0, b, std::min(batch, 70 - b)), 1, rho);
    }
    return rho.download(ctx);
  };
  const Reals first = density(70);
  for (int repeat = 0; repeat < 100; ++repeat) ASSERT_TRUE(same_bits(density(70), first));
  EXPECT_TRUE(close(density(3), first, 1e-14));
}

TEST(Density, RefusalsNameTheArgumentAndWriteNothing) {
  auto ctx = make_context();
  psikern::buffer<Wide> psi(ctx, {3, 2}, Values(6, 1));
  psikern::buffer<double> real(ctx, {4, 2});
  psikern::buffer<float> single(ctx, 2);
  const psikern::view<double> rho = real.view().select(0, 0);
  const psikern::view<double> column = real.view().select(1, 0);
  const psikern::view<Wide> band = psi.view().select(0, 0);
  using namespace psikern;
  EXPECT_TRUE(refused("rho has type float32", [&] { accumulate_grid_density(ctx, psi, 1, single); }));
  EXPECT_TRUE(refused("rho has type complex128", [&] { accumulate_grid_density(ctx, psi, 1, band); }));
  EXPECT_TRUE(refused("psi has the grid (2), but rho has (4)",
                      [&] { accumulate_grid_density(ctx, psi, 1, column); }));
  EXPECT_TRUE(refused("psi has rank 1", [&] { accumulate_grid_density(ctx, band, 1, real); }));
  EXPECT_TRUE(refused("weights has extent 2", [&] { accumulate_grid_density(ctx, psi, single, 1, rho); }));
  EXPECT_TRUE(refused("rho overlaps psi", [&] { accumulate_grid_density(ctx, real, 1, rho); }));
  EXPECT_TRUE(refused("rho overlaps weights",
                      [&] { accumulate_grid_density(ctx, psi, column.slice(0, 0, 3), 1, rho); }));
  EXPECT_TRUE(refused("q overlaps p", [&] { accumulate_grid_off_diagonal(ctx, psi, psi, 1, 1, rho, rho); }));
  EXPECT_TRUE(
      refused("q has type float32", [&] { accumulate_grid_off_diagonal(ctx, psi, psi, 1, 1, rho, single); }));
  EXPECT_TRUE(refused("down has shape (2)",
                      [&] { accumulate_grid_off_diagonal_complex(ctx, psi, band, 1, 1, band); }));
  EXPECT_TRUE(
      refused("pq overlaps up", [&] { accumulate_grid_off_diagonal_complex(ctx, psi, psi, 1, 1, band); }));
  EXPECT_TRUE(refused("rho has extent 2", [&] { accumulate_grid_spinor_density(ctx, psi, 1, rho); }));
  EXPECT_TRUE(refused("(up and down)", [&] { accumulate_grid_spinor_density(ctx, psi, 1, real); }));
  EXPECT_EQ(real.download(ctx), Reals(8));
  EXPECT_EQ(psi.download(ctx), Values(6, 1));
}

}  // namespace
}  // namespace test
