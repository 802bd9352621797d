// Answers known in closed form, and identities that hold whatever the data.

#include <omp.h>

#include "planewave/fixture.hpp"
#include "support/threads.hpp"

namespace {

using psikern::buffer;
using test::Index;
using test::Values;
using test::Wide;

double phase(const test::Triple& box, const test::Triple& h, Index point) {
  const Index i[] = {point / (box[1] * box[2]), point / box[2] % box[1], point % box[2]};
  double turns = 0;
  for (int axis = 0; axis < 3; ++axis)
    turns += static_cast<double>(h[axis] * i[axis] % box[axis]) / static_cast<double>(box[axis]);
  return 2 * std::acos(-1.0) * turns;
}

Wide inner(const Values& a, const Values& b, Index first_a, Index first_b, Index count) {
  Wide sum = 0;
  for (Index i = 0; i < count; ++i) sum += std::conj(a[first_a + i]) * b[first_b + i];
  return sum;
}

TEST(Identities, OneCoefficientIsAPlaneWave) {
  test::DirtyMemory memory;
  psikern::context ctx = test::make_context(memory.added_to({}));
  for (const test::Triple& box : {test::Triple{12, 15, 20}, {17, 19, 23}}) {
    const test::Waves waves = {box, {{1, -2, 3}}};
    Values expected;
    for (Index point = 0; point < waves.points(); ++point)
      expected.push_back(std::polar(1.0, phase(box, waves.miller[0], point)));
    buffer<Wide> field(ctx, box, Values(waves.points(), test::nan<Wide>()));
    psikern::to_grid(ctx, test::make_sphere({ctx, box}, waves), buffer<Wide>(ctx, 1, {1.0}), field);
    EXPECT_TRUE(test::close(field.download(ctx), expected, 1e-14));
    EXPECT_TRUE(test::close(test::sum_waves(waves, {1.0}), expected, 1e-14));
  }
}

TEST(Identities, AHalfSphereCountsItsOriginOnce) {
  psikern::context ctx = test::make_context();
  const test::Waves waves = {{12, 15, 20}, {{-1, 2, 1}, {0, 0, 0}}, true};
  const psikern::sphere sphere = test::make_sphere({ctx, waves.box}, waves);
  const buffer<Wide> psi(ctx, {1, 2}, {0.5, 1.0});
  buffer<double> rho(ctx, waves.box);
  psikern::accumulate_density(ctx, sphere, psi, buffer<double>(ctx, 1, {1.0}), rho);
  std::vector<double> expected;
  for (Index point = 0; point < waves.points(); ++point)
    expected.push_back(1 + std::cos(phase(waves.box, waves.miller[0], point)));
  buffer<double> field(ctx, {1, 12, 15, 20});
  psikern::to_grid(ctx, sphere, psi, field);
  EXPECT_TRUE(test::close(field.download(ctx), expected, 1e-14));
  for (double& value : expected) value *= value;
  const std::vector<double> density = rho.download(ctx);
  EXPECT_TRUE(test::close(density, expected, 1e-14));
  EXPECT_NEAR(std::accumulate(density.begin(), density.end(), 0.0) / 3600, 1.5, 1e-13);
  EXPECT_EQ(psi.download(ctx), (Values{0.5, 1.0}));
}

TEST(Identities, AHalfSphereIgnoresTheImaginaryPartOfItsOrigin) {
  psikern::context ctx = test::make_context();
  const test::Waves waves = {{12, 15, 20}, {{0, 0, 0}}, true};
  buffer<Wide> psi(ctx, {2, 1}, {{1, std::nan("")}, {2, 5}});
  psikern::apply_potential(ctx, test::make_sphere({ctx, waves.box}, waves),
                           buffer<double>(ctx, waves.box, std::vector(3600, 1.0)), psi, psi,
                           {buffer<double>(ctx, 1, {3.0})});
  EXPECT_TRUE(test::close(psi.download(ctx), Values{4.0, 8.0}, 1e-15));
}

TEST(Identities, TheSpinorOneIPointsAlongY) {
  psikern::context ctx = test::make_context();
  const test::Waves waves = {{12, 15, 20}, {{0, 0, 0}}};
  buffer<double> rho(ctx, {4, 12, 15, 20});
  psikern::accumulate_density(ctx, test::make_sphere({ctx, waves.box}, waves),
                              buffer<Wide>(ctx, {1, 2, 1}, {1.0, {0, 1}}), buffer<double>(ctx, 1, {1.0}),
                              rho);
  std::vector<double> expected;
  for (const double value : {2, 0, 2, 0}) expected.insert(expected.end(), 3600, value);
  EXPECT_TRUE(test::close(rho.download(ctx), expected, 1e-15));
}

TEST(Identities, ThePotentialIsHermitianAndGivesTheDensitysEnergy) {
  test::Fixture f;
  f.run();
  const Values psi = f.psi.download(f.ctx);
  const Values out = f.out.download(f.ctx);
  const std::vector<double> weights = f.weights.download(f.ctx);
  const Index n = f.waves.count();
  Wide energy = 0;
  for (Index a = 0; a < f.bands; ++a) {
    energy += weights[a] * inner(psi, out, a * n, a * n, n);
    for (Index b = 0; b < f.bands; ++b)
      EXPECT_LT(std::abs(inner(psi, out, a * n, b * n, n) - inner(out, psi, a * n, b * n, n)), 1e-13);
  }
  const std::vector<double> v = f.v.download(f.ctx);
  const double integral = std::inner_product(v.begin(), v.end(), f.rho.download(f.ctx).begin(), 0.0) / 3600;
  EXPECT_LT(std::abs(energy - integral), 1e-12);
}

// Runs have such occupations. All passes must agree on whether they count, or one reads unwritten scratch
// memory.
TEST(Identities, AWeightThatVanishesInSinglePrecisionAddsNothing) {
  const test::Waves waves = {{12, 15, 20}, {{1, -2, 3}}};
  for (const bool never_compile : {false, true}) {
    test::DirtyMemory memory;
    psikern::context ctx = test::make_context(memory.added_to({}));
    psikern::grid_options options;
    options.precision = psikern::precision::float32;
    options.never_compile = never_compile;
    const psikern::sphere sphere = test::make_sphere({ctx, waves.box, options}, waves);
    buffer<float> rho(ctx, waves.box);
    psikern::accumulate_density(ctx, sphere, buffer<std::complex<float>>(ctx, {3, 1}, {1.0F, 1.0F, 1.0F}),
                                buffer<double>(ctx, 3, {2.0, 1e-60, 0.5}), rho);
    EXPECT_TRUE(test::close(rho.download(ctx), std::vector<float>(waves.points(), 2.5F), 1e-6));
  }
}

TEST(Identities, RepeatedRunsGiveTheSameBits) {
  test::Fixture f(test::make_context(), 2, 11);
  f.run();
  const std::vector<double> rho = f.rho.download(f.ctx);
  const Values out = f.out.download(f.ctx);
  for (int repeat = 0; repeat < 100; ++repeat) {
    f.run();
    ASSERT_TRUE(test::same_bits(f.rho.download(f.ctx), rho) && test::same_bits(f.out.download(f.ctx), out));
  }
}

// Many threads share each plane of this box, and wait for each other to add to it. Some have only empty
// bands.
TEST(CpuIdentities, BitsDoNotDependOnTheThreadsThatOpenMpGrants) {
  for (const int threads : {2, 5, 23}) {
    test::Fixture f(test::make_context({}, threads), threads, 61);
    std::vector<double> weights = f.weights.download(f.ctx);
    std::fill(weights.begin() + 20, weights.begin() + 45, 0.0);
    f.weights = psikern::buffer<double>(f.ctx, f.bands, weights);
    const int levels = omp_get_max_active_levels();
    omp_set_max_active_levels(0);
    f.run();
    omp_set_max_active_levels(levels);
    EXPECT_TRUE(f.is_right());
    const std::vector<double> rho = f.rho.download(f.ctx);
    const Values out = f.out.download(f.ctx);
    for (int repeat = 0; repeat < 10; ++repeat) {
      f.run();
      ASSERT_TRUE(test::same_bits(f.rho.download(f.ctx), rho) && test::same_bits(f.out.download(f.ctx), out));
    }
  }
}

TEST(Identities, ThreadsMayPlanTogetherAndShareAGrid) {
  psikern::context ctx = test::make_context();
  const psikern::grid shared(ctx, test::Scenario{}.box);
  test::on_eight_threads([&shared](int seed) {
    test::Fixture f(test::make_context({}, 1), seed);
    f.sphere = test::make_sphere(shared, f.waves);
    f.run();
    EXPECT_TRUE(f.is_right());
  });
}

// One seed gives one list of waves. The numbers of bands differ, and with them the weights and the potential.
TEST(Identities, ThreadsMayShareASphere) {
  const psikern::sphere shared = test::Fixture().sphere;
  test::on_eight_threads([&](int thread) {
    test::Fixture f(test::make_context(), 1, 1 + thread % 3);
    f.sphere = shared;
    f.run();
    EXPECT_TRUE(f.is_right());
  });
}

}  // namespace
