// Double-precision bands, weights and a potential on the box that most tests share.
#pragma once

#include "planewave/scenario.hpp"

namespace test {

struct Fixture {
  explicit Fixture(psikern::context context = make_context(), int seed = 1, Index band_count = 5)
      : ctx(std::move(context)),
        random(seed),
        bands(band_count),
        waves(make_waves(Scenario{}.box, Outline::ball, false, random)),
        grid(ctx, waves.box),
        sphere(make_sphere(grid, waves)),
        psi(ctx, {bands, waves.count()}, random.values<Wide>(bands * waves.count())),
        weights(ctx, bands, random.values<double>(bands)),
        v(ctx, waves.box, random.values<double>(waves.points())),
        out(ctx, {bands, waves.count()}),
        rho(ctx, waves.box) {}

  // Overwrites `rho` and `out`.
  void run() {
    rho.clear(ctx);
    psikern::accumulate_density(ctx, sphere, psi, weights, rho);
    psikern::apply_potential(ctx, sphere, v, psi, out);
  }

  // Whether they hold what run() should give for the present bands.
  testing::AssertionResult is_right() {
    Values fields = sum_waves(waves, psi.download(ctx));
    const std::vector<double> factors = weights.download(ctx);
    const std::vector<double> potential = v.download(ctx);
    std::vector<double> density(waves.points());
    for (std::size_t i = 0; i < fields.size(); ++i) {
      density[i % density.size()] += factors[i / density.size()] * std::norm(fields[i]);
      fields[i] *= potential[i % density.size()];
    }
    const testing::AssertionResult first = close(rho.download(ctx), density, 1e-14);
    return first ? close(out.download(ctx), project_on_waves(waves, fields), 1e-14) : first;
  }

  psikern::context ctx;
  Random random;
  Index bands;
  Waves waves;
  psikern::grid grid;
  psikern::sphere sphere;
  psikern::buffer<Wide> psi;
  psikern::buffer<double> weights, v;
  psikern::buffer<Wide> out;
  psikern::buffer<double> rho;
};

}  // namespace test
