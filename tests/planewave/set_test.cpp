// Sets of spheres.
#include "planewave/fixture.hpp"
#include "psikern/sphere_set.hpp"

namespace {

using psikern::buffer;
using test::Index;
using test::refused;
using test::Wide;

TEST(Sets, MatchTheirMembersInEveryLayout) {
  test::Scenario scenario;
  for (const test::Layout layout : test::all_layouts) {
    scenario.layout = layout;
    for (scenario.spins = 1; scenario.spins <= 2; ++scenario.spins) {
      scenario.bands = ++scenario.seed % 3 * 2 + 1;
      test::check_set(scenario);
    }
  }
}

TEST(Sets, TakeAnyOutlineAndPathInBatchesThatCutThroughMembers) {
  test::Scenario scenario;
  scenario.bands = 5;
  scenario.threads = 1;
  scenario.outline = test::Outline::off_centre;
  scenario.context.scratch_limit = 250000;
  for (const bool general : {false, true}) {
    scenario.grid.never_compile = general;
    scenario.grid.precision = general ? psikern::precision::float64 : psikern::precision::float32;
    test::check_set(scenario);
  }
}

TEST(Sets, RefuseWhatDoesNotFit) {
  psikern::context ctx = test::make_context();
  const psikern::grid grid(ctx, {4, 5, 6});
  const std::vector<int> indices = {0, 0, 0, 1, 0, 0, 1, 2, 3, -3, 2, 3};
  const psikern::view miller(indices.data(), {2, 2, 3});
  const auto set_of = [&](const std::vector<int>& counts) {
    return psikern::sphere_set(grid, miller, counts);
  };
  EXPECT_TRUE(refused("counts[1] is 3, expected 0 to 2", [&] { set_of({2, 3}); }));
  EXPECT_TRUE(refused("counts has extent 1", [&] { set_of({2}); }));
  EXPECT_TRUE(refused("at the k-point of counts[1], in miller, row 0 (1, 2, 3) and row 1", [&] {
    set_of({2, 2});
  }));

  const psikern::sphere_set set = set_of({2, 1});
  buffer<double> field(ctx, {4, 5, 6});
  const buffer<double> weights(ctx, {2, 3});
  const auto density_of = [&](const psikern::shape& extents) {
    return [&, extents] {
      psikern::accumulate_density_on_set(ctx, set, buffer<Wide>(ctx, extents), weights, field);
    };
  };
  EXPECT_TRUE(refused("psi has rank 2", density_of({3, 2})));
  EXPECT_TRUE(refused("psi has extent 3 on axis 0", density_of({3, 3, 2})));
  EXPECT_TRUE(refused("psi has extent 1 on axis 2", density_of({2, 3, 1})));
  EXPECT_TRUE(refused("weights has extent 3 on axis 1", density_of({2, 4, 2})));
  buffer<Wide> psi(ctx, {2, 3, 2});
  EXPECT_TRUE(refused("kinetic has extent 3 on axis 1",
                      [&] { psikern::apply_potential_on_set(ctx, set, field, psi, psi, {weights}); }));
  EXPECT_TRUE(refused("overlap", [&] {
    psikern::apply_potential_on_set(ctx, set, field, psi.view().slice(1, 0, 2), psi.view().slice(1, 1, 2));
  }));
}

// The first member alone would fit the limit.
TEST(CpuSets, WriteNothingIfALaterMemberLacksMemory) {
  test::Random random(1);
  const test::Waves whole = test::make_waves({32, 32, 32}, test::Outline::whole_box, false, random);
  const psikern::view miller(whole.miller[0].data(), {2, whole.count(), 3}, {0, 3, 1});
  psikern::context ctx = test::make_context({300000}, 1);
  const psikern::grid grid(ctx, whole.box);
  const std::vector<Wide> psi(whole.count(), 1);
  const double one = 1;
  std::vector<double> rho(whole.points());
  const auto add = [&](Index second) {
    psikern::accumulate_density_on_set(ctx, {grid, miller, std::vector<Index>{1, second}},
                                       psikern::view(psi.data(), {2, 1, whole.count()}, {0, 0, 1}),
                                       psikern::view(&one, {2, 1}, {0, 0}),
                                       psikern::view(rho.data(), whole.box));
  };
  EXPECT_THROW(add(whole.count()), psikern::error);
  EXPECT_EQ(rho[0], 0);
  add(1);
  EXPECT_NEAR(rho[0], 2, 1e-14);
}

}  // namespace
