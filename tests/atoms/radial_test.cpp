// Harmonics and radial tables against closed forms. The property tests draw their layouts and types.
#include "atoms/reference.hpp"
#include "psikern/elementwise.hpp"
#include "support/backend.hpp"
#include "support/placed.hpp"

namespace test {
namespace {

using psikern::interpolation;

TEST(Harmonics, FollowTheStatedConvention) {
  psikern::context ctx = make_context();
  Placed<double> vectors(ctx, {3, 3}, {2, 3, 6, 0, 0, 0, 0, 0, -5});
  Placed<double> harmonics(ctx, {9, 3}, std::vector(27, nan<double>()));
  psikern::spherical_harmonics(ctx, vectors, harmonics);
  const double s = std::sqrt(1 / (4 * half_turn)), p = s * std::sqrt(3), d = s * std::sqrt(15),
               e = s * std::sqrt(5);
  const std::vector<double> expected = {s,           s, s, p * 3 / 7,   0, 0, p * 6 / 7,   0, -p,
                                        p * 2 / 7,   0, 0, d * 6 / 49,  0, 0, d * 18 / 49, 0, 0,
                                        e * 59 / 98, 0, e, d * 12 / 49, 0, 0, d * -5 / 98, 0, 0};
  EXPECT_TRUE(close(harmonics.read(), expected, 1e-15));
}

// The transform of r^(l + 2) exp(-r^2) is sqrt(pi) q^l exp(-q^2 / 4) / 2^(l + 2).
TEST(RadialTables, GiveTheTransformOfAGaussianAtEveryDegree) {
  psikern::context ctx = make_context();
  constexpr Index mesh = 160, points = 1400, wanted = 200;
  constexpr double spacing = 0.05, step = 0.005;
  Random random(1);
  std::vector<double> r(mesh), q = random.values<double>(wanted);
  for (Index i = 0; i < mesh; ++i) r[i] = spacing * static_cast<double>(i);
  for (double& value : q) value = std::abs(value) * step * (points - 1);
  q[0] = 0;
  q[1] = step * (points - 1);
  for (int l = 0; l <= PSIKERN_MAX_DEGREE; ++l) {
    const auto exact = [&](double x) {
      return std::sqrt(half_turn) * std::pow(x / 2, l) * std::exp(-x * x / 4) / 4;
    };
    std::vector<double> f(mesh), on_mesh(points), between(wanted);
    for (Index i = 0; i < mesh; ++i) f[i] = std::pow(r[i], l + 2) * std::exp(-r[i] * r[i]);
    for (Index j = 0; j < points; ++j) on_mesh[j] = exact(step * static_cast<double>(j));
    std::transform(q.begin(), q.end(), between.begin(), exact);
    Placed<double> table(ctx, points, on_mesh);
    psikern::fill(ctx, table, nan<double>());
    psikern::bessel_transform(ctx, l, Placed<double>(ctx, mesh, r),
                              Placed<double>(ctx, mesh, std::vector(mesh, spacing)),
                              Placed<double>(ctx, mesh, f), step, table);
    EXPECT_TRUE(close(table.read(), on_mesh, 1e-14)) << "l = " << l;
    for (const interpolation kind : {interpolation::cubic, interpolation::spline}) {
      Placed<double> values(ctx, wanted, q);
      psikern::interpolate(ctx, table, step, Placed<double>(ctx, wanted, q), values, kind);
      EXPECT_TRUE(close(values.read(), between, 1e-9)) << "l = " << l;
    }
  }
}

TEST(RadialTables, AreExactForACubicAndNanOutside) {
  psikern::context ctx = make_context();
  const auto cubic = [](double x) { return ((x - 3) * x + 2) * x - 1; };
  for (const int points : {4, 5, 6, 40}) {
    std::vector<double> table(points);
    for (int j = 0; j < points; ++j) table[j] = cubic(0.5 * j);
    const double end = 0.5 * (points - 1);
    const std::vector<double> q = {0, 0.2, 0.7, end - 0.1, end, end + 1e-9, -1e-9, nan<double>(), 1e300};
    for (const interpolation kind : {interpolation::cubic, interpolation::spline}) {
      Placed<double> values(ctx, q.size(), q);
      psikern::interpolate(ctx, Placed<double>(ctx, points, table), 0.5, Placed<double>(ctx, q.size(), q),
                           values, kind);
      const std::vector<double> found = values.read();
      for (int i = 0; i < 5; ++i) EXPECT_NEAR(found[i], cubic(q[i]), 1e-14 * (1 + std::abs(cubic(q[i]))));
      for (int i = 5; i < 9; ++i) EXPECT_TRUE(std::isnan(found[i])) << q[i];
    }
  }
}

}  // namespace
}  // namespace test
