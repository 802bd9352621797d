// Bad input that is peculiar to this family. The property tests spoil every descriptor.
#include "atoms/reference.hpp"
#include "psikern/buffer.hpp"
#include "support/backend.hpp"

namespace test {
namespace {

class AtomsRefusals : public testing::Test {
 protected:
  // Each is apart from the others.
  template <class T = Wide>
  psikern::view<T> any(const psikern::shape& extents) {
    next += 512;
    return {reinterpret_cast<T*>(memory.data() + next), extents};
  }

  testing::AssertionResult plan_refused(const std::string& words,
                                        const std::function<void(Crystal&)>& spoil) {
    Crystal spoilt = crystal;
    spoil(spoilt);
    return refused(words, [&] { spoilt.plan(ctx); });
  }

  testing::AssertionResult charges_refused(const std::string& words,
                                           const std::function<void(Charges&)>& spoil) {
    Charges spoilt = charges;
    spoil(spoilt);
    return refused(words, [&] { spoilt.plan(atoms); });
  }

  psikern::context ctx = make_context();
  Random random{5};
  Crystal crystal{random, {3}, 2, 10};
  Charges charges{random, crystal, 2, psikern::interpolation::cubic};
  psikern::atoms atoms = crystal.plan(ctx);
  psikern::atoms gamma = Crystal(random, {3}, 2, 10, {{}, true}).plan(ctx);
  psikern::buffer<Wide> memory{ctx, 1 << 15};
  Index next = 0;
};

TEST_F(AtomsRefusals, OfAPlan) {
  EXPECT_TRUE(
      plan_refused("species(1) is 1, but channels has 1 species", [](Crystal& c) { c.species[1] = 1; }));
  EXPECT_TRUE(plan_refused("species(0) is 0", [](Crystal& c) { c.options.base = 1; }));
  EXPECT_TRUE(plan_refused("base is 2", [](Crystal& c) { c.options.base = 2; }));
  EXPECT_TRUE(plan_refused("species has extent 1", [](Crystal& c) { c.species.pop_back(); }));
  EXPECT_TRUE(plan_refused("channels(0) is -1", [](Crystal& c) { c.channels[0] = -1; }));
  EXPECT_TRUE(plan_refused("projectors", [](Crystal& c) { c.channels[0] = INT32_MAX; }));
  EXPECT_TRUE(plan_refused("positions(1, 2) is", [](Crystal& c) { c.positions[5] = nan<double>(); }));
  EXPECT_TRUE(plan_refused("miller(2, 1) is -32768", [](Crystal& c) { c.miller[7] = -32768; }));
  EXPECT_TRUE(plan_refused("k[1] is", [](Crystal& c) { c.options.k[1] = nan<double>(); }));
  EXPECT_TRUE(plan_refused("gamma atoms need k = 0", [](Crystal& c) { c.options = {{0, 0, 0.5}, true}; }));
  EXPECT_TRUE(plan_refused("row 0 and row 1 are equal or opposite", [](Crystal& c) {
    c.options.gamma = true;
    std::copy_n(std::array{20, -3, 0, -20, 3, 0}.begin(), 6, c.miller.begin());
  }));
}

TEST_F(AtomsRefusals, OfAugmentationFunctions) {
  EXPECT_TRUE(charges_refused("labels(0, 0) is -1, expected n from 0", [](Charges& c) { c.labels[0] = -1; }));
  EXPECT_TRUE(
      charges_refused("labels(1, 1) is 5, expected l from 0 to 4", [](Charges& c) { c.labels[4] = 5; }));
  EXPECT_TRUE(charges_refused("labels(2, 2) is 3, expected m", [](Charges& c) { c.labels[8] = 3; }));
  EXPECT_TRUE(charges_refused("labels has extent 2", [](Charges& c) { c.signs.pop_back(); }));
  EXPECT_TRUE(charges_refused("signs(1) is 0", [](Charges& c) { c.signs[1] = 0; }));
  EXPECT_TRUE(charges_refused("needs at least 10 pairs", [](Charges& c) { c.labels[0] = 3; }));
  EXPECT_TRUE(charges_refused("needs at least 7 values of L", [](Charges& c) { c.labels[1] = 3; }));
  EXPECT_TRUE(charges_refused("the longest k + G is", [](Charges& c) { c.step /= 1.02; }));
  EXPECT_TRUE(charges_refused("step is 0", [](Charges& c) { c.step = 0; }));
  EXPECT_TRUE(
      charges_refused("tables(0, 0, ", [](Charges& c) { c.tables.assign(c.tables.size(), nan<double>()); }));
  EXPECT_TRUE(charges_refused("lie in one plane", [](Charges& c) { c.cell = {1, 0, 0, 0, 1, 0, 1, 1, 0}; }));
}

TEST_F(AtomsRefusals, OfBandsAndProjections) {
  const auto forms = any({3, 10}), psi = any({4, 10}), projections = any({4, 6});
  EXPECT_TRUE(blames("forms", [&] { psikern::project(ctx, atoms, any({6, 10}), psi, projections); }));
  EXPECT_TRUE(blames("forms", [&] { psikern::project(ctx, atoms, any<float>({3, 10}), psi, projections); }));
  EXPECT_TRUE(blames("psi", [&] { psikern::project(ctx, atoms, forms, any({4, 9}), projections); }));
  EXPECT_TRUE(blames("psi", [&] { psikern::project(ctx, atoms, forms, any({4, 3, 10}), any({4, 3, 6})); }));
  EXPECT_TRUE(blames("projections", [&] { psikern::project(ctx, atoms, forms, psi, any({3, 6})); }));
  EXPECT_TRUE(blames("projections", [&] { psikern::project(ctx, atoms, forms, psi, any({4, 5})); }));
  EXPECT_TRUE(blames("projections", [&] { psikern::project(ctx, atoms, forms, psi, any<double>({4, 6})); }));
  EXPECT_TRUE(blames("projections", [&] { psikern::project(ctx, gamma, forms, psi, projections); }));
  EXPECT_TRUE(blames("out", [&] {
    psikern::expand(ctx, atoms, forms, projections, any<std::complex<float>>({4, 10}));
  }));
  EXPECT_TRUE(blames("beta", [&] {
    psikern::expand(ctx, gamma, forms, any<double>({4, 6}), psi, {1.0, Wide(0, 1)});
  }));
}

TEST_F(AtomsRefusals, OfMatrices) {
  const auto apply = [&](const psikern::atoms& plan, const psikern::input& matrices, Index spins) {
    return blames("matrices", [&] {
      psikern::apply_nonlocal(ctx, plan, any({3, 10}), matrices, any({4, spins, 10}), any({4, spins, 10}));
    });
  };
  EXPECT_TRUE(apply(atoms, any({1, 3, 3}), 1));
  EXPECT_TRUE(apply(atoms, any({2, 2, 2}), 1));
  EXPECT_TRUE(apply(atoms, any({2, 3, 4}), 1));
  EXPECT_TRUE(apply(atoms, any({2, 2, 3, 3}), 2));
  EXPECT_TRUE(apply(atoms, any({4, 2, 3, 3}), 1));
  EXPECT_TRUE(apply(atoms, any({2, 2, 2, 3, 3}), 1));
  EXPECT_TRUE(apply(gamma, any({2, 3, 3}), 1));
  EXPECT_TRUE(apply(gamma, any<double>({4, 2, 3, 3}), 2));
  const auto projections = any({4, 6});
  EXPECT_TRUE(blames("out", [&] {
    psikern::apply_atom_matrices(ctx, atoms, any({2, 3, 3}), projections, projections);
  }));
  EXPECT_TRUE(blames("weights", [&] {
    psikern::accumulate_density_matrices(ctx, atoms, projections, any<double>(3), any({2, 3, 3}));
  }));
  const psikern::augmentation plan = charges.plan(atoms);
  EXPECT_TRUE(blames("matrices", [&] {
    psikern::accumulate_augmentation(ctx, plan, any({2, 2, 3, 3}), any({4, 10}));
  }));
  EXPECT_TRUE(blames("alpha", [&] {
    psikern::integrate_augmentation(ctx, plan, any(10), any<double>({2, 3, 3}), {Wide(0, 1)});
  }));
}

TEST_F(AtomsRefusals, OfRadialTables) {
  const auto list = any<double>(8), vectors = any<double>({2, 3});
  EXPECT_TRUE(blames("harmonics", [&] { psikern::spherical_harmonics(ctx, vectors, any<double>({5, 2})); }));
  EXPECT_TRUE(blames("harmonics", [&] {
    psikern::spherical_harmonics(ctx, vectors, any<double>({100, 2}));
  }));
  EXPECT_TRUE(
      blames("degree", [&] { psikern::bessel_transform(ctx, 9, list, list, list, 1, any<double>(5)); }));
  EXPECT_TRUE(blames(
      "step", [&] { psikern::bessel_transform(ctx, 0, list, list, list, nan<double>(), any<double>(5)); }));
  EXPECT_TRUE(blames("tables", [&] { psikern::interpolate(ctx, any<double>(3), 1, list, any<double>(8)); }));
  EXPECT_TRUE(blames("interpolation", [&] {
    psikern::detail::check(psikern_interpolate(ctx.handle(), &list.descriptor(), 1, 2, &list.descriptor(),
                                               &any<double>(8).descriptor()));
  }));
  EXPECT_TRUE(blames("forms", [&] { psikern::form_factors(ctx, 1, list, 1, vectors, any({1, 2})); }));
}

TEST_F(AtomsRefusals, OfAPlanFromAnotherDevice) {
  if (!on_cuda()) GTEST_SKIP() << "this needs a second device";
  const psikern::atoms elsewhere = crystal.plan(psikern::context::cpu(1));
  EXPECT_TRUE(blames("atoms", [&] { psikern::structure_factors(ctx, elsewhere, any({1, 10})); }));
  EXPECT_TRUE(blames("augmentation", [&] {
    psikern::accumulate_augmentation(ctx, charges.plan(elsewhere), any({2, 3, 3}), any(10));
  }));
}

}  // namespace
}  // namespace test
