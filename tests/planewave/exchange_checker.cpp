#include "planewave/exchange_checker.hpp"

namespace test {
namespace {

bool lies_in(Support support, const Triple& box, const Triple& at) {
  Triple h = at;
  double radius = 0;  // squared, and 1 on the inscribed ellipsoid
  for (int axis = 0; axis < 3; ++axis) {
    if (2 * h[axis] > box[axis]) h[axis] -= box[axis];
    radius += std::pow(2 * static_cast<double>(h[axis]) / static_cast<double>(box[axis]), 2);
  }
  switch (support) {
    case Support::whole_box:
      return true;
    case Support::inscribed_ball:
      return radius < 1;
    case Support::small_ball:
      return radius < 0.2;
    case Support::one_sided:
      return h[0] >= 1 && h[0] <= 2 && h[1] >= -3 && h[1] <= -1 && h[2] >= 2 && h[2] <= 3;
    case Support::origin:
      return radius == 0;
    case Support::nowhere:
      break;
  }
  return false;
}

}  // namespace

ExchangeChecker::ExchangeChecker(const Scenario& scenario)
    : Rig(scenario), formulas_{s_.box, s_.spins}, kernel_(random_kernel()) {}

void ExchangeChecker::from_spheres() {
  apply(other_sphere(s_.gamma), {});
  apply(s_.gamma || coin() ? own_sphere() : other_sphere(true), some_factors(s_.gamma));
}

void ExchangeChecker::from_fields() {
  apply(grid_space(s_.gamma), {});
  apply(grid_space(true), some_factors(s_.gamma));
}

// Real bands that are added to complex fields feel the whole kernel.
void ExchangeChecker::accumulated() {
  accumulate(other_sphere(s_.gamma), grid_space(false));
  accumulate(grid_space(s_.gamma && coin()), grid_space(false));
  if (s_.gamma) accumulate(coin() ? own_sphere() : grid_space(true), grid_space(true));
}

void ExchangeChecker::symmetric() {
  const Bands psi = random_bands(own_sphere(), s_.bands);
  const Operand weights = random_weights(s_.bands, coin());
  const Values expected = project_on_waves(
      waves_,
      formulas_.exchange(psi.on_grid, psi.on_grid, weights.values, formulas_.even_part(kernel_.values)));
  for (const psikern::factors& by : {psikern::factors{}, some_factors(s_.gamma)}) {
    const Operand out = old_bands(waves_, s_.bands, by);
    psikern::apply_symmetric_exchange(ctx_, sphere_, psi.given, weights.descriptor, kernel_.descriptor,
                                      out.descriptor, by);
    expect_update(out, by, expected);
  }
}

void ExchangeChecker::mutual() {
  const Space first = own_sphere();
  const Space second = other_sphere(s_.gamma);
  const Bands a = random_bands(first, s_.bands);
  const Bands b = random_bands(second, s_.sources);
  const Operand weights_a = random_weights(s_.bands, coin());
  const Operand weights_b = random_weights(s_.sources, coin());
  const Values kernel = acting(first, kernel_.values);
  const Values on_a = first.from_grid(formulas_.exchange(a.on_grid, b.on_grid, weights_b.values, kernel));
  const Values on_b = second.from_grid(
      formulas_.exchange(b.on_grid, a.on_grid, weights_a.values, formulas_.mirrored(kernel)));
  for (const psikern::factors& by : {psikern::factors{}, some_factors(s_.gamma)}) {
    const Operand out_a = old_values(first, s_.bands, by);
    const Operand out_b = old_values(second, s_.sources, by);
    psikern::apply_mutual_exchange(ctx_, sphere_, a.given, weights_a.descriptor, *second.sphere, b.given,
                                   weights_b.descriptor, kernel_.descriptor, out_a.descriptor,
                                   out_b.descriptor, by);
    expect_update(out_a, by, on_a);
    expect_update(out_b, by, on_b);
  }
}

void ExchangeChecker::pair_densities() {
  const Space density = other_sphere(s_.gamma, Outline::whole_box);
  to_pairs(own_sphere(), other_sphere(s_.gamma), density);
  to_pairs(grid_space(s_.gamma), grid_space(s_.gamma), other_sphere(s_.gamma));
  if (coin()) return to_pairs(own_sphere(), grid_space(coin()), other_sphere(false));
  to_pairs(grid_space(coin()), own_sphere(), other_sphere(false));
}

void ExchangeChecker::pair_potentials() {
  const Space density = other_sphere(s_.gamma, Outline::whole_box);
  from_pairs(density, other_sphere(s_.gamma), own_sphere(), {});
  from_pairs(other_sphere(s_.gamma), grid_space(s_.gamma), own_sphere(), some_factors(s_.gamma));
  from_pairs(other_sphere(s_.gamma), own_sphere(), grid_space(s_.gamma), some_factors(s_.gamma));
  const Space pairs = other_sphere(coin());
  from_pairs(pairs, grid_space(coin()), grid_space(false), {});
}

ExchangeChecker::Space ExchangeChecker::other_sphere(bool gamma, Outline outline) {
  const Waves waves = make_waves(s_.box, outline, gamma, random_);
  return {make_sphere(grid_, waves), waves, gamma};
}

ExchangeChecker::Bands ExchangeChecker::random_bands(const Space& space, Index count,
                                                     const Operand* weights) {
  Values values = random_.values<Wide>(count * s_.spins * (space.sphere ? space.waves.count() : points_));
  if (weights != nullptr) values = without_unweighted(values, weights->values);
  const Operand stored = space.sphere
                             ? array(Kind::complex, on(space.waves, count), values)
                             : field(space.real ? Kind::real : Kind::complex, bands_of(count), values);
  const bool conjugated = random_.integer(0, 3) == 0;
  const Values seen = conjugated ? conjugate(stored.values) : stored.values;
  return {stored, conjugated ? stored.conjugated() : stored.descriptor,
          space.sphere ? sum_waves(space.waves, seen) : seen};
}

Operand ExchangeChecker::old_values(const Space& space, Index count, const psikern::factors& by) {
  return space.sphere ? old_bands(space.waves, count, by)
                      : old_fields(space.real ? Kind::real : Kind::complex, count, by);
}

// Of both signs, and so with an odd part as large as the even one.
Operand ExchangeChecker::random_kernel() {
  Values values = random_.values<Wide>(points_);
  for (Index at = 0; at < points_; ++at) {
    if (!lies_in(s_.support, s_.box, point_of(s_.box, at))) values[at] = 0;
  }
  return field(Kind::real, {}, values, coin());
}

Values ExchangeChecker::acting(const Space& result, const Values& kernel) const {
  return result.real ? formulas_.even_part(kernel) : kernel;
}

void ExchangeChecker::apply(const Space& sources, const psikern::factors& by) {
  const Operand weights = random_weights(s_.sources, coin());
  const Bands psi = random_bands(own_sphere(), s_.bands);
  const Bands phi = random_bands(sources, s_.sources, &weights);
  const Operand out = old_bands(waves_, s_.bands, by);
  psikern::apply_exchange(ctx_, sphere_, psi.given, sources.basis(), phi.given, weights.descriptor,
                          kernel_.descriptor, out.descriptor, by);
  const Values kernel = acting(own_sphere(), kernel_.values);
  expect_update(
      out, by,
      project_on_waves(waves_, formulas_.exchange(psi.on_grid, phi.on_grid, weights.values, kernel)));
}

void ExchangeChecker::accumulate(const Space& sources, const Space& result) {
  const psikern::factors by = {some_factors(result.real).alpha, 1.0};
  const Operand weights = random_weights(s_.sources, coin());
  const Bands psi = random_bands(own_sphere(), s_.bands);
  const Bands phi = random_bands(sources, s_.sources, &weights);
  const Operand sums = old_values(result, s_.bands, by);
  psikern::accumulate_exchange(ctx_, sphere_, psi.given, sources.basis(), phi.given, weights.descriptor,
                               kernel_.descriptor, sums.descriptor, by.alpha);
  expect_update(sums, by,
                formulas_.exchange(psi.on_grid, phi.on_grid, weights.values, acting(result, kernel_.values)));
}

void ExchangeChecker::to_pairs(const Space& targets, const Space& sources, const Space& pairs) {
  const Bands psi = random_bands(targets, s_.bands);
  const Bands phi = random_bands(sources, s_.sources);
  const Values expected = pairs.from_grid(formulas_.pair_products(psi.on_grid, phi.on_grid));
  const Operand out =
      array(Kind::complex, {s_.bands, s_.sources, pairs.waves.count()}, Values(expected.size(), nan<Wide>()));
  psikern::to_pair_densities(ctx_, targets.basis(), psi.given, sources.basis(), phi.given, *pairs.sphere,
                             out.descriptor);
  expect(out, expected);
}

void ExchangeChecker::from_pairs(const Space& pairs, const Space& sources, const Space& result,
                                 const psikern::factors& by) {
  const Operand weights = random_weights(s_.sources, coin());
  const Bands phi = random_bands(sources, s_.sources, &weights);
  Values values;
  for (Index target = 0; target < s_.bands; ++target) {
    const Values row =
        without_unweighted(random_.values<Wide>(s_.sources * pairs.waves.count()), weights.values);
    values.insert(values.end(), row.begin(), row.end());
  }
  const Operand given = array(Kind::complex, {s_.bands, s_.sources, pairs.waves.count()}, values);
  const Operand out = old_values(result, s_.bands, by);
  psikern::apply_pair_potentials(ctx_, *pairs.sphere, given.descriptor, sources.basis(), phi.given,
                                 weights.descriptor, result.basis(), out.descriptor, by);
  const Values potentials = sum_waves(pairs.waves, given.values);
  expect_update(out, by,
                result.from_grid(formulas_.sum_over_sources(potentials, phi.on_grid, weights.values)));
}

}  // namespace test
