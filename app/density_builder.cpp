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

// Whether symmetrising changes anything.
bool has_symmetry(const qe::Run& run, const BuildOptions& options) {
  const std::vector<Operation>& operations = run.crystal.operations;
  const Matrix identity = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  const bool trivial =
      operations.size() == 1 && operations[0].rotation == identity && !operations[0].time_reversal;
  return is_symmetrized(run, options) && !trivial;
}

// The band sum's (up, down) becomes (n, mz), in real or reciprocal space.
template <class T>
std::vector<T> in_pauli_basis(std::vector<T> values, const qe::Run& run) {
  if (run.spins == 1) return values;
  const std::size_t count = values.size() / 2;
  for (std::size_t i = 0; i < count; ++i) {
    const T up = values[i];
    const T down = values[count + i];
    values[i] = up + down;
    values[count + i] = up - down;
  }
  return values;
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

// One component at a time, so that there is only one complex field.
Density to_real_space(psikern::context& ctx, const psikern::sphere& sphere, const qe::Run& run,
                      const Coefficients& coefficients) {
  const Box& box = run.dense_box;
  const auto count = static_cast<std::int64_t>(coefficients.size()) / run.components();
  Density density = {run.components(), box, {}};
  density.values.reserve(density.components * point_count(box));
  psikern::buffer<Complex> component(ctx, {1, count});
  psikern::buffer<Complex> field(ctx, {1, box[0], box[1], box[2]});
  for (std::int64_t i = 0; i < density.components; ++i) {
    component.upload(ctx, coefficients.data() + i * count, count);
    psikern::to_grid(ctx, sphere, component, field);
    const std::vector<Complex> copy = ctx.is_cuda() ? field.download(ctx) : std::vector<Complex>();
    const Complex* const on_host = ctx.is_cuda() ? copy.data() : field.data();
    for (std::int64_t point = 0; point < field.size(); ++point)
      density.values.push_back(on_host[point].real());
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
      dense_(run.dense_box == run.smooth_box ? smooth_ : psikern::grid(ctx, run.dense_box)) {
  if (has_symmetry(run, options)) {
    miller_ = density_sphere(run.crystal, run.crystal.operations, run.smooth_box, run.density_cutoff);
    symmetry_ = plan_symmetry(ctx, run, miller_);
  } else if (run.dense_box != run.smooth_box || run.truncated_density) {
    miller_ = density_sphere(run.crystal, {}, run.smooth_box, run.density_cutoff);
  }
}

Coefficients DensityBuilder::coefficients_of(const psikern::buffer<double>& sum,
                                             const psikern::sphere& sphere) const {
  psikern::buffer<Complex> coefficients(ctx_, {run_.components(), miller_.size()});
  psikern::to_sphere(ctx_, sphere, sum, coefficients);
  if (symmetry_) {
    psikern::symmetrize(ctx_, *symmetry_, coefficients,
                        run_.spins == 2 ? psikern::spin_basis::up_down : psikern::spin_basis::pauli);
  }
  return in_pauli_basis(coefficients.download(ctx_), run_);
}

// |psi|^2 has no coefficient beyond the smooth box, so moving it to the dense one loses nothing.
Density DensityBuilder::from_band_sum(const psikern::buffer<double>& sum) const {
  if (miller_.empty()) {
    return spin_channel({run_.components(), run_.dense_box, in_pauli_basis(sum.download(ctx_), run_)}, spin_);
  }
  psikern::sphere sphere(smooth_, miller_view(miller_));
  const Coefficients coefficients = coefficients_of(sum, sphere);
  if (run_.dense_box != run_.smooth_box) sphere = psikern::sphere(dense_, miller_view(miller_));
  return spin_channel(to_real_space(ctx_, sphere, run_, coefficients), spin_);
}

Density DensityBuilder::from_stored(const qe::StoredDensity& stored) const {
  const auto sphere = plan_from<psikern::sphere>(stored.path, dense_, miller_view(stored.miller),
                                                 psikern::sphere_options{run_.gamma_only});
  return spin_channel(to_real_space(ctx_, sphere, run_, stored.coefficients), spin_);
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
