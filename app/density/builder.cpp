#include "density/builder.hpp"

#include <algorithm>
#include <utility>

#include "density/plans.hpp"
#include "density/sphere.hpp"
#include "psikern/buffer.hpp"
#include "psikern/symmetry.hpp"

namespace app {
namespace {

using Complex = std::complex<double>;

// A symmetry plan's tables are several times as large as its coefficients, so each plan takes only some
// orbits. The tables for this many plane waves stay in the caches.
constexpr std::size_t plane_waves_in_a_plan = 16384;

psikern::symmetry plan_symmetry(psikern::context& ctx, const qe::Run& run,
                                const std::vector<Miller>& miller) {
  std::vector<double> cell;
  for (const Vector& row : run.crystal.cell) cell.insert(cell.end(), row.begin(), row.end());
  std::vector<std::int32_t> rotations;
  std::vector<double> translations;
  std::vector<std::int32_t> time_reversal;
  for (const Operation& operation : run.crystal.operations) {
    for (const Vector& row : operation.rotation) rotations.insert(rotations.end(), row.begin(), row.end());
    translations.insert(translations.end(), operation.translation.begin(), operation.translation.end());
    time_reversal.push_back(operation.time_reversal ? 1 : 0);
  }
  const std::size_t count = time_reversal.size();
  return plan_from<psikern::symmetry>(
      run.xml_file, ctx, psikern::view(cell.data(), {3, 3}), psikern::view(rotations.data(), {count, 3, 3}),
      psikern::view(translations.data(), {count, 3}), time_reversal, miller_view(miller));
}

// Whether symmetrising changes anything.
bool has_symmetry(const qe::Run& run, const BuildOptions& options) {
  const std::vector<Operation>& operations = run.crystal.operations;
  const Matrix identity = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  const bool trivial =
      operations.size() == 1 && operations[0].rotation == identity && !operations[0].time_reversal;
  return is_symmetrized(run, options) && !trivial;
}

// (n + mz) / 2 or (n - mz) / 2, if a spin is chosen. Where there is an mz, it is the last component.
Density spin_channel(Density density, std::optional<int> spin) {
  if (!spin) return density;
  const double sign = density.components == 1 ? 0 : 1 - 2 * *spin;
  const std::int64_t points = point_count(density.box);
  const std::int64_t mz = (density.components - 1) * points;
  for (std::int64_t i = 0; i < points; ++i) {
    density.values[i] = (density.values[i] + sign * density.values[mz + i]) / 2;
  }
  density.components = 1;
  density.values.resize(points);
  return density;
}

// `orbits` is closed under the rotations.
void symmetrize(psikern::context& ctx, const qe::Run& run, const std::vector<Miller>& orbits,
                Spectrum& spectrum) {
  std::vector<Complex> values;
  values.reserve(spectrum.components() * orbits.size());
  for (std::int64_t component = 0; component < spectrum.components(); ++component) {
    for (const Miller& h : orbits) values.push_back(spectrum.at(component, h));
  }
  psikern::buffer<Complex> on_device(ctx, {spectrum.components(), orbits.size()}, values);
  psikern::symmetrize(ctx, plan_symmetry(ctx, run, orbits), on_device, psikern::spin_basis::pauli);
  on_device.download(ctx, values.data(), on_device.size());
  auto value = values.begin();
  for (std::int64_t component = 0; component < spectrum.components(); ++component) {
    for (const Miller& h : orbits) spectrum.set(component, h, *value++);
  }
}

}  // namespace

void to_pauli_basis(std::vector<double>& values) {
  const std::size_t half = values.size() / 2;
  for (std::size_t i = 0; i < half; ++i) {
    const double up = values[i];
    const double down = values[half + i];
    values[i] = up + down;
    values[half + i] = up - down;
  }
}

bool is_symmetrized(const qe::Run& run, const BuildOptions& options) {
  return options.symmetrize && !run.gamma_only;
}

bool needs_spin(const qe::Run& run, const BuildOptions& options, int spin) {
  if (run.spins == 1 || options.spin.value_or(spin) == spin) return true;
  const std::vector<Operation>& operations = run.crystal.operations;
  return is_symmetrized(run, options) && std::any_of(operations.begin(), operations.end(),
                                                     [](const Operation& g) { return g.time_reversal; });
}

DensityBuilder::DensityBuilder(psikern::context& ctx, int threads, const qe::Run& run,
                               const BuildOptions& options)
    : ctx_(ctx),
      host_(psikern::context::cpu(threads)),
      run_(run),
      spin_(options.spin),
      has_symmetry_(has_symmetry(run, options)) {
  if (has_symmetry_) plan_symmetry(ctx, run, {Miller{}});
}

void DensityBuilder::truncate_and_symmetrize(Spectrum& spectrum) {
  const Miller& bound = spectrum.bound();
  const DensitySphere sphere(run_.crystal, has_symmetry_ ? run_.crystal.operations : std::vector<Operation>(),
                             bound, run_.density_cutoff);
  std::vector<Miller> orbits;
  for (Miller h = {}; h[0] <= bound[0]; ++h[0]) {
    for (h[2] = -bound[2]; h[2] <= bound[2]; ++h[2]) {
      for (h[1] = -bound[1]; h[1] <= bound[1]; ++h[1]) {
        if (sphere.contains(h)) {
          sphere.append_orbit_led_by(h, orbits);
        } else {
          for (std::int64_t i = 0; i < spectrum.components(); ++i) spectrum.set(i, h, 0);
        }
      }
      if (orbits.size() >= plane_waves_in_a_plan) symmetrize(ctx_, run_, std::exchange(orbits, {}), spectrum);
    }
  }
  if (!orbits.empty()) symmetrize(ctx_, run_, orbits, spectrum);
}

// |psi|^2 has no coefficient beyond the smooth box, so moving it to the dense one loses nothing.
Density DensityBuilder::from_band_sum(Density sum, const std::function<void(Spectrum&)>& augment) {
  if (run_.spins == 2) to_pauli_basis(sum.values);
  if (augment || has_symmetry_ || run_.dense_box != run_.smooth_box || run_.truncated_density) {
    Spectrum spectrum(host_, std::move(sum), run_.dense_box);
    if (augment) {
      spectrum.widen();
      augment(spectrum);
    }
    truncate_and_symmetrize(spectrum);
    sum = std::move(spectrum).to_density(host_);
  }
  return spin_channel(std::move(sum), spin_);
}

Density DensityBuilder::from_stored(const qe::StoredDensity& stored) {
  Spectrum spectrum(run_.components(), run_.dense_box);
  auto value = stored.coefficients.begin();
  for (std::int64_t component = 0; component < spectrum.components(); ++component) {
    for (const Miller& h : stored.miller) {
      // The real part of a sum over the whole sphere has half of f(h) and half of conj(f(-h)) at h.
      const double share = stored.gamma_only || h == Miller{} ? 1 : 0.5;
      spectrum.set(component, h, spectrum.at(component, h) + share * *value++);
    }
  }
  return spin_channel(std::move(spectrum).to_density(host_), spin_);
}

Density DensityBuilder::refined(Density density, const Box& box) {
  if (box == density.box) return density;
  return Spectrum(host_, std::move(density), box).to_density(host_);
}

double relative_error(const Density& density, const Density& reference) {
  double difference = 0;
  double norm = 0;
  for (std::size_t i = 0; i < density.values.size(); ++i) {
    difference += std::pow(density.values[i] - reference.values.at(i), 2);
    norm += std::pow(reference.values[i], 2);
  }
  return std::sqrt(difference / norm);
}

}  // namespace app
