#include "density/band_sum.hpp"

#include "density/band_stream.hpp"
#include "density/plans.hpp"
#include "density/spectrum.hpp"
#include "psikern/buffer.hpp"
#include "psikern/planewave.hpp"

namespace app {
namespace {

using Complex = std::complex<double>;

psikern::buffer<double> band_weights(psikern::context& ctx, const qe::Run& run,
                                     const std::vector<State>& states) {
  const double volume = run.crystal.volume();
  std::vector<double> weights;
  weights.reserve(states.size());
  for (const State& state : states) weights.push_back(state.weight / volume);
  return {ctx, {states.size()}, weights};
}

psikern::buffer<double> wavevectors_of(psikern::context& ctx, const qe::Run& run,
                                       const std::vector<Miller>& miller, const State& state) {
  psikern::buffer<double> on_device(ctx, {miller.size(), 3});
  const std::vector<Vector> list = run.wavevectors(miller, run.k_points[state.k_point].k);
  on_device.upload(ctx, reinterpret_cast<const double*>(list.data()), on_device.size());
  return on_device;
}

// psi(band, G), or psi(band, spin, G) for spinors.
template <class Real>
psikern::input bands_at(const Complex* storage, std::int64_t count, const qe::Run& run, const State& first) {
  const psikern::view psi(reinterpret_cast<const std::complex<Real>*>(storage),
                          {count, run.spinor_components(), run.k_points[first.k_point].plane_waves});
  return run.spinors ? psi : psi.select(1, 0);
}

}  // namespace

void check_wavefunctions(const qe::Run& run, const std::vector<State>& states) {
  for (std::size_t i = 0; i < states.size(); ++i) {
    if (i > 0 && states[i].in_file_of(states[i - 1])) continue;
    const qe::WavefunctionFile checked(run, states[i].k_point, states[i].spin);
  }
}

Density band_sum(psikern::context& ctx, const qe::Run& run, const std::vector<State>& states,
                 const DensityOptions& options, std::launch reading,
                 const std::function<void(const Block&, const psikern::input&)>& after_block) {
  BandStream stream(run, states, options, reading);
  const bool single = options.single_precision();
  const Box& box = run.smooth_box;
  const psikern::grid grid(ctx, box, {single ? psikern::precision::float32 : psikern::precision::float64});
  Density sum = {run.components(), box, {}};
  sum.values.reserve(Spectrum::storage_size(sum.components, run.dense_box));
  sum.values.resize(sum.components * point_count(box));
  psikern::buffer<double> sum_on_gpu(ctx, {ctx.is_cuda() ? sum.components : 0, box[0], box[1], box[2]});
  const psikern::view<double> rho =
      ctx.is_cuda() ? sum_on_gpu.view()
                    : psikern::view(sum.values.data(), {sum.components, box[0], box[1], box[2]});
  const psikern::buffer<double> weights = band_weights(ctx, run, states);
  psikern::buffer<Complex> bands_on_gpu(ctx, {ctx.is_cuda() ? stream.capacity() : 0});

  std::optional<psikern::sphere> sphere;
  std::optional<psikern::buffer<double>> wavevectors;
  while (const Block* const block = stream.next()) {
    const State& first = states[block->first];
    if (!block->miller.empty()) {
      sphere = plan_from<psikern::sphere>(block->file, grid, miller_view(block->miller),
                                          psikern::sphere_options{run.gamma_only});
      if (options.kinetic) wavevectors = wavevectors_of(ctx, run, block->miller, first);
    }
    if (ctx.is_cuda()) bands_on_gpu.upload(ctx, block->storage.data(), block->filled);
    const Complex* const storage = ctx.is_cuda() ? bands_on_gpu.data() : block->storage.data();
    const psikern::input psi =
        (single ? bands_at<float> : bands_at<double>)(storage, block->count, run, first);
    const auto own_weights = weights.view().slice(0, block->first, block->count);
    const auto channel = rho.slice(0, first.spin, run.components() / run.spins);
    if (wavevectors) {
      psikern::accumulate_kinetic_density(ctx, *sphere, psi, *wavevectors, own_weights, channel);
    } else {
      psikern::accumulate_density(ctx, *sphere, psi, own_weights, channel);
    }
    after_block(*block, psi);
  }
  if (ctx.is_cuda()) sum_on_gpu.download(ctx, sum.values.data(), sum_on_gpu.size());
  return sum;
}

}  // namespace app
