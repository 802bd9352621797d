#include "band_sum.hpp"

#include <algorithm>

#include "plans.hpp"
#include "qe/data_files.hpp"

namespace app {
namespace {

using Complex = std::complex<double>;

// A block is small beside any machine's memory, yet has enough bands to fill the CPU's SIMD lanes.
constexpr std::int64_t block_bytes = std::int64_t{32} << 20;
constexpr std::int64_t fewest_block_bands = 16;

// Room for some bands of any k-point, on the host and where the context computes.
class BandBlock {
 public:
  BandBlock(psikern::context& ctx, const qe::Run& run)
      : plane_waves_(most_plane_waves(run) * run.spinor_components()),
        spinor_components_(run.spinor_components()),
        capacity_(std::min(run.bands, bands_that_fit(plane_waves_))),
        host_(capacity_ * plane_waves_),
        device_(ctx, {ctx.is_cuda() ? capacity_ * plane_waves_ : 0}) {}

  std::int64_t capacity() const { return capacity_; }

  // psi(band, G) or psi(band, spin, G), valid until the next call.
  psikern::view<const Complex> load(psikern::context& ctx, qe::WavefunctionFile& file, std::int64_t first,
                                    std::int64_t count) {
    file.read_bands(first, count, host_.data());
    if (ctx.is_cuda()) device_.upload(ctx, host_.data(), count * spinor_components_ * file.plane_waves());
    const psikern::view<const Complex> psi(ctx.is_cuda() ? device_.data() : host_.data(),
                                           {count, spinor_components_, file.plane_waves()});
    return spinor_components_ == 2 ? psi : psi.select(1, 0);
  }

 private:
  static std::int64_t most_plane_waves(const qe::Run& run) {
    std::int64_t most = 0;
    for (const qe::KPoint& point : run.k_points) most = std::max(most, point.plane_waves);
    return most;
  }

  static std::int64_t bands_that_fit(std::int64_t plane_waves) {
    const std::int64_t group_bytes = fewest_block_bands * plane_waves * std::int64_t{sizeof(Complex)};
    return fewest_block_bands * std::max<std::int64_t>(1, block_bytes / group_bytes);
  }

  std::int64_t plane_waves_;
  int spinor_components_;
  std::int64_t capacity_;
  std::vector<Complex> host_;
  psikern::buffer<Complex> device_;
};

// w(k-point, spin, band) = k-point weight x occupation / volume. Smearing makes some negative.
psikern::buffer<double> band_weights(psikern::context& ctx, const qe::Run& run) {
  const double volume = run.crystal.volume();
  std::vector<double> weights;
  for (const qe::KPoint& point : run.k_points) {
    for (const double occupation : point.occupations) weights.push_back(point.weight * occupation / volume);
  }
  return {ctx, {run.k_points.size(), run.spins, run.bands}, weights};
}

}  // namespace

void check_wavefunctions(const qe::Run& run) {
  for (std::int64_t k = 0; k < run.k_point_count(); ++k) {
    for (int spin = 0; spin < run.spins; ++spin) const qe::WavefunctionFile checked(run, k, spin);
  }
}

psikern::buffer<double> band_sum(psikern::context& ctx, const psikern::grid& grid, const qe::Run& run) {
  const Box& box = run.smooth_box;
  psikern::buffer<double> rho(ctx, {run.components(), box[0], box[1], box[2]});
  const psikern::buffer<double> all_weights = band_weights(ctx, run);
  BandBlock block(ctx, run);

  for (std::int64_t k = 0; k < run.k_point_count(); ++k) {
    for (int spin = 0; spin < run.spins; ++spin) {
      qe::WavefunctionFile file(run, k, spin);
      const auto sphere = plan_from<psikern::sphere>(file.path(), grid, miller_view(file.read_miller()),
                                                     psikern::sphere_options{run.gamma_only});
      const auto weights = all_weights.view().select(0, k).select(0, spin);
      for (std::int64_t first = 0; first < run.bands; first += block.capacity()) {
        const std::int64_t count = std::min(block.capacity(), run.bands - first);
        psikern::accumulate_density(ctx, sphere, block.load(ctx, file, first, count),
                                    weights.slice(0, first, count),
                                    rho.view().slice(0, spin, run.components() / run.spins));
      }
    }
  }
  return rho;
}

}  // namespace app
