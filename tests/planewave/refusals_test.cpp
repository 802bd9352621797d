// What exchange, the kinetic operators and the scaled calls refuse. None may have written anything.
#include "planewave/exchange_fixture.hpp"

namespace test {
namespace {

using psikern::buffer;
using psikern::input;
using psikern::output;

class Refusals : public testing::Test, protected ExchangeFixture {
 protected:
  void TearDown() override {
    const Values outputs = all_outputs();
    EXPECT_TRUE(outputs == Values(outputs.size(), 0.0)) << "a refused call wrote";
  }

  // The first n plane waves of each band.
  static psikern::view<Wide> cut(buffer<Wide>& values, Index n) { return values.view().slice(1, 0, n); }
  template <class T>
  static psikern::view<T> one_fewer(buffer<T>& values, int axis = 0) {
    return values.view().slice(axis, 0, values.view().extent(axis) - 1);
  }

  const psikern::sphere half_ = make_sphere(grid, {{}, {{0, 0, 1}}, true});
  const psikern::sphere foreign_ = make_sphere({ctx, waves.box}, source_waves);
  const buffer<float> narrow_ = {ctx, waves.box};
  const buffer<Wide> complex_field_ = {ctx, waves.box};
  const buffer<Wide> spinors_ = {ctx, {bands, 2, source_waves.count()}};
  const Wide i_ = {0, 1};
};

#define EXPECT_BLAMED(argument, call) EXPECT_TRUE(blames(argument, [&] { call; }))

TEST_F(Refusals, OfExchangeNameTheArgument) {
  const auto apply = [&](const input& targets, const input& sources, const input& w, const input& kernel,
                         const output& result) {
    psikern::apply_exchange(ctx, sphere, targets, source_sphere, sources, w, kernel, result);
  };
  EXPECT_BLAMED("psi", apply(one_fewer(psi, 1), phi, weights, v, out));
  EXPECT_BLAMED("psi", apply(v, phi, weights, v, out));
  EXPECT_BLAMED("phi", apply(psi, one_fewer(phi, 1), weights, v, out));
  EXPECT_BLAMED("phi", apply(psi, spinors_, weights, v, out));
  EXPECT_BLAMED("weights", apply(psi, phi, one_fewer(weights), v, out));
  EXPECT_BLAMED("weights", apply(psi, phi, psi.view().select(1, 0), v, out));
  EXPECT_BLAMED("kernel", apply(psi, phi, weights, one_fewer(v, 2), out));
  EXPECT_BLAMED("kernel", apply(psi, phi, weights, narrow_, out));
  EXPECT_BLAMED("kernel", apply(psi, phi, weights, complex_field_, out));
  EXPECT_BLAMED("out", apply(psi, phi, weights, v, one_fewer(out)));
  EXPECT_BLAMED("out", apply(out, phi, weights, v, out));
  EXPECT_BLAMED("out", psikern::apply_exchange(ctx, sphere, psi, sphere, out, weights, v, out));
  EXPECT_BLAMED("source_sphere", psikern::apply_exchange(ctx, sphere, psi, foreign_, phi, weights, v, out));
  EXPECT_BLAMED("phi", psikern::apply_exchange(ctx, sphere, psi, psikern::on_grid, phi, weights, v, out));
  EXPECT_BLAMED("phi", psikern::apply_exchange(ctx, sphere, psi, psikern::on_grid, complex_field_,
                                               weights.view().slice(0, 0, 1), v, out));
  EXPECT_BLAMED("sphere", psikern::detail::check(psikern_apply_exchange(
                              ctx.handle(), nullptr, input(psi).descriptor(), source_sphere.handle(),
                              input(phi).descriptor(), input(weights).descriptor(), input(v).descriptor(),
                              {1, 0}, {0, 0}, output(out).descriptor())));
}

TEST_F(Refusals, OfARealResultNameWhatIsComplex) {
  const auto on_half = [&](psikern::basis sources, const input& values, const psikern::factors& by) {
    psikern::apply_exchange(ctx, half_, cut(psi, 1), sources, values, weights, v, cut(out, 1), by);
  };
  EXPECT_TRUE(refused("phi", [&] { on_half(source_sphere, phi, {}); }));
  EXPECT_TRUE(refused("phi", [&] { on_half(psikern::on_grid, fields, {}); }));
  EXPECT_BLAMED("alpha", on_half(half_, cut(phi, 1), {i_, 0.0}));
  EXPECT_BLAMED("beta", on_half(half_, cut(phi, 1), {1.0, i_}));
  EXPECT_BLAMED("alpha",
                psikern::apply_symmetric_exchange(ctx, half_, cut(psi, 1), weights, v, cut(out, 1), {i_}));
  EXPECT_TRUE(refused("psi_b", [&] {
    psikern::apply_mutual_exchange(ctx, half_, cut(psi, 1), weights, source_sphere, phi, weights, v,
                                   cut(out, 1), source_out);
  }));
  EXPECT_TRUE(refused("psi_a", [&] {
    psikern::apply_mutual_exchange(ctx, sphere, psi, weights, half_, cut(phi, 1), weights, v, out,
                                   cut(source_out, 1));
  }));

  const psikern::view real_field(rho.data(), {1, 12, 15, 20});
  const auto first = psi.view().slice(0, 0, 1);
  EXPECT_TRUE(refused("field", [&] {
    psikern::accumulate_exchange(ctx, sphere, first, half_, cut(phi, 1), weights, v, real_field);
  }));
  EXPECT_BLAMED("alpha", psikern::accumulate_exchange(ctx, half_, first.slice(1, 0, 1), half_, cut(phi, 1),
                                                      weights, v, real_field, i_));
  const auto real_pairs = pairs.view().slice(2, 0, 1);
  EXPECT_TRUE(refused(
      "psi", [&] { psikern::to_pair_densities(ctx, sphere, psi, half_, cut(phi, 1), half_, real_pairs); }));
  EXPECT_TRUE(refused("pair", [&] {
    psikern::apply_pair_potentials(ctx, sphere, pairs, half_, cut(phi, 1), weights, half_, cut(out, 1));
  }));
}

TEST_F(Refusals, OfTheOtherFormsNameTheArgument) {
  const auto accumulate = [&](psikern::basis sources, const input& values, const output& sums) {
    psikern::accumulate_exchange(ctx, sphere, psi, sources, values, weights, v, sums);
  };
  EXPECT_BLAMED("field", accumulate(source_sphere, phi, one_fewer(fields)));
  EXPECT_TRUE(refused("need an axis of bands", [&] { accumulate(psikern::on_grid, v, fields); }));
  EXPECT_BLAMED("field", accumulate(source_sphere, phi, one_fewer(fields, 3)));
  EXPECT_BLAMED("field", accumulate(psikern::on_grid, fields, fields));

  EXPECT_BLAMED("weights", psikern::apply_symmetric_exchange(ctx, sphere, psi, one_fewer(weights), v, out));
  EXPECT_BLAMED("out", psikern::apply_symmetric_exchange(ctx, sphere, out, weights, v, out));

  const auto mutual = [&](const input& w_a, const psikern::sphere& b, const input& w_b, const output& out_b) {
    psikern::apply_mutual_exchange(ctx, sphere, psi, w_a, b, phi, w_b, v, out, out_b);
  };
  EXPECT_BLAMED("weights_a", mutual(one_fewer(weights), source_sphere, weights, source_out));
  EXPECT_BLAMED("weights_b", mutual(weights, source_sphere, one_fewer(weights), source_out));
  EXPECT_BLAMED("sphere_b", mutual(weights, foreign_, weights, source_out));
  EXPECT_BLAMED("out_b", mutual(weights, source_sphere, weights, one_fewer(source_out)));
  EXPECT_TRUE(refused("overlaps out_", [&] {
    psikern::apply_mutual_exchange(ctx, sphere, psi, weights, sphere, psi, weights, v, out, out);
  }));
}

TEST_F(Refusals, OfTheHalvesNameTheArgument) {
  const auto forth = [&](const psikern::sphere& pair_sphere, const output& result) {
    psikern::to_pair_densities(ctx, sphere, psi, source_sphere, phi, pair_sphere, result);
  };
  for (int axis = 0; axis < 3; ++axis) EXPECT_BLAMED("pairs", forth(sphere, one_fewer(pairs, axis)));
  EXPECT_BLAMED("pairs", forth(sphere, out));
  EXPECT_TRUE(refused("pair_sphere", [&] { forth(make_sphere({ctx, waves.box}, waves), pairs); }));

  const auto back = [&](const input& potentials, const input& w, psikern::basis targets,
                        const output& result) {
    psikern::apply_pair_potentials(ctx, sphere, potentials, source_sphere, phi, w, targets, result);
  };
  EXPECT_BLAMED("pairs", back(one_fewer(pairs, 2), weights, sphere, out));
  EXPECT_BLAMED("weights", back(pairs, one_fewer(weights), sphere, out));
  EXPECT_BLAMED("out", back(pairs, weights, sphere, one_fewer(out, 1)));
  EXPECT_BLAMED("out", back(pairs, weights, psikern::on_grid, out));
  EXPECT_BLAMED("out", back(pairs, weights, sphere, pairs.view().select(0, 0)));
}

TEST_F(Refusals, OfTheKineticOperatorsNameTheArgument) {
  const auto density = [&](const input& q, const input& w, const output& tau) {
    psikern::accumulate_kinetic_density(ctx, sphere, psi, q, w, tau);
  };
  const buffer<float> narrow_wavevectors(ctx, {waves.count(), 3});
  EXPECT_BLAMED("wavevectors", density(one_fewer(wavevectors), weights, rho));
  EXPECT_BLAMED("wavevectors", density(one_fewer(wavevectors, 1), weights, rho));
  EXPECT_BLAMED("wavevectors", density(psikern::transposed(wavevectors), weights, rho));
  EXPECT_BLAMED("wavevectors", density(narrow_wavevectors, weights, rho));
  EXPECT_BLAMED("weights", density(wavevectors, one_fewer(weights), rho));
  EXPECT_BLAMED("tau", density(wavevectors, weights, one_fewer(rho)));
  EXPECT_BLAMED("tau", density(psikern::view(rho.data(), {waves.count(), 3}), weights, rho));

  const auto potential = [&](const input& field, const input& q, const output& result) {
    psikern::apply_kinetic_potential(ctx, sphere, field, q, out.view().slice(0, 0, 2), result);
  };
  const auto apart = out.view().slice(0, 2, 2);
  EXPECT_BLAMED("v", potential(one_fewer(v), wavevectors, apart));
  EXPECT_BLAMED("wavevectors", potential(v, one_fewer(wavevectors, 1), apart));
  EXPECT_BLAMED("out", potential(v, wavevectors, out.view().slice(0, 2, 3)));
  EXPECT_BLAMED("out", potential(v, wavevectors, out.view().slice(0, 1, 2)));
  EXPECT_BLAMED("alpha", psikern::apply_kinetic_potential(ctx, half_, v, wavevectors.view().slice(0, 0, 1),
                                                          cut(psi, 1), cut(out, 1), {i_}));
}

TEST_F(Refusals, OfTheScaledCallsNameTheArgument) {
  EXPECT_BLAMED("diagonal", psikern::to_grid_scaled(ctx, sphere, psi, fields, {1.0, 0.0, weights}));
  EXPECT_BLAMED("diagonal", psikern::to_sphere_scaled(ctx, sphere, fields, out, {1.0, 0.0, wavevectors}));
  EXPECT_BLAMED("psi",
                psikern::to_sphere_scaled(ctx, sphere, fields, out, {1.0, 0.0, out.view().select(0, 0)}));
  EXPECT_BLAMED("field", psikern::to_grid(ctx, sphere, psi, psikern::view(fields.data(), {bands, 3599})));
  EXPECT_BLAMED("alpha", psikern::to_grid_scaled(ctx, half_, cut(psi, 1).select(0, 0), rho, {i_}));
  EXPECT_BLAMED("beta", psikern::to_sphere_scaled(ctx, half_, v, cut(out, 1).select(0, 0), {1.0, i_}));
  EXPECT_BLAMED("alpha", psikern::apply_potential(ctx, half_, v, cut(psi, 1), cut(out, 1),
                                                  {std::nullopt, 0.0, std::nullopt, i_}));
}

TEST_F(Refusals, ForWantOfScratchComeBeforeBetaActs) {
  ctx.set_scratch_limit(100);
  const Values old = psi.download(ctx);
  const auto starved = [](const std::function<void()>& call) {
    return fails(PSIKERN_OUT_OF_MEMORY, "limit", call);
  };
  const psikern::factors by = {1.0, 2.0};
  EXPECT_TRUE(
      starved([&] { psikern::apply_exchange(ctx, sphere, out, source_sphere, phi, weights, v, psi, by); }));
  EXPECT_TRUE(starved([&] { psikern::apply_symmetric_exchange(ctx, sphere, out, weights, v, psi, by); }));
  EXPECT_TRUE(starved([&] { psikern::apply_kinetic_potential(ctx, sphere, v, wavevectors, out, psi, by); }));
  EXPECT_TRUE(
      starved([&] { psikern::accumulate_kinetic_density(ctx, sphere, psi, wavevectors, weights, rho); }));
  EXPECT_EQ(psi.download(ctx), old);
}

#undef EXPECT_BLAMED

}  // namespace
}  // namespace test
