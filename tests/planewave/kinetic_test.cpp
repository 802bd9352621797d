// The kinetic operators on cases whose answers are known.
#include "planewave/exchange_fixture.hpp"

namespace test {
namespace {

// psi = 1 + cos(G.r), so |grad psi|^2 = |G|^2 sin^2(G.r).
TEST(Kinetic, TheDensityOfACosineIsASquaredSine) {
  Fixture f;
  const psikern::sphere half = make_sphere(f.grid, {{}, {{0, 0, 0}, {0, 0, 1}}, true});
  const psikern::buffer<Wide> psi(f.ctx, 2, {1.0, 0.5});
  const psikern::buffer<double> wavevectors(f.ctx, {2, 3}, {0, 0, 0, 1, 2, -2});
  psikern::accumulate_kinetic_density(f.ctx, half, psi, wavevectors, psikern::buffer<double>(f.ctx, 1, {2.0}),
                                      f.rho);
  std::vector<double> expected;
  for (int i = 0; i < f.rho.size(); ++i)
    expected.push_back(2 * 9 * std::pow(std::sin(M_PI * (i % 20) / 10), 2));
  EXPECT_TRUE(close(f.rho.download(f.ctx), expected, 1e-14));
}

TEST(Kinetic, APotentialOfOneHalfGivesTheKineticEnergy) {
  ExchangeFixture f;
  f.write(f.v, std::vector<double>(f.v.size(), 0.5));
  psikern::apply_kinetic_potential(f.ctx, f.sphere, f.v, f.wavevectors, f.psi, f.out);
  const Values q = f.read(f.wavevectors);
  Values energies(f.waves.count());
  for (std::size_t i = 0; i < q.size(); ++i) energies[i / 3] += std::norm(q[i]) / 2;
  EXPECT_TRUE(close(f.out.download(f.ctx), times_diagonal(energies, f.psi.download(f.ctx)), 1e-14));
}

// The mean of v tau is sum_b w_b <psi_b| -div(v grad) |psi_b>.
TEST(Kinetic, ThePotentialIsTheDerivativeOfTheDensitysEnergy) {
  ExchangeFixture f;
  f.write(f.weights, {1, 0.5, 2, 0, 0.25});
  std::vector<double> v = f.v.download(f.ctx);
  for (double& value : v) value += 1;
  f.write(f.v, v);
  psikern::accumulate_kinetic_density(f.ctx, f.sphere, f.psi, f.wavevectors, f.weights, f.rho);
  psikern::apply_kinetic_potential(f.ctx, f.sphere, f.v, f.wavevectors, f.psi, f.out);
  const double mean = std::inner_product(v.begin(), v.end(), f.rho.download(f.ctx).begin(), 0.0) / 3600;
  const Values weights = f.read(f.weights);
  const Values psi = f.psi.download(f.ctx);
  const Values out = f.out.download(f.ctx);
  Wide energy = 0;
  for (std::size_t i = 0; i < psi.size(); ++i)
    energy += weights[i / f.waves.count()] * std::conj(psi[i]) * out[i];
  EXPECT_LT(std::abs(energy - mean), 1e-13 * mean);
}

}  // namespace
}  // namespace test
