
#include "reference.hpp"
#include "support/backend.hpp"
#include "support/placed.hpp"
#include "support/threads.hpp"

namespace test {
namespace {

using crystal::Crystal;
using psikern::spin_basis;
using Miller = std::vector<crystal::Triple>;

// P3_1 21: a threefold screw axis and no inversion. A negative height makes the cell left-handed.
Crystal selenium(double height, int twofold_reverses_time = 0) {
  return crystal::generate({1, 0, 0, -0.5, std::sqrt(0.75), 0, 0, 0, height},
                           {{{0, -1, 0, 1, -1, 0, 0, 0, 1}, {0, 0, 4}, 0},
                            {{0, 1, 0, 1, 0, 0, 0, 0, -1}, {}, twofold_reverses_time}});
}

template <class T>
Field symmetrized(psikern::context& ctx, const psikern::symmetry& plan, const Field& field, Index components,
                  spin_basis basis = spin_basis::pauli, Layout layout = Layout::dense) {
  Placed<T> placed(ctx, {components, field.size() / components}, converted<T>(field), layout);
  psikern::symmetrize(ctx, plan, placed, basis);
  return converted<Wide>(placed.read());
}

void expect_formula(const Crystal& group, double radius) {
  auto ctx = make_context();
  Random random(1);
  Miller miller = group.sphere(radius);
  random.shuffle(miller);
  const psikern::symmetry plan = group.plan(ctx, miller);
  for (const Index components : {1, 2, 4}) {
    SCOPED_TRACE(components);
    const Field field = random.values<Wide>(components * static_cast<Index>(miller.size()));
    const Field expected = group_average(group, miller, field, components);
    for (const Layout layout : all_layouts) {
      EXPECT_TRUE(
          close(symmetrized<Wide>(ctx, plan, field, components, spin_basis::pauli, layout), expected, 1e-14));
    }
    EXPECT_TRUE(close(symmetrized<Wide>(ctx, plan, expected, components), expected, 1e-14));
    EXPECT_TRUE(close(symmetrized<std::complex<float>>(ctx, plan, field, components), expected, 2e-6));
    EXPECT_TRUE(close(
        symmetrized<Wide>(ctx, plan, in_up_down_basis(field, components), components, spin_basis::up_down),
        in_up_down_basis(expected, components), 1e-14));
  }
}

TEST(Plan, Diamond) { expect_formula(crystal::diamond(), 9.05); }
TEST(Plan, ScrewAxis) { expect_formula(selenium(1.2), 4.05); }
TEST(Plan, LeftHandedCellWithTimeReversal) { expect_formula(selenium(-1.2, 1), 4.05); }
TEST(Plan, AntiferromagneticSupercell) { expect_formula(crystal::supercell(2, 1), 4.05); }
TEST(Plan, SupercellOf1296Operations) { expect_formula(crystal::supercell(3, 0), 4.3); }
TEST(Plan, IdentityAlone) { expect_formula(crystal::generate(selenium(1).cell, {}), 4.05); }

TEST(Plan, TimeReversalAloneRemovesTheMagnetisation) {
  auto ctx = make_context();
  const Crystal grey = crystal::generate(selenium(1).cell, {{crystal::identity, {}, 1}});
  EXPECT_EQ(symmetrized<Wide>(ctx, grey.plan(ctx, {{1, 2, 3}}), {1, 2, 3, 4}, 4), (Field{1, 0, 0, 0}));
}

TEST(Plan, HugeIndicesLoseNoDigits) {
  auto ctx = make_context();
  const Crystal group = crystal::generate(selenium(1).cell, {{crystal::inversion, {3, 6, 9}, 0}});
  const Miller miller = {{1000001, -999999, 77777}, {-1000001, 999999, -77777}};
  const Field field = {{1, 2}, {3, 5}};
  EXPECT_TRUE(close(symmetrized<Wide>(ctx, group.plan(ctx, miller), field, 1),
                    group_average(group, miller, field, 1), 1e-15));
}

TEST(Plan, AcceptsSixPrintedDigitsAndAnyLatticeShift) {
  auto ctx = make_context();
  for (const Crystal& exact : {selenium(1.2), crystal::supercell(3, 0)}) {
    Crystal printed = exact;
    Random random(2);
    for (double& entry : printed.cell) entry = std::round(entry * 1e6) / 1e6;
    for (double& t : printed.translations)
      t = std::round(t * 1e6) / 1e6 + static_cast<double>(random.integer(-2, 2));
    const Miller miller = exact.sphere(3.1);
    const Field field = random.values<Wide>(4 * static_cast<Index>(miller.size()));
    EXPECT_TRUE(close(symmetrized<Wide>(ctx, printed.plan(ctx, miller), field, 4),
                      group_average(exact, miller, field, 4), 3e-5));
  }
}

TEST(Plan, TakesWideIntegersAndColumnMajorArrays) {
  auto ctx = make_context();
  auto host = psikern::context::cpu();
  const Crystal group = selenium(1.2);
  const Miller miller = group.sphere(2.1);
  std::vector<Index> indices;
  for (const crystal::Triple& h : miller) indices.insert(indices.end(), h.begin(), h.end());
  const Layout layout = Layout::column_major;
  const psikern::symmetry plan(
      ctx, Placed<double>(host, {3, 3}, {group.cell.begin(), group.cell.end()}, layout),
      Placed<Index>(host, {6, 3, 3}, {group.rotations.begin(), group.rotations.end()}, layout),
      Placed<double>(host, {6, 3}, group.translations, layout),
      Placed<Index>(host, {miller.size(), 3}, indices, layout));
  const Field field = Random(3).values<Wide>(static_cast<Index>(miller.size()));
  psikern::buffer<Wide> vector(ctx, field.size(), field);
  psikern::symmetrize(ctx, plan, vector);
  EXPECT_TRUE(close(vector.download(ctx), group_average(group, miller, field, 1), 1e-14));
}

// Without time reversal, two collinear components are averaged like two charges.
TEST(Plan, LargeListAgreesComponentByComponent) {
  auto ctx = make_context();
  const Crystal group = crystal::diamond();
  const Miller miller = group.sphere(80.05);
  const psikern::symmetry plan = group.plan(ctx, miller);
  const Field field = Random(5).values<Wide>(2 * static_cast<Index>(miller.size()));
  psikern::buffer<Wide> together(ctx, {2, miller.size()}, field);
  psikern::buffer<Wide> apart(ctx, {2, miller.size()}, field);
  psikern::symmetrize(ctx, plan, together, spin_basis::up_down);
  for (const Index a : {0, 1}) psikern::symmetrize(ctx, plan, apart.view().select(0, a));
  EXPECT_FALSE(same_bits(together.download(ctx), field));
  EXPECT_TRUE(close(together.download(ctx), apart.download(ctx), 1e-14));
}

TEST(Plan, EmptyListSucceeds) {
  auto ctx = make_context();
  EXPECT_TRUE(symmetrized<Wide>(ctx, crystal::diamond().plan(ctx, {}), {}, 4).empty());
}

TEST(Plan, ThreadsShareOnePlanAndGetTheSameBits) {
  auto ctx = make_context();
  const Crystal group = crystal::diamond();
  const Miller miller = group.sphere(15.05);
  const psikern::symmetry shared = group.plan(ctx, miller);
  const Field field = Random(4).values<Wide>(4 * static_cast<Index>(miller.size()));
  std::vector<Field> results(8);
  on_eight_threads([&](int i) {
    auto own = make_context();
    results[i] = symmetrized<Wide>(own, i % 2 == 0 ? shared : group.plan(own, miller), field, 4);
  });
  for (const Field& result : results)
    EXPECT_TRUE(same_bits(result, symmetrized<Wide>(ctx, shared, field, 4)));
}

// Whether selenium is refused after `spoil` has changed it.
testing::AssertionResult plan_refused(const std::string& words, void (*spoil)(Crystal&, Miller&)) {
  auto ctx = make_context();
  Crystal group = selenium(1.2);
  Miller miller = {{0, 0, 0}, {0, 0, 1}, {0, 0, -1}};
  spoil(group, miller);
  return refused(words, [&] { group.plan(ctx, miller); });
}

TEST(Plan, RefusesBadCellsAndOperations) {
  EXPECT_TRUE(plan_refused("cell(1, 2) is nan", [](Crystal& c, Miller&) { c.cell[5] = nan<double>(); }));
  EXPECT_TRUE(plan_refused("cell is singular", [](Crystal& c, Miller&) { c.cell[8] = 0; }));
  EXPECT_TRUE(
      plan_refused("rotations(1) is not an isometry", [](Crystal& c, Miller&) { c.cell[0] = 1.001; }));
  EXPECT_TRUE(
      plan_refused("rotations(1) is not unimodular", [](Crystal& c, Miller&) { c.rotations[17] = 2; }));
  EXPECT_TRUE(plan_refused("rotations(0, 0, 1) is", [](Crystal& c, Miller&) { c.rotations[1] = INT32_MIN; }));
  EXPECT_TRUE(plan_refused("translations(2, 1) is nan",
                           [](Crystal& c, Miller&) { c.translations[7] = nan<double>(); }));
  EXPECT_TRUE(plan_refused("time_reversal(3) is -1", [](Crystal& c, Miller&) { c.time_reversal[3] = -1; }));
}

TEST(Plan, RefusesWhatIsNotAGroup) {
  EXPECT_TRUE(plan_refused("followed by operation", [](Crystal& c, Miller&) { c.time_reversal.pop_back(); }));
  EXPECT_TRUE(plan_refused("followed by operation", [](Crystal& c, Miller&) { c.translations[5] += 1e-3; }));
  EXPECT_TRUE(plan_refused("followed by operation", [](Crystal& c, Miller&) { c.time_reversal[5] = 1; }));
  EXPECT_TRUE(plan_refused("the identity is not", [](Crystal& c, Miller&) { c.translations[0] = 0.5; }));
  EXPECT_TRUE(plan_refused("the identity is not", [](Crystal& c, Miller&) { c.time_reversal.clear(); }));
  EXPECT_TRUE(plan_refused("operation 6 repeats operation 0", [](Crystal& c, Miller&) {
    c.rotations.insert(c.rotations.end(), crystal::identity.begin(), crystal::identity.end());
    c.translations.insert(c.translations.end(), {1, 0, 0});
    c.time_reversal.push_back(0);
  }));
}

TEST(Plan, RefusesBadLists) {
  EXPECT_TRUE(plan_refused("miller(2) repeats miller(1)", [](Crystal&, Miller& m) { m[2] = m[1]; }));
  EXPECT_TRUE(plan_refused("miller(1) = (0, 0, 1) to (0, 0, -1)", [](Crystal&, Miller& m) { m.pop_back(); }));
  EXPECT_TRUE(plan_refused("miller(0) is (0, 1048576, 0)", [](Crystal&, Miller& m) { m[0][1] = 1 << 20; }));
}

TEST(Plan, RefusesBadCoefficients) {
  auto ctx = make_context();
  const psikern::symmetry plan = crystal::diamond().plan(ctx, {{0, 0, 0}});
  psikern::buffer<Wide> three(ctx, {3, 1});
  psikern::buffer<double> real(ctx, 1);
  const auto call = [&](const psikern::output& x, int basis = 0) {
    return [&ctx, &plan, x, basis] { psikern::symmetrize(ctx, plan, x, static_cast<spin_basis>(basis)); };
  };
  EXPECT_TRUE(refused("coefficients has 3 components", call(three)));
  EXPECT_TRUE(refused("coefficients has extent 3 on axis 1", call(psikern::transposed(three))));
  EXPECT_TRUE(refused("coefficients has type float64", call(real)));
  EXPECT_TRUE(refused("spin_basis is 2", call(three.view().select(0, 0), 2)));
}

}  // namespace
}  // namespace test
