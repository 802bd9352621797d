#include "density_builder.hpp"

#include "band_sum.hpp"
#include "density_sphere.hpp"
#include "plans.hpp"
#include "psikern/symmetry.hpp"

namespace app {
namespace {

using Complex = std::complex<double>;
using Coefficients = psikern::buffer<Complex>;  // (component, G)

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
void to_charge_and_magnetization(psikern::context& ctx, Coefficients& coefficients) {
  std::vector<Complex> values = coefficients.download(ctx);
  const std::size_t count = values.size() / 2;
  for (std::size_t g = 0; g < count; ++g) {
    const Complex up = values[g];
    const Complex down = values[count + g];
    values[g] = up + down;
    values[count + g] = up - down;
  }
  coefficients.upload(ctx, values.data(), coefficients.size());
}

Density to_real_space(psikern::context& ctx, const psikern::sphere& sphere, const Box& box,
                      const Coefficients& coefficients) {
  Density density = {coefficients.view().extent(0), box, {}};
  density.values.reserve(density.components * point_count(box));
  psikern::buffer<Complex> field(ctx, {1, box[0], box[1], box[2]});
  for (std::int64_t component = 0; component < density.components; ++component) {
    psikern::to_grid(ctx, sphere, coefficients.view().slice(0, component, 1), field);
    for (const Complex value : field.download(ctx)) density.values.push_back(value.real());
  }
  return density;
}

}  // namespace

DensityBuilder::DensityBuilder(psikern::context& ctx, const qe::Run& run)
    : ctx_(ctx),
      run_(run),
      smooth_(ctx, run.smooth_box),
      dense_(run.dense_box == run.smooth_box ? smooth_ : psikern::grid(ctx, run.dense_box)) {}

// |psi|^2 has no coefficient beyond the smooth box, so moving it to the dense one loses nothing.
Density DensityBuilder::from_wavefunctions() const {
  const std::vector<Miller> miller = density_sphere(run_.crystal, run_.smooth_box, run_.density_cutoff);
  const psikern::symmetry symmetry = plan_symmetry(ctx_, run_, miller);
  const psikern::sphere sphere(smooth_, miller_view(miller));

  Coefficients coefficients(ctx_, {run_.spins, miller.size()});
  psikern::to_sphere(ctx_, sphere, band_sum(ctx_, smooth_, run_), coefficients);
  if (run_.spins == 2) to_charge_and_magnetization(ctx_, coefficients);
  psikern::symmetrize(ctx_, symmetry, coefficients);

  const bool one_box = run_.dense_box == run_.smooth_box;
  return to_real_space(ctx_, one_box ? sphere : psikern::sphere(dense_, miller_view(miller)), run_.dense_box,
                       coefficients);
}

Density DensityBuilder::from_stored(const qe::StoredDensity& stored) const {
  const auto sphere = plan_from<psikern::sphere>(stored.path, dense_, miller_view(stored.miller));
  return to_real_space(ctx_, sphere, run_.dense_box,
                       Coefficients(ctx_, {run_.spins, stored.miller.size()}, stored.coefficients));
}

}  // namespace app
