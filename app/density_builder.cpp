#include "density_builder.hpp"

#include <algorithm>

#include "density_sphere.hpp"
#include "plans.hpp"

namespace app {
namespace {

using Complex = std::complex<double>;
using Coefficients = std::vector<Complex>;  // (component, G)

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

// (up, down) becomes (n, mz).
void to_charge_and_magnetization(Coefficients& coefficients) {
  const std::size_t count = coefficients.size() / 2;
  for (std::size_t g = 0; g < count; ++g) {
    const Complex up = coefficients[g];
    const Complex down = coefficients[count + g];
    coefficients[g] = up + down;
    coefficients[count + g] = up - down;
  }
}

// (n + mz) / 2 or (n - mz) / 2. Where there is an mz, it is the last component.
Coefficients spin_channel(const Coefficients& coefficients, std::size_t count, int spin) {
  const double sign = spin == 0 ? 1 : -1;
  const std::size_t mz = coefficients.size() - count;
  Coefficients channel(count);
  for (std::size_t g = 0; g < count; ++g) {
    channel[g] = 0.5 * (mz == 0 ? coefficients[g] : coefficients[g] + sign * coefficients[mz + g]);
  }
  return channel;
}

// One component at a time, so that there is only one complex field.
Density to_real_space(psikern::context& ctx, const psikern::sphere& sphere, std::int64_t count,
                      const Box& box, Coefficients coefficients, std::optional<int> spin) {
  if (spin) coefficients = spin_channel(coefficients, count, *spin);
  Density density = {static_cast<std::int64_t>(coefficients.size()) / count, box, {}};
  density.values.reserve(density.components * point_count(box));
  psikern::buffer<Complex> component(ctx, {1, count});
  psikern::buffer<Complex> field(ctx, {1, box[0], box[1], box[2]});
  for (std::int64_t i = 0; i < density.components; ++i) {
    component.upload(ctx, coefficients.data() + i * count, count);
    psikern::to_grid(ctx, sphere, component, field);
    for (const Complex value : field.download(ctx)) density.values.push_back(value.real());
  }
  return density;
}

}  // namespace

bool is_symmetrized(const qe::Run& run, const BuildOptions& options) {
  return options.symmetrize && !run.gamma_only;
}

bool needs_spin(const qe::Run& run, const BuildOptions& options, int spin) {
  if (run.spins == 1 || options.spin.value_or(spin) == spin) return true;
  const std::vector<Operation>& operations = run.crystal.operations;
  return is_symmetrized(run, options) && std::any_of(operations.begin(), operations.end(),
                                                     [](const Operation& g) { return g.time_reversal; });
}

DensityBuilder::DensityBuilder(psikern::context& ctx, const qe::Run& run, const BuildOptions& options)
    : ctx_(ctx),
      run_(run),
      spin_(options.spin),
      smooth_(ctx, run.smooth_box),
      dense_(run.dense_box == run.smooth_box ? smooth_ : psikern::grid(ctx, run.dense_box)),
      miller_(density_sphere(run.crystal, run.smooth_box, run.density_cutoff)) {
  if (is_symmetrized(run, options)) symmetry_ = plan_symmetry(ctx, run, miller_);
}

// |psi|^2 has no coefficient beyond the smooth box, so moving it to the dense one loses nothing.
Density DensityBuilder::from_band_sum(const psikern::buffer<double>& sum) const {
  const auto count = static_cast<std::int64_t>(miller_.size());
  const psikern::sphere sphere(smooth_, miller_view(miller_));
  psikern::buffer<Complex> transform(ctx_, {run_.components(), count});
  psikern::to_sphere(ctx_, sphere, sum, transform);
  if (symmetry_) {
    psikern::symmetrize(ctx_, *symmetry_, transform,
                        run_.spins == 2 ? psikern::spin_basis::up_down : psikern::spin_basis::pauli);
  }
  Coefficients coefficients = transform.download(ctx_);
  if (run_.spins == 2) to_charge_and_magnetization(coefficients);

  const bool one_box = run_.dense_box == run_.smooth_box;
  return to_real_space(ctx_, one_box ? sphere : psikern::sphere(dense_, miller_view(miller_)), count,
                       run_.dense_box, std::move(coefficients), spin_);
}

Density DensityBuilder::from_stored(const qe::StoredDensity& stored) const {
  const auto sphere = plan_from<psikern::sphere>(stored.path, dense_, miller_view(stored.miller),
                                                 psikern::sphere_options{run_.gamma_only});
  return to_real_space(ctx_, sphere, static_cast<std::int64_t>(stored.miller.size()), run_.dense_box,
                       stored.coefficients, spin_);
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
