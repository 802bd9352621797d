// Spheres from offsets, and the boxes and lists of plane waves that follow from a cell.
#include "planewave/fixture.hpp"

namespace test {
namespace {

// Reciprocal vectors of length 1, 1/2 and 1/4.
constexpr psikern::lattice oblong = {2 * M_PI, 0, 0, 0, 4 * M_PI, 0, 0, 0, 8 * M_PI};

template <class Integer>
void check_offsets(bool first_axis_fastest, const Triple& kept, int base, bool gamma) {
  psikern::context ctx = make_context();
  Random random(base);
  const Waves waves = make_waves({12, 15, 20}, Outline::ball, gamma, random);
  std::vector<Integer> offsets;
  for (const Triple& h : waves.miller) {
    const auto [a, b, c] = point_of(waves.box, slot(waves.box, h, 1));
    offsets.push_back(
        base + (first_axis_fastest ? a + kept[0] * (b + kept[1] * c) : (a * kept[1] + b) * kept[2] + c));
  }
  psikern::grid_options options;
  options.first_axis_fastest = first_axis_fastest;
  std::copy(kept.begin(), kept.end(), options.padded_extents.begin());
  const psikern::sphere sphere =
      psikern::sphere::from_offsets(psikern::grid(ctx, waves.box, options), offsets, base, {gamma});
  EXPECT_EQ(sphere.prepare(psikern::kernel::to_grid), psikern::path::pruned);
  const Values psi = random.values<Wide>(waves.count());
  psikern::buffer<Wide> field(ctx, waves.box);
  psikern::to_grid(ctx, sphere, psikern::buffer<Wide>(ctx, waves.count(), psi), field);
  EXPECT_TRUE(close(field.download(ctx), sum_waves(waves, psi), 1e-14));
}

TEST(Offsets, GiveTheSphereOfTheirMillerIndices) {
  check_offsets<std::int64_t>(false, {12, 15, 20}, 0, false);
  check_offsets<std::int32_t>(false, {12, 17, 21}, 1, true);
  check_offsets<std::int32_t>(true, {13, 16, 20}, 1, false);
}

TEST(Offsets, OutsideTheBoxOrRepeatedAreRefused) {
  psikern::context ctx = make_context();
  psikern::grid_options options;
  options.padded_extents = {4, 5, 7};
  const psikern::grid grid(ctx, {4, 5, 6}, options);
  const auto sphere_of = [&](const std::vector<int>& offsets, int base, bool gamma = false) {
    return [=] { psikern::sphere::from_offsets(grid, offsets, base, {gamma}); };
  };
  EXPECT_TRUE(blames("offsets", sphere_of({0, -1}, 0)));
  EXPECT_TRUE(blames("offsets", sphere_of({1, 0}, 1)));
  EXPECT_TRUE(blames("offsets", sphere_of({140}, 0)));
  EXPECT_TRUE(blames("offsets", sphere_of({6}, 0))) << "in the padding";
  EXPECT_TRUE(blames("offsets", sphere_of({3, 8, 3}, 0)));
  EXPECT_TRUE(blames("offsets", sphere_of({1, 5}, 0, true))) << "G and -G";
  EXPECT_TRUE(blames("base", sphere_of({3}, 2)));
  EXPECT_TRUE(blames("offsets", [&] { psikern::sphere::from_offsets(grid, std::vector<double>(1)); }));
}

TEST(Plans, RefusePaddingThatIsTooSmall) {
  psikern::context ctx = make_context();
  psikern::grid_options options;
  options.padded_extents = {4, 4, 6};
  EXPECT_TRUE(refused("padded_extents[1] is 4", [&] { psikern::grid(ctx, {4, 5, 6}, options); }));
}

TEST(CpuLists, RiseInLengthAndThenInMillerIndex) {
  const psikern::plane_waves list = psikern::list_plane_waves(oblong, {}, 0.13);
  const std::vector<int> miller = {0, 0, 0, 0, 0, -1, 0, 0, 1, 0, -1, 0, 0, 0, -2, 0, 0, 2, 0, 1, 0};
  EXPECT_EQ(list.count, 7);
  EXPECT_EQ(list.miller, miller);
  std::vector<double> wavevectors;
  for (std::size_t i = 0; i < miller.size(); ++i) wavevectors.push_back(miller[i] / std::exp2(i % 3));
  EXPECT_TRUE(close(list.wavevectors, wavevectors, 1e-15));
  EXPECT_EQ(psikern::list_plane_waves(oblong, {}, 0.13, {true}).miller,
            (std::vector{0, 0, 0, 0, 0, 1, 0, 0, 2, 0, 1, 0}));
}

// The shell |G|^2 = 27 / s^2 of this cell lies on the cut-off.
TEST(CpuLists, KeepAShellOnTheCutOffWhole) {
  for (const double s : {1.0, 2.3, 3.0, 7.3}) {
    const double a = M_PI * s;
    EXPECT_EQ(psikern::list_plane_waves({0, a, a, a, 0, a, a, a, 0}, {}, 13.5 / (s * s)).count, 169) << s;
  }
}

TEST(CpuLists, FollowAKFarFromTheOrigin) {
  const psikern::plane_waves list = psikern::list_plane_waves(oblong, {100, -7, 0.25}, 0.02);
  EXPECT_EQ(list.miller, (std::vector{-100, 7, 0, -100, 7, -1}));
  EXPECT_EQ(psikern::list_plane_waves(oblong, {0.5, 0, 0}, 0.1).count, 0);
}

TEST(CpuLists, GoIntoAnyTypeAndLayout) {
  std::vector<std::int64_t> miller(9, 99);
  std::vector<float> wavevectors(9, 99);
  const psikern::output columns = psikern::view(miller.data(), {3, 3}).transposed();
  const psikern::output rows = psikern::view(wavevectors.data(), {3, 3});
  Index count = 0;
  ASSERT_EQ(psikern_list_plane_waves(oblong.data(), nullptr, 0.04, 0, columns.descriptor(), nullptr, &count),
            PSIKERN_SUCCESS);
  ASSERT_EQ(psikern_list_plane_waves(oblong.data(), nullptr, 0.04, 0, nullptr, rows.descriptor(), &count),
            PSIKERN_SUCCESS);
  EXPECT_EQ(count, 3);
  EXPECT_EQ(miller, (std::vector<std::int64_t>{0, 0, 0, 0, 0, 0, 0, -1, 1}));
  EXPECT_EQ(wavevectors, (std::vector<float>{0, 0, 0, 0, 0, -0.25, 0, 0, 0.25}));
}

// |G| <= 3.1 reaches the indices 3, 6 and 12.
TEST(CpuLists, AGoodBoxHoldsBothEndsOfEachAxis) {
  EXPECT_EQ(psikern::good_box(oblong, 3.1 * 3.1 / 8), (Triple{8, 15, 25}));
  EXPECT_EQ(psikern::good_box(oblong, 3.1 * 3.1 / 2, 1), (Triple{8, 15, 25}));
}

TEST(CpuLists, RefuseImpossibleCellsAndCutoffs) {
  constexpr psikern::lattice flat = {1, 0, 0, 0, 1, 0, 1, 1, 0};
  psikern::lattice undefined = oblong;
  undefined[4] = nan<double>();
  for (const psikern::lattice& cell : {flat, undefined}) {
    EXPECT_TRUE(blames("cell", [&] { psikern::good_box(cell, 1); }));
    EXPECT_TRUE(blames("cell", [&] { psikern::list_plane_waves(cell, {}, 1); }));
  }
  for (const double cutoff : {-1.0, nan<double>(), HUGE_VAL, 1e30}) {
    EXPECT_TRUE(refused("cutoff", [&] { psikern::good_box(oblong, cutoff); })) << cutoff;
    EXPECT_TRUE(refused("cutoff", [&] { psikern::list_plane_waves(oblong, {}, cutoff); })) << cutoff;
  }
  EXPECT_TRUE(blames("ratio", [] { psikern::good_box(oblong, 1, -1); }));
  for (const double k : {nan<double>(), 1e30})
    EXPECT_TRUE(blames("k", [&] { psikern::list_plane_waves(oblong, {0, k, 0}, 1); })) << k;
  EXPECT_TRUE(blames("k", [] { psikern::list_plane_waves(oblong, {0, 0.5, 0}, 1, {true}); }));
}

TEST(CpuLists, OfTheWrongLengthAreRefusedWhole) {
  std::vector<int> miller(9, 99);
  std::vector<double> wavevectors(6, 99);
  const psikern::output right = psikern::view(miller.data(), {3, 3});
  const psikern::output wrong = psikern::view(wavevectors.data(), {2, 3});
  Index count = 0;
  EXPECT_TRUE(blames("wavevectors", [&] {
    psikern::detail::check(psikern_list_plane_waves(oblong.data(), nullptr, 0.04, 0, right.descriptor(),
                                                    wrong.descriptor(), &count));
  }));
  EXPECT_EQ(miller, std::vector<int>(9, 99));
  EXPECT_EQ(wavevectors, std::vector<double>(6, 99));
}

}  // namespace
}  // namespace test
