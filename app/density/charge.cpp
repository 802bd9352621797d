#include "density/charge.hpp"

#include <algorithm>
#include <functional>

#include "density/sphere.hpp"
#include "qe/data_files.hpp"

namespace app {
namespace {

// A plan and its coefficients then take some tens of MB, however large the density is.
constexpr std::size_t plane_waves_at_once = std::size_t{1} << 18;

// While the cell changes, pw.x keeps its first plane waves, and only its density file lists them.
std::vector<Miller> kept_plane_waves(const qe::Run& run) {
  if (std::isfinite(run.density_cutoff) || !qe::has_stored_density(run)) return {};
  std::vector<Miller> miller = qe::read_stored_density(run).miller;
  std::sort(miller.begin(), miller.end());
  return miller;
}

// Visits one of each pair G, -G of the density's plane waves, some at a time.
void in_batches(const qe::Run& run, const Miller& bound,
                const std::function<void(const std::vector<Miller>&)>& visit) {
  const std::vector<Miller> kept = kept_plane_waves(run);
  const DensitySphere sphere(run.crystal, {}, bound, run.stated_density_cutoff);
  std::vector<Miller> batch;
  for (Miller h = {}; h[0] <= bound[0]; ++h[0]) {
    for (h[1] = -bound[1]; h[1] <= bound[1]; ++h[1]) {
      for (h[2] = -bound[2]; h[2] <= bound[2]; ++h[2]) {
        if (h < Miller{}) continue;
        if (kept.empty() ? sphere.contains(h) : std::binary_search(kept.begin(), kept.end(), h))
          batch.push_back(h);
      }
      if (batch.size() < plane_waves_at_once) continue;
      visit(batch);
      batch.clear();
    }
  }
  if (!batch.empty()) visit(batch);
}

}  // namespace

void add_charge(const psikern::context& ctx, const qe::Run& run, PseudoAtoms& atoms,
                const std::vector<double>& density_matrices, Spectrum& spectrum) {
  const psikern::buffer<double> matrices(ctx, atoms.matrix_shape(run.components()), density_matrices);
  in_batches(run, spectrum.bound(), [&](const std::vector<Miller>& miller) {
    psikern::buffer<std::complex<double>> on_device(ctx, {run.components(), miller.size()});
    psikern::accumulate_augmentation(ctx, atoms.augmentation(miller, true), matrices, on_device,
                                     2 * two_pi / run.crystal.volume());
    const std::vector<std::complex<double>> charge = on_device.download(ctx);
    auto value = charge.begin();
    for (int component = 0; component < run.components(); ++component) {
      for (const Miller& h : miller) spectrum.set(component, h, spectrum.at(component, h) + *value++);
    }
  });
}

}  // namespace app
