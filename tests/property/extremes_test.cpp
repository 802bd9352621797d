// Arguments at the ends of their ranges, which no seed would draw.
#include "planewave/fixture.hpp"
#include "property/trial.hpp"
#include "psikern/psikern.hpp"

namespace test {
namespace {

using psikern::buffer;
using psikern::view;

TEST(Extremes, MillerIndicesWrapFromAnyMagnitude) {
  psikern::context ctx = make_context();
  const Triple box = Scenario{}.box;
  const psikern::grid grid(ctx, box);
  const Values values = {{1, 2}, {3, -1}, {0.5, 4}};
  const buffer<Wide> psi(ctx, 3, values);
  buffer<Wide> field(ctx, box);
  for (const bool gamma : {false, true}) {
    const Waves far = {
        box,
        {{INT64_MIN, INT64_MAX, 1}, {INT32_MIN, 2, INT32_MAX}, {1, INT64_MIN + 1, Index{1} << 32}},
        gamma};
    Waves near = far;
    for (Triple& h : near.miller) h = {h[0] % box[0], h[1] % box[1], h[2] % box[2]};
    psikern::to_grid(ctx, make_sphere(grid, far), psi, field);
    EXPECT_TRUE(close(field.download(ctx), sum_waves(near, values), 1e-14));
  }
  EXPECT_TRUE(refused("same slot", [&] { make_sphere(grid, {box, {{12, -15, 20}}, true}); }));
}

// A loop over the other axes would take hours.
TEST(Extremes, EmptyArraysMayHaveVastAxes) {
  psikern::context ctx = make_context();
  psikern_context* const c = ctx.handle();
  constexpr Index vast = Index{1} << 45;
  buffer<double> one(ctx, 1);
  const psikern_array rows = view<Wide>(nullptr, {vast, 0}).descriptor();
  const psikern_array columns = view<Wide>(nullptr, {0, vast}).descriptor();
  const psikern_array neither = view<Wide>(nullptr, {0, 0}).descriptor();
  const psikern_array cubes = view<Wide>(nullptr, {vast, 0, 0}).descriptor();
  const psikern_array none = view<double>(nullptr, 0).descriptor();
  const psikern_array no_indices = view<int>(nullptr, 0).descriptor();
  const psikern_array per_band = view<double>(one.data(), {vast}, {0}).descriptor();
  const Index swapped[] = {1, 0};
  psikern_scalar total = {1, 1};
  for (const psikern_status status :
       {psikern_fill(c, &rows, {}), psikern_scale_rows(c, &rows, &per_band),
        psikern_get_diagonals(c, &cubes, &rows), psikern_sum_to_host(c, &rows, &total),
        psikern_band_axpby(c, &per_band, &rows, &per_band, &rows),
        psikern_gemm(c, {1, 0}, &rows, &neither, {}, &rows),
        psikern_gemm(c, {1, 0}, &columns, &rows, {}, &neither),
        psikern_permute(c, &rows, 2, swapped, {1, 0}, {}, &columns),
        psikern_scatter_add_unchecked(c, &no_indices, 0, {1, 0}, &rows, nullptr, &rows),
        psikern_accumulate_grid_density(c, &rows, nullptr, 1, &none)}) {
    EXPECT_EQ(status, PSIKERN_SUCCESS) << psikern_last_error();
  }
  EXPECT_EQ(Wide(total.re, total.im), Wide(0));
}

TEST(Extremes, TheLargestScratchLimitTakesOnlyWhatIsNeeded) {
  Fixture f(make_context({INT64_MAX}));
  f.run();
  EXPECT_TRUE(f.is_right());
  buffer<double> two(f.ctx, 1, {2});
  buffer<double> product(f.ctx, {2, 2});
  const view<double> twos(two.data(), {2, 2}, {0, 0});
  psikern::gemm(f.ctx, 1, twos, twos, 0, product);
  EXPECT_EQ(psikern::sum(f.ctx, product).real(), 32);
  EXPECT_LT(f.ctx.info().scratch_bytes, 64 << 20);
}

TEST(Extremes, ALargeSumCountsPastTwoToThe31) {
  psikern::context ctx = make_context();
  if (ctx.info().isa > PSIKERN_ISA_BASELINE) GTEST_SKIP() << "slow, and counts are the same for every set";
  constexpr Index count = (Index{1} << 31) + 5;
  buffer<double> one(ctx, 1, {1});
  EXPECT_EQ(psikern::sum(ctx, view<double>(one.data(), {count}, {0})).real(), count);
}

TEST(Extremes, NullPlansAndResultsAreRefused) {
  Fixture f;
  psikern_context* const c = f.ctx.handle();
  const psikern_array psi = f.psi.view().descriptor();
  const psikern_array out = f.out.view().descriptor();
  const psikern_array v = f.v.view().descriptor();
  const psikern_array w = f.weights.view().descriptor();
  const int origin[3] = {};
  const psikern_array miller = view<const int>(origin, {1, 3}).descriptor();
  const psikern_array indices = view<const int>(origin, 3).descriptor();
  const Index axes[] = {0, 1};
  psikern_grid* grid = nullptr;
  psikern_sphere* sphere = nullptr;
  psikern_symmetry* symmetry = nullptr;
  const auto expect_null = [](const std::string& name, psikern_status status) {
    EXPECT_EQ(status, PSIKERN_INVALID_ARGUMENT) << name;
    EXPECT_NE(std::string(psikern_last_error()).find(name + " is null"), std::string::npos)
        << psikern_last_error();
  };
  expect_null("context", psikern_context_create_cpu(1, nullptr, nullptr));
  expect_null("info", psikern_context_get_info(c, nullptr));
  expect_null("block", psikern_allocate(c, 8, nullptr));
  expect_null("host", psikern_upload(c, nullptr, 8, out.data));
  expect_null("block", psikern_clear(c, 8, nullptr));
  expect_null("result", psikern_sum_to_host(c, &psi, nullptr));
  expect_null("result", psikern_dotc_to_host(c, &psi, &psi, nullptr));
  expect_null("result", psikern_norm_to_host(c, &psi, nullptr));
  expect_null("index_map", psikern_index_map_create(c, &indices, 1, 0, nullptr));
  expect_null("index_map", psikern_scatter_add(c, nullptr, {1, 0}, &psi, nullptr, &out));
  expect_null("permutation", psikern_permutation_create(&psi, 2, axes, &out, nullptr));
  expect_null("permutation", psikern_permute_planned(c, nullptr, psi.data, {1, 0}, {}, out.data));
  expect_null("cell", psikern_symmetry_create(c, nullptr, &miller, &miller, nullptr, &miller, &symmetry));
  expect_null("symmetry", psikern_symmetrize(c, nullptr, 0, &out));
  expect_null("extents", psikern_grid_create(c, nullptr, nullptr, &grid));
  expect_null("grid", psikern_grid_create(c, f.waves.box.data(), nullptr, nullptr));
  expect_null("grid", psikern_sphere_create(nullptr, &miller, nullptr, &sphere));
  expect_null("miller", psikern_sphere_create(f.grid.handle(), nullptr, nullptr, &sphere));
  expect_null("grid", psikern_grid_prepare(nullptr, 0, nullptr));
  expect_null("sphere", psikern_sphere_prepare(nullptr, 0, nullptr));
  expect_null("extent", psikern_good_extent(7, nullptr));
  expect_null("sphere", psikern_to_grid(c, nullptr, &psi, &out));
  expect_null("sphere", psikern_to_sphere(c, nullptr, &v, &out));
  expect_null("sphere", psikern_accumulate_density(c, nullptr, &psi, &w, &v));
  expect_null("sphere_b", psikern_accumulate_pair_density(c, f.sphere.handle(), &psi, nullptr, &psi, &w, &v));
  expect_null("sphere", psikern_apply_potential(c, nullptr, &v, nullptr, &psi, {}, nullptr, &out));
}

TEST(Extremes, PlanOptionsOfAnUnknownSizeAreRefused) {
  Fixture f;
  const int origin[3] = {};
  const psikern_array miller = view<const int>(origin, {1, 3}).descriptor();
  psikern_grid* grid = nullptr;
  psikern_sphere* sphere = nullptr;
  for (const std::uint32_t size : {0U, 3U, 1000U, UINT32_MAX}) {
    const psikern_grid_options for_grid = {size, 0, 0, {}, 0, 0, {}};
    const psikern_sphere_options for_sphere = {size, 0};
    EXPECT_EQ(psikern_grid_create(f.ctx.handle(), f.waves.box.data(), &for_grid, &grid),
              PSIKERN_INVALID_ARGUMENT);
    EXPECT_EQ(psikern_sphere_create(f.grid.handle(), &miller, &for_sphere, &sphere),
              PSIKERN_INVALID_ARGUMENT);
  }
}

}  // namespace
}  // namespace test
