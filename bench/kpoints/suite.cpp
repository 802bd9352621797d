// Many k-points with a few bands each, as a set of spheres. Times are for one band.
#include <fmt/format.h>

#include <algorithm>

#include "harness.hpp"
#include "psikern/sphere_set.hpp"

namespace bench::kpoints {
namespace {

using Complex = std::complex<double>;
using psikern::buffer;
using psikern::view;

constexpr Index bands = 8;

// The spheres of random k-points, which span half of each axis. Their rows are padded to one length.
struct Lists {
  Lists(Index side, Index count) {
    constexpr double edge = 2 * M_PI;
    const double radius = static_cast<double>(side) / 4;
    std::vector<psikern::plane_waves> all;
    for (Index k = 0; k < count; ++k) {
      const auto part = [&](int axis) { return random_real(9, 3 * k + axis) / 2; };
      all.push_back(psikern::list_plane_waves({edge, 0, 0, 0, edge, 0, 0, 0, edge},
                                              {part(0), part(1), part(2)}, radius * radius / 2));
      counts.push_back(all.back().count);
    }
    room = *std::max_element(counts.begin(), counts.end());
    miller.resize(count * room * 3);
    for (Index k = 0; k < count; ++k)
      std::copy(all[k].miller.begin(), all[k].miller.end(), miller.begin() + k * room * 3);
  }

  std::vector<Index> counts;
  Index room = 0;
  std::vector<int> miller;
};

void measure(Harness& harness, Index side, bool density) {
  Case row;
  row.group = density ? "density" : "potential";
  row.name = fmt::format("{0}x{0}x{0}", side);
  if (!harness.wants(row.group, row.name)) return;
  psikern::context& ctx = harness.context();
  const Index count = harness.quick() ? 3 : 200;
  const Lists lists(side, count);
  const view miller(lists.miller.data(), {count, lists.room, 3});
  const psikern::grid grid(ctx, {side, side, side});
  const psikern::sphere_set set(grid, miller, lists.counts);
  std::vector<psikern::sphere> spheres;
  for (Index k = 0; k < count; ++k)
    spheres.emplace_back(grid, miller.select(0, k).slice(0, 0, lists.counts[k]));

  const psikern::shape extents = {count, bands, lists.room};
  const buffer<Complex> psi = harness.random<Complex>(1, extents);
  const buffer<double> weights = harness.random<double>(2, {count, bands});
  const buffer<double> v = harness.random<double>(3, {side, side, side});
  buffer<double> rho[] = {{ctx, {side, side, side}}, {ctx, {side, side, side}}};
  buffer<Complex> out[] = {{ctx, extents}, {ctx, extents}};
  // So many bands from those of k-point k on, all on its sphere.
  const auto on_sphere = [&](Index k, Index some) {
    const auto own = [&](auto* data) {
      return view(data + k * bands * lists.room, {some, lists.counts[k]}, {lists.room, 1});
    };
    if (!density) return psikern::apply_potential(ctx, spheres[k], v, own(psi.data()), own(out[1].data()));
    psikern::accumulate_density(ctx, spheres[k], own(psi.data()), view(weights.data() + k * bands, some),
                                rho[1]);
  };
  const Work together = [&] {
    if (density) return psikern::accumulate_density_on_set(ctx, set, psi, weights, rho[0]);
    psikern::apply_potential_on_set(ctx, set, v, psi, out[0]);
  };
  const Work apart = [&] {
    for (Index k = 0; k < count; ++k) on_sphere(k, bands);
  };
  together();
  apart();
  row.error = density ? harness.distance(rho[0], rho[1]) : harness.distance(out[0], out[1]);
  row.tolerance = 1e-14;
  const std::vector<double> seconds = harness.time_together({together, [&] { on_sphere(0, count * bands); }});
  row.notes[share_note] = seconds[0] / seconds[1];
  row.ours = together;
  row.baselines = {{"a call for each k-point", apart}};
  row.units = static_cast<double>(count * bands);
  harness.measure(row);
}

void run_suite(Harness& harness) {
  for (const bool density : {true, false}) {
    for (const Index side : harness.quick() ? std::vector<Index>{12} : std::vector<Index>{24, 32, 40, 48})
      measure(harness, side, density);
  }
}

const Suite suite("kpoints", run_suite);

}  // namespace
}  // namespace bench::kpoints
