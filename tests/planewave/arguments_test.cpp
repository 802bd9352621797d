// What plans report, and what calls refuse.
#include "planewave/fixture.hpp"

namespace {

using psikern::buffer;
using psikern::kernel;
using psikern::path;
using test::Index;
using test::refused;
using test::Wide;

TEST(Plans, RefuseImpossibleGrids) {
  psikern::context ctx = test::make_context();
  EXPECT_TRUE(refused("extents[1] is 0", [&] { psikern::grid(ctx, {4, 0, 4}); }));
  EXPECT_TRUE(refused("give more than", [&] { psikern::grid(ctx, {2048, 1024, 1024}); }));
  EXPECT_TRUE(refused("miller_bound[2] is -1", [&] {
    psikern::grid(ctx, {4, 4, 4}, {psikern::precision::float64, false, {0, 0, -1}});
  }));
  EXPECT_TRUE(refused("precision is 7", [&] {
    psikern::grid(ctx, {4, 4, 4}, {static_cast<psikern::precision>(7)});
  }));
}

TEST(Plans, RefuseIndicesThatShareASlot) {
  psikern::context ctx = test::make_context();
  const psikern::grid grid(ctx, {4, 5, 6});
  const auto sphere_of = [&](const std::vector<test::Triple>& miller, bool gamma) {
    return [&grid, miller, gamma] { test::make_sphere(grid, {{}, miller, gamma}); };
  };
  EXPECT_TRUE(refused("row 0 (1, 2, 3) and row 2 (-3, 7, -3) fall in the same slot",
                      sphere_of({{1, 2, 3}, {0, 0, 0}, {-3, 7, -3}}, false)));
  EXPECT_TRUE(refused("mirror image of row", sphere_of({{1, 1, 0}, {-1, -1, 0}}, true)));
  EXPECT_TRUE(refused("mirror image of row 0 (2, 0, 3)", sphere_of({{2, 0, 3}}, true)));
  EXPECT_TRUE(refused("same slot", sphere_of({{0, 0, 0}, {0, 0, 0}}, true)));
  const std::vector<int> flat(6);
  EXPECT_TRUE(refused("miller has extent 2 on axis 1", [&] {
    psikern::sphere(grid, psikern::view(flat.data(), {3, 2}));
  }));
}

TEST(Plans, SayWhichPathTheyTake) {
  test::Fixture f;
  EXPECT_EQ(f.grid.prepare(kernel::density), path::pruned);
  EXPECT_EQ(f.sphere.prepare(kernel::potential), path::pruned);
  EXPECT_EQ(test::make_sphere(f.grid, {{}, {{0, 7, 0}}}).prepare(kernel::density),
            test::on_cuda() ? path::unpruned : path::pruned);
  EXPECT_EQ(psikern::grid(f.ctx, {8, 34, 8}).prepare(kernel::density), path::general);
  EXPECT_TRUE(refused("kernel is 11", [&] { f.grid.prepare(static_cast<kernel>(11)); }));
}

TEST(Plans, MayBePreparedInTheBackgroundAndUsedOrDestroyedAtOnce) {
  test::Scenario scenario;
  scenario.box = {14, 9, 25};
  scenario.adapt_grid = [](const psikern::grid& grid) {
    grid.prepare_in_background(kernel::to_grid);
    test::make_sphere(grid, {{}, {{0, 1, 0}}}).prepare_in_background(kernel::density);
    EXPECT_TRUE(refused("kernel is 11", [&] { grid.prepare_in_background(static_cast<kernel>(11)); }));
  };
  test::check(kernel::density, scenario);
}

TEST(Plans, TakeABoundOfTheCallers) {
  test::Scenario scenario;
  scenario.grid.miller_bound = {3, 6, 100};
  test::check(kernel::potential, scenario);
}

TEST(CpuPlans, SuggestAGoodExtent) {
  for (const auto& [at_least, good] : {std::pair{-3, 1}, {7, 8}, {45, 45}, {97, 100}, {121, 125}}) {
    EXPECT_EQ(psikern::good_extent(at_least), good);
  }
  EXPECT_TRUE(refused("at_least is", [] { psikern::good_extent(Index{1} << 62); }));
}

TEST(Arguments, MayBeEmpty) {
  test::Fixture f;
  const psikern::sphere none = test::make_sphere(f.grid, {});
  const buffer<Wide> no_waves(f.ctx, {f.bands, 0});
  psikern::accumulate_density(f.ctx, f.sphere, f.psi.view().slice(0, 0, 0), f.weights.view().slice(0, 0, 0),
                              f.rho);
  psikern::accumulate_density(f.ctx, none, no_waves, f.weights, f.rho);
  EXPECT_EQ(f.rho.download(f.ctx), std::vector<double>(3600, 0.0));
  f.run();
  psikern::apply_potential(f.ctx, none, f.v, no_waves, f.out, {std::nullopt, 0.0, f.sphere});
  EXPECT_EQ(f.out.download(f.ctx), test::Values(f.out.size(), 0.0));
  psikern::apply_potential(f.ctx, f.sphere, f.v, f.psi, f.out.view().slice(1, 0, 0),
                           {std::nullopt, 0.0, none});
}

TEST(Arguments, OfTheDensityAreCheckedBeforeAnythingIsWritten) {
  test::Fixture f;
  const auto density = [&](const psikern::input& psi, const psikern::input& weights,
                           const psikern::output& rho) {
    return [&f, psi, weights, rho] { psikern::accumulate_density(f.ctx, f.sphere, psi, weights, rho); };
  };
  buffer<float> narrow(f.ctx, f.waves.box);
  buffer<double> four(f.ctx, {4, 12, 15, 20});
  EXPECT_TRUE(refused("psi has extent 3 on axis 1", density(f.psi.view().slice(1, 0, 3), f.weights, f.rho)));
  EXPECT_TRUE(refused("psi has type float64, expected complex128", density(f.v, f.weights, f.rho)));
  EXPECT_TRUE(refused("weights has extent 4", density(f.psi, f.weights.view().slice(0, 0, 4), f.rho)));
  EXPECT_TRUE(refused("rho has extent 20 on axis 0, expected 12",
                      density(f.psi, f.weights, f.rho.view().slice(1, 0, 15).transposed())));
  EXPECT_TRUE(refused("rho has type float32", density(f.psi, f.weights, narrow)));
  EXPECT_TRUE(refused("four components need spinors", density(f.psi, f.weights, four)));
  EXPECT_TRUE(refused("rho overlaps weights", density(f.psi, psikern::view(f.rho.data() + 7, 5), f.rho)));
  EXPECT_EQ(f.rho.download(f.ctx), std::vector<double>(3600, 0.0));
}

TEST(Arguments, OfThePotentialAreCheckedBeforeAnythingIsWritten) {
  test::Fixture f;
  const auto potential = [&](const psikern::output& out, const psikern::potential_options& options) {
    return [&f, out, options] {
      psikern::apply_potential(f.ctx, f.sphere, f.v, f.psi.view().slice(0, 0, 4), out, options);
    };
  };
  const psikern::view out = f.out.view().slice(0, 0, 4);
  const buffer<double> kinetic(f.ctx, f.waves.count());
  const psikern::sphere half = test::make_sphere(f.grid, {{}, {{0, 0, 1}}, true});
  EXPECT_TRUE(refused("out has extent 5 on axis 0, expected 4", potential(f.out, {})));
  EXPECT_TRUE(refused("out overlaps psi without being the same", potential(f.psi.view().slice(0, 1, 4), {})));
  EXPECT_TRUE(refused("kinetic has extent 5", potential(out, {f.weights})));
  EXPECT_TRUE(refused("kinetic is given, but out_sphere",
                      potential(out, {kinetic, 0.0, test::make_sphere(f.grid, f.waves)})));
  EXPECT_TRUE(refused("another grid",
                      potential(out, {std::nullopt, 0.0, test::make_sphere({f.ctx, f.waves.box}, f.waves)})));
  EXPECT_TRUE(
      refused("real bands only, but psi is not", potential(out.slice(1, 0, 1), {std::nullopt, 0.0, half})));
  EXPECT_TRUE(refused("beta has the imaginary part 1", [&] {
    psikern::apply_potential(f.ctx, half, f.v, f.psi.view().slice(1, 0, 1), f.out.view().slice(1, 0, 1),
                             {std::nullopt, Wide(0, 1)});
  }));
  EXPECT_EQ(f.out.download(f.ctx), test::Values(f.out.size(), 0.0));
}

TEST(Arguments, TooLittleScratchIsAnErrorThatWritesNothing) {
  test::Fixture f(test::make_context({100}));
  EXPECT_TRUE(test::fails(PSIKERN_OUT_OF_MEMORY, "the context's limit is 100", [&] { f.run(); }));
  EXPECT_EQ(f.rho.download(f.ctx), std::vector<double>(3600, 0.0));
}

}  // namespace
