// What exchange must satisfy whatever the reference says, and how its forms agree with each other.
#include "planewave/exchange_fixture.hpp"

namespace test {
namespace {

using psikern::buffer;

// exp(iG.r)
Wide plane_wave(const Triple& box, const Triple& h, const Triple& r) {
  double turns = 0;
  for (int axis = 0; axis < 3; ++axis)
    turns += static_cast<double>(h[axis] * r[axis] % box[axis]) / static_cast<double>(box[axis]);
  return std::polar(1.0, 2 * M_PI * std::remainder(turns, 1.0));
}

Values band_at_each_point(const Waves& waves, const Wide* coefficients) {
  Values band(waves.points());
  for (Index r = 0; r < waves.points(); ++r) {
    for (Index g = 0; g < waves.count(); ++g)
      band[r] += coefficients[g] * plane_wave(waves.box, waves.miller[g], point_of(waves.box, r));
  }
  return band;
}

// out(G) = sum_j w_j sum_rs exp(-iG.r) phi_j(r) K(r - s) conj(phi_j(s)) psi(s) / N^2, with K the sum of the
// kernel's plane waves.
Values double_sum(const Waves& waves, const Values& psi, const std::vector<Values>& phi,
                  const std::vector<double>& weights, const std::vector<double>& kernel) {
  const Triple& box = waves.box;
  const Index points = waves.points();
  Values interaction(points);
  for (Index i = 0; i < points * points; ++i)
    interaction[i / points] +=
        kernel[i % points] * plane_wave(box, point_of(box, i % points), point_of(box, i / points));
  Values out(waves.count());
  for (Index r = 0; r < points; ++r) {
    const Triple here = point_of(box, r);
    Wide sum = 0;
    for (Index s = 0; s < points; ++s) {
      const Triple there = point_of(box, s);
      const Wide k = interaction[slot(box, {here[0] - there[0], here[1] - there[1], here[2] - there[2]}, 1)];
      for (std::size_t j = 0; j < phi.size(); ++j)
        sum += weights[j] * phi[j][r] * k * std::conj(phi[j][s]) * psi[s];
    }
    for (Index g = 0; g < waves.count(); ++g)
      out[g] +=
          std::conj(plane_wave(box, waves.miller[g], here)) * sum / static_cast<double>(points * points);
  }
  return out;
}

// The target is a single band, given without an axis of bands.
TEST(Exchange, IsTheDoubleSumOverPoints) {
  psikern::context ctx = make_context();
  Random random(1);
  for (const Triple& box : {Triple{4, 3, 5}, {8, 9, 10}}) {
    const psikern::grid grid(ctx, box);
    const Waves k = make_waves(box, Outline::ball, false, random);
    const Waves q = make_waves(box, Outline::half_box, false, random);
    const Values psi = random.values<Wide>(k.count());
    const Values phi = random.values<Wide>(2 * q.count());
    const std::vector<double> weights = {0.75, -2};
    const std::vector<double> kernel = random.values<double>(k.points());
    buffer<Wide> out(ctx, k.count());
    psikern::apply_exchange(ctx, make_sphere(grid, k), buffer<Wide>(ctx, k.count(), psi),
                            make_sphere(grid, q), buffer<Wide>(ctx, {2, q.count()}, phi),
                            buffer<double>(ctx, 2, weights), buffer<double>(ctx, box, kernel), out);
    const std::vector<Values> sources = {band_at_each_point(q, phi.data()),
                                         band_at_each_point(q, &phi[q.count()])};
    EXPECT_TRUE(close(out.download(ctx),
                      double_sum(k, band_at_each_point(k, psi.data()), sources, weights, kernel), 1e-14));
  }
}

TEST(Exchange, OfPlaneWavesIsTheKernelAtTheirDifference) {
  ExchangeFixture f(make_context(), 1, 1);
  const buffer<Wide> psi(f.ctx, {1, 1}, {Wide(1, 2)});
  const buffer<Wide> phi(f.ctx, {1, 1}, {Wide(0, 3)});
  buffer<Wide> out(f.ctx, {1, 1});
  psikern::apply_exchange(f.ctx, make_sphere(f.grid, {{}, {{1, -2, 3}}}), psi,
                          make_sphere(f.grid, {{}, {{2, 1, -1}}}), phi, f.weights, f.v, out);
  const Wide kernel = f.read(f.v)[(11 * 15 + 12) * 20 + 4];  // at (-1, -3, 4)
  EXPECT_TRUE(close(out.download(f.ctx), Values{9.0 * f.read(f.weights)[0] * kernel * Wide(1, 2)}, 1e-14));
}

TEST(Exchange, IsHermitian) {
  ExchangeFixture f;
  f.exchange();
  const Values psi = f.psi.download(f.ctx);
  const Values out = f.out.download(f.ctx);
  const Index n = f.waves.count();
  Values matrix(f.bands * f.bands);
  Values adjoint(matrix.size());
  for (Index i = 0; i < f.bands * f.bands * n; ++i) {
    const Index row = i / n / f.bands;
    const Index column = i / n % f.bands;
    const Wide term = std::conj(psi[row * n + i % n]) * out[column * n + i % n];
    matrix[row * f.bands + column] += term;
    adjoint[column * f.bands + row] += std::conj(term);
  }
  EXPECT_GT(std::abs(matrix[1]), 1);
  EXPECT_TRUE(close(matrix, adjoint, 1e-14));
}

TEST(Exchange, WithAKernelOfOnesIsThePotentialOfTheSourcesDensity) {
  ExchangeFixture f;
  f.write(f.v, std::vector<double>(f.v.size(), 1));
  f.exchange();
  psikern::accumulate_density(f.ctx, f.source_sphere, f.phi, f.weights, f.rho);
  psikern::apply_potential(f.ctx, f.sphere, f.rho, f.psi, f.psi);
  EXPECT_TRUE(close(f.out.download(f.ctx), f.psi.download(f.ctx), 1e-14));
}

TEST(Exchange, TheSymmetricFormIsThePlainOneWithAnEvenKernel) {
  ExchangeFixture f(make_context(), 1, 9);
  psikern::apply_symmetric_exchange(f.ctx, f.sphere, f.psi, f.weights, f.v, f.out);
  const Values symmetric = f.out.download(f.ctx);
  std::vector<double> even;
  for (const Wide value : Formulas{f.waves.box}.even_part(f.read(f.v))) even.push_back(value.real());
  f.write(f.v, even);
  psikern::apply_exchange(f.ctx, f.sphere, f.psi, f.sphere, f.psi, f.weights, f.v, f.out);
  EXPECT_TRUE(close(symmetric, f.out.download(f.ctx), 1e-14));
}

TEST(Exchange, TheHalvesWithTheKernelBetweenThemAreTheWhole) {
  ExchangeFixture f(make_context(), 1, 3);
  const Waves density = make_waves(f.waves.box, Outline::whole_box, false, f.random);
  const psikern::sphere pair_sphere = make_sphere(f.grid, density);
  buffer<Wide> pairs(f.ctx, {f.bands, f.bands, density.count()});
  psikern::to_pair_densities(f.ctx, f.sphere, f.psi, f.source_sphere, f.phi, pair_sphere, pairs);
  const Values by_slot = f.read(f.v);
  Values kernel;
  for (const Triple& h : density.miller) kernel.push_back(by_slot[slot(density.box, h, 1)]);
  f.write(pairs, times_diagonal(kernel, pairs.download(f.ctx)));
  psikern::apply_pair_potentials(f.ctx, pair_sphere, pairs, f.source_sphere, f.phi, f.weights, f.sphere,
                                 f.out);
  EXPECT_TRUE(f.exchange_is_right());
}

TEST(Exchange, SumsOnTheGridGoBackOnce) {
  ExchangeFixture f;
  for (const auto& [first, count] : {std::pair{0, 2}, {2, 3}}) {
    psikern::accumulate_exchange(f.ctx, f.sphere, f.psi, f.source_sphere, f.phi.view().slice(0, first, count),
                                 f.weights.view().slice(0, first, count), f.v, f.fields);
  }
  psikern::to_sphere(f.ctx, f.sphere, f.fields, f.out);
  EXPECT_TRUE(f.exchange_is_right());
}

TEST(Exchange, FollowsAKernelAndWeightsThatChangeInPlace) {
  ExchangeFixture f(make_context(), 1, 2);
  const std::vector<double> whole = f.v.download(f.ctx);
  std::vector<double> narrow(whole.size());
  narrow[1] = 1;
  for (const bool small : {true, false, true}) {
    f.write(f.v, small ? narrow : whole);
    f.write(f.weights, {small ? 0.0 : 1.0, 0.5});
    f.exchange();
    EXPECT_TRUE(f.exchange_is_right());
  }
}

TEST(Exchange, WithoutSourcesOnlyScalesItsOutput) {
  ExchangeFixture f;
  const psikern::sphere none = make_sphere(f.grid, {});
  const buffer<Wide> no_waves(f.ctx, {f.bands, 0});
  const buffer<double> zeros(f.ctx, f.bands);
  const auto check = [&](const psikern::sphere& sphere, const psikern::input& phi,
                         const psikern::input& weights) {
    for (const auto& [old, beta, expected] : {std::tuple{Wide(2, 4), 0.5, Wide(1, 2)}, {nan<Wide>(), 0, 0}}) {
      f.write(f.out, Values(f.out.size(), old));
      psikern::apply_exchange(f.ctx, f.sphere, f.psi, sphere, phi, weights, f.v, f.out, {1.0, beta});
      EXPECT_EQ(f.out.download(f.ctx), Values(f.out.size(), expected));
    }
    psikern::accumulate_exchange(f.ctx, f.sphere, f.psi, sphere, phi, weights, f.v, f.fields);
    EXPECT_EQ(f.fields.download(f.ctx), Values(f.fields.size(), 0.0));
  };
  check(f.source_sphere, f.phi.view().slice(0, 0, 0), f.weights.view().slice(0, 0, 0));
  check(none, no_waves, f.weights);
  f.write(f.phi, Values(f.phi.size(), nan<Wide>()));
  check(f.source_sphere, f.phi, zeros);
}

TEST(Exchange, WithoutTargetsWritesNothing) {
  ExchangeFixture f;
  const auto psi = f.psi.view().slice(0, 0, 0);
  const auto out = f.out.view().slice(0, 0, 0);
  const auto weights = f.weights.view().slice(0, 0, 0);
  const auto pairs = f.pairs.view().slice(0, 0, 0);
  psikern::apply_exchange(f.ctx, f.sphere, psi, f.source_sphere, f.phi, f.weights, f.v, out);
  psikern::apply_exchange(f.ctx, make_sphere(f.grid, {}), f.psi.view().slice(1, 0, 0), f.source_sphere, f.phi,
                          f.weights, f.v, f.out.view().slice(1, 0, 0));
  psikern::apply_symmetric_exchange(f.ctx, f.sphere, psi, weights, f.v, out);
  psikern::apply_mutual_exchange(f.ctx, f.sphere, psi, weights, f.source_sphere, f.phi, f.weights, f.v, out,
                                 f.source_out);
  psikern::to_pair_densities(f.ctx, f.sphere, psi, f.source_sphere, f.phi, f.sphere, pairs);
  psikern::apply_pair_potentials(f.ctx, f.sphere, pairs, f.source_sphere, f.phi, f.weights, f.sphere, out);
  psikern::accumulate_kinetic_density(f.ctx, f.sphere, psi, f.wavevectors, weights, f.rho);
  psikern::apply_kinetic_potential(f.ctx, f.sphere, f.v, f.wavevectors, psi, out);
  const Values outputs = f.all_outputs();
  EXPECT_EQ(outputs, Values(outputs.size(), 0.0));
}

TEST(Exchange, EveryCallRepeatsItsBitsAndAllocatesOnce) {
  for (const bool general : {false, true}) {
    DirtyMemory memory;
    ExchangeFixture f(make_context(memory.added_to({})), 2, 3);
    f.plan_again({psikern::precision::float64, false, {}, general});
    f.call_all();
    const Values first = f.all_outputs();
    const int requests = memory.requests;
    for (int repeat = 0; repeat < 10; ++repeat) {
      f.call_all();
      ASSERT_TRUE(same_bits(f.all_outputs(), first));
    }
    EXPECT_EQ(memory.requests, requests);
  }
}

TEST(Exchange, HasKernelsToPrepare) {
  ExchangeFixture f;
  using psikern::kernel;
  for (const kernel which : {kernel::exchange, kernel::gamma_exchange, kernel::spinor_exchange}) {
    EXPECT_EQ(f.grid.prepare(which), psikern::path::pruned);
    EXPECT_EQ(psikern::grid(f.ctx, {8, 34, 8}).prepare(which), psikern::path::general);
  }
}

double relative_distance(const Values& actual, const Values& expected) {
  double error = 0;
  double size = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    error += std::norm(actual[i] - expected[i]);
    size += std::norm(expected[i]);
  }
  return std::sqrt(error / size);
}

psikern::grid_options with_single_transforms() {
  psikern::grid_options options;
  options.single_transforms = true;
  return options;
}

TEST(SingleTransforms, HaveTheErrorOfSinglePrecision) {
  ExchangeFixture f;
  const auto results = [&] {
    f.run();
    const Values potential = f.out.download(f.ctx);
    f.exchange();
    return std::vector<Values>{f.read(f.rho), potential, f.out.download(f.ctx)};
  };
  const std::vector<Values> exact = results();
  f.plan_again(with_single_transforms());
  const std::vector<Values> rough = results();
  for (std::size_t i = 0; i < exact.size(); ++i) {
    EXPECT_LT(relative_distance(rough[i], exact[i]), 4 * epsilon<float>) << i;
    EXPECT_GT(relative_distance(rough[i], exact[i]), epsilon<float> / 100) << i;
  }
}

// Two equal bands with vast and opposite weights would wipe out the band between them in single precision.
TEST(SingleTransforms, SumOverBandsInDoublePrecision) {
  ExchangeFixture f(make_context(), 1, 3);
  Values phi = f.phi.download(f.ctx);
  std::copy_n(phi.begin(), f.source_waves.count(), phi.end() - f.source_waves.count());
  f.write(f.phi, phi);
  const auto results = [&](double vast) {
    f.write(f.weights, {vast, 1, -vast});
    f.exchange();
    f.rho.clear(f.ctx);
    psikern::accumulate_density(f.ctx, f.source_sphere, f.phi, f.weights, f.rho);
    return std::pair{f.out.download(f.ctx), f.read(f.rho)};
  };
  const auto [exchange, density] = results(0);
  f.plan_again(with_single_transforms());
  const auto [rough_exchange, rough_density] = results(0x1p20);
  EXPECT_TRUE(close(rough_exchange, exchange, 32 * epsilon<float>));
  EXPECT_TRUE(close(rough_density, density, 32 * epsilon<float>));
}

TEST(SingleTransforms, KeepTheDigitsOfWhatTheyAddTo) {
  ExchangeFixture f;
  const Values old = f.random.values<Wide>(f.out.size());
  const auto result = [&] {
    f.write(f.out, old);
    psikern::apply_exchange(f.ctx, f.sphere, f.psi, f.source_sphere, f.phi, f.weights, f.v, f.out,
                            {1e-12, 1.0});
    psikern::apply_potential(f.ctx, f.sphere, f.v, f.psi, f.out, {std::nullopt, 1.0, std::nullopt, 1e-9});
    return f.out.download(f.ctx);
  };
  const Values exact = result();
  f.plan_again(with_single_transforms());
  EXPECT_TRUE(close(result(), exact, 1e-14));
}

}  // namespace
}  // namespace test
