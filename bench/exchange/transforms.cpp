// The transforms on the spheres of bands and of densities, the pair density, and what single-precision
// transforms do to the density and the potential. Times are for one band.
#include "exchange/boxes.hpp"

namespace bench::exchange {
namespace {

using psikern::buffer;

class TransformRow;

struct Group {
  const char* name;
  psikern::sphere Plans::*sphere;
  void (TransformRow::*measure)();
};

class TransformRow {
 public:
  TransformRow(Harness& harness, const Plans& plans, const Group& group)
      : harness_(harness),
        ctx_(harness.context()),
        p_(plans),
        group_(group),
        sphere_(plans.*group.sphere),
        waves_(group.sphere == &Plans::density ? p_.density_waves : p_.waves),
        bands_(harness.quick()    ? 4
               : harness.on_gpu() ? 32
                                  : 16),
        on_sphere_(bands_, waves_.plane_waves()),
        on_grid_(bands_, p_.extents[0], p_.extents[1], p_.extents[2]),
        psi_(harness.random<Complex>(1, on_sphere_)),
        weights_(harness.random<double>(2, bands_)) {}

  void to_grid() {
    against_peer(
        on_grid_, [&](buffer<Complex>& out) { psikern::to_grid(ctx_, sphere_, psi_, out); },
        [&](Peer& peer, Complex* out) { peer.to_grid(bands_, psi_.data(), out); });
  }

  void to_sphere() {
    const buffer<Complex> fields = harness_.random<Complex>(3, on_grid_);
    against_peer(
        on_sphere_, [&](buffer<Complex>& out) { psikern::to_sphere(ctx_, sphere_, fields, out); },
        [&](Peer& peer, Complex* out) { peer.to_sphere(bands_, fields.data(), out); });
  }

  void pair_density() {
    const buffer<Complex> phi = harness_.random<Complex>(3, on_sphere_);
    against_peer(
        p_.extents,
        [&](buffer<Complex>& rho) {
          psikern::accumulate_pair_density(ctx_, sphere_, psi_, sphere_, phi, weights_, rho);
        },
        [&](Peer& peer, Complex* rho) {
          peer.add_pair_density(bands_, psi_.data(), phi.data(), weights_.data(), rho);
        });
  }

  void rough_density() {
    against_double<double>(p_.extents, [&](const psikern::sphere& sphere, buffer<double>& rho) {
      psikern::accumulate_density(ctx_, sphere, psi_, weights_, rho);
    });
  }

  void rough_potential() {
    const buffer<double> v = harness_.random<double>(3, p_.extents);
    against_double<Complex>(on_sphere_, [&](const psikern::sphere& sphere, buffer<Complex>& out) {
      psikern::apply_potential(ctx_, sphere, v, psi_, out);
    });
  }

 private:
  void against_peer(const psikern::shape& result, const std::function<void(buffer<Complex>&)>& ours,
                    const std::function<void(Peer&, Complex*)>& theirs) {
    buffer<Complex> out(ctx_, result);
    buffer<Complex> expected(ctx_, result);
    const NamedPeer best = best_peer(harness_, waves_, harness_.alone() ? 1 : bands_,
                                     [&](Peer& peer) { theirs(peer, expected.data()); });
    expected.clear(ctx_);
    compare([&] { ours(out); }, {best.name, [&] { theirs(*best.peer, expected.data()); }}, out, expected);
  }

  template <class T>
  void against_double(const psikern::shape& result,
                      const std::function<void(const psikern::sphere&, buffer<T>&)>& call) {
    buffer<T> out(ctx_, result);
    buffer<T> expected(ctx_, result);
    compare([&] { call(p_.rough, out); }, {"complex double", [&] { call(p_.sphere, expected); }}, out,
            expected);
  }

  void compare(const Work& ours, const Contender& baseline, const psikern::output& out,
               const psikern::input& expected) {
    ours();
    baseline.work();
    const double error = harness_.distance(out, expected);
    Case row = {group_.name, p_.name, ours, {baseline}, 0, static_cast<double>(bands_), error, tolerance, {}};
    if (group_.sphere == &Plans::rough) {
      row.tolerance = single_tolerance;
      row.notes["error"] = error;
    }
    exchange::measure(harness_, row);
  }

  Harness& harness_;
  psikern::context& ctx_;
  const Plans& p_;
  const Group& group_;
  const psikern::sphere& sphere_;
  const Problem& waves_;
  Index bands_;
  psikern::shape on_sphere_, on_grid_;
  buffer<Complex> psi_;
  buffer<double> weights_;
};

constexpr Group groups[] = {{"to_grid", &Plans::sphere, &TransformRow::to_grid},
                            {"to_sphere", &Plans::sphere, &TransformRow::to_sphere},
                            {"to_grid, density sphere", &Plans::density, &TransformRow::to_grid},
                            {"to_sphere, density sphere", &Plans::density, &TransformRow::to_sphere},
                            {"pair density", &Plans::sphere, &TransformRow::pair_density},
                            {"density, single transforms", &Plans::rough, &TransformRow::rough_density},
                            {"potential, single transforms", &Plans::rough, &TransformRow::rough_potential}};

void run_transforms(Harness& harness) {
  std::vector<std::string> names;
  for (const Group& group : groups) names.emplace_back(group.name);
  for_each_box(harness, names, [](Harness& on, const Plans& plans) {
    for (const Group& group : groups) {
      if (on.wants(group.name, plans.name)) (TransformRow(on, plans, group).*group.measure)();
    }
  });
}

const Suite transforms_suite("transforms", run_transforms);

}  // namespace
}  // namespace bench::exchange
