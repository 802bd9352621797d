// The shared fixture with a second set of bands, and one call of each exchange and kinetic operator.
#pragma once

#include "planewave/fixture.hpp"
#include "planewave/formulas.hpp"
#include "psikern/exchange.hpp"

namespace test {

// The fixture's potential serves as the kernel too.
struct ExchangeFixture : Fixture {
  explicit ExchangeFixture(psikern::context context = make_context(), int seed = 1, Index band_count = 5)
      : Fixture(std::move(context), seed, band_count),
        source_waves(make_waves(waves.box, Outline::ragged, false, random)),
        source_sphere(make_sphere(grid, source_waves)),
        phi(ctx, {bands, source_waves.count()}, random.values<Wide>(bands * source_waves.count())),
        source_out(ctx, {bands, source_waves.count()}),
        fields(ctx, {bands, waves.box[0], waves.box[1], waves.box[2]}),
        pairs(ctx, {bands, bands, waves.count()}),
        wavevectors(ctx, {waves.count(), 3}, random.values<double>(3 * waves.count())) {}

  void plan_again(const psikern::grid_options& options) {
    grid = psikern::grid(ctx, waves.box, options);
    sphere = make_sphere(grid, waves);
    source_sphere = make_sphere(grid, source_waves);
  }

  void exchange() { psikern::apply_exchange(ctx, sphere, psi, source_sphere, phi, weights, v, out); }

  // Whether `out` holds what exchange() should give for the present values.
  testing::AssertionResult exchange_is_right() {
    const Values sums =
        Formulas{waves.box}.exchange(sum_waves(waves, psi.download(ctx)),
                                     sum_waves(source_waves, phi.download(ctx)), read(weights), read(v));
    return close(out.download(ctx), project_on_waves(waves, sums), 1e-14);
  }

  // Overwrites every output, and each call leaves its mark on one.
  void call_all() {
    const psikern::factors added = {1.0, 1.0};
    exchange();
    fields.clear(ctx);
    psikern::accumulate_exchange(ctx, sphere, psi, source_sphere, phi, weights, v, fields);
    psikern::apply_symmetric_exchange(ctx, sphere, psi, weights, v, out, added);
    source_out.clear(ctx);
    psikern::apply_mutual_exchange(ctx, sphere, psi, weights, source_sphere, phi, weights, v, out, source_out,
                                   added);
    psikern::to_pair_densities(ctx, sphere, psi, source_sphere, phi, sphere, pairs);
    psikern::apply_pair_potentials(ctx, sphere, pairs, source_sphere, phi, weights, sphere, out, added);
    psikern::apply_kinetic_potential(ctx, sphere, v, wavevectors, psi, out, added);
    psikern::to_sphere_scaled(ctx, sphere, fields, out, {0.5, 1.0, wavevectors.view().select(1, 0)});
    psikern::to_grid_scaled(ctx, sphere, psi, fields, {0.5, 1.0, wavevectors.view().select(1, 1)});
    rho.clear(ctx);
    psikern::accumulate_kinetic_density(ctx, sphere, psi, wavevectors, weights, rho);
  }

  Values all_outputs() {
    Values all = read(rho);
    for (const psikern::buffer<Wide>* output : {&out, &source_out, &fields, &pairs}) {
      const Values values = output->download(ctx);
      all.insert(all.end(), values.begin(), values.end());
    }
    return all;
  }

  Values read(const psikern::buffer<double>& reals) {
    const std::vector<double> values = reals.download(ctx);
    return {values.begin(), values.end()};
  }

  template <class T>
  void write(psikern::buffer<T>& array, const std::vector<T>& values) {
    array.upload(ctx, values.data(), static_cast<Index>(values.size()));
  }

  Waves source_waves;
  psikern::sphere source_sphere;
  psikern::buffer<Wide> phi, source_out, fields, pairs;
  psikern::buffer<double> wavevectors;
};

}  // namespace test
