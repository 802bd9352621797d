// The plane-wave list: the density and the potential on an ellipsoid that spans half of each axis.
// Times are for one band; a spinor counts as two.
#include <fmt/format.h>

#include <algorithm>

#include "harness.hpp"
#include "planewave/problem.hpp"
#include "planewave/real_bands.hpp"
#include "psikern/elementwise.hpp"
#include "psikern/planewave.hpp"

namespace bench::planewave {
namespace {

using psikern::buffer;
using psikern::kernel;
using psikern::view;

constexpr double tolerance = 1e-14;
constexpr double single_tolerance = 2e-6;

std::vector<Extents> boxes_of(const Harness& harness) {
  if (harness.quick()) return {{12, 10, 18}};
  std::vector<Extents> boxes;
  for (const Index n : {48, 64, 72, 96, 100, 120, 128, 144, 180, 192, 256}) {
    if (harness.on_gpu() || n <= 144) boxes.push_back({n, n, n});
  }
  boxes.insert(boxes.end(), {{125, 64, 200}, {45, 45, 240}});
  return boxes;
}

struct Peer {
  std::string name;
  std::shared_ptr<Pipeline> pipeline;
};

// The rows of one operator on one box.
class Rows {
 public:
  Rows(Harness& harness, const Extents& n, kernel which)
      : harness_(harness),
        ctx_(harness.context()),
        density_(which == kernel::density),
        title_(density_ ? "density" : "potential"),
        name_(fmt::format("{}x{}x{}", n[0], n[1], n[2])),
        problem_(ellipsoid_in(n)),
        bands_(harness.quick()    ? 4
               : harness.on_gpu() ? 128
                                  : 16),
        plane_waves_(problem_.plane_waves()),
        grid_(ctx_, n),
        sphere_(grid_, miller()),
        psi_(harness.random<Complex>(1, {bands_, plane_waves_})),
        weights_(harness.random<double>(2, bands_)),
        v_(harness.random<double>(3, n)),
        ours_(result<double>(bands_)),
        expected_(result<double>(bands_)) {
    problem_.psi = psi_.data();
    problem_.weights = weights_.data();
    problem_.v = v_.data();
    // Spinors are pairs of these bands, so each pair gets one weight.
    psikern::copy(ctx_, view(weights_.data(), bands_ / 2, 2), view(weights_.data() + 1, bands_ / 2, 2));
  }

  void measure() {
    if (harness_.wants(title_, name_)) against_peers(title_, bands_);
    if (harness_.wants(title_ + ", one band", name_)) against_peers(title_ + ", one band", 1);
    if (harness_.wants(title_ + ", single", name_)) in_single_precision();
    if (harness_.wants(title_ + ", spinors", name_)) as_spinors();
    if (harness_.wants(title_ + ", gamma", name_)) as_real_bands();
  }

 private:
  view<const int> miller() const { return {problem_.miller.data(), {plane_waves_, 3}}; }

  // Room for a density with four components, or for complex bands as (band, G, part).
  template <class Real>
  buffer<Real> result(Index bands) {
    const auto [a, b, c] = problem_.extents;
    return density_ ? buffer<Real>(ctx_, {4, a, b, c}) : buffer<Real>(ctx_, {bands, plane_waves_, 2});
  }

  template <class Real>
  view<std::complex<Real>> as_bands(buffer<Real>& values) const {
    return {reinterpret_cast<std::complex<Real>*>(values.data()), {bands_, plane_waves_}};
  }

  Work our_work(Index bands, buffer<double>& into) {
    const view<Complex> psi = psi_.view().slice(0, 0, bands);
    if (density_) {
      return [this, psi, weights = weights_.view().slice(0, 0, bands), rho = into.view().select(0, 0)] {
        psikern::accumulate_density(ctx_, sphere_, psi, weights, rho);
      };
    }
    return [this, psi, out = as_bands(into).slice(0, 0, bands)] {
      psikern::apply_potential(ctx_, sphere_, v_, psi, out);
    };
  }

  Work peer_work(const std::shared_ptr<Pipeline>& pipeline, Index bands) {
    if (density_) return [this, pipeline, bands] { pipeline->add_density(bands, expected_.data()); };
    return [this, pipeline, bands] { pipeline->apply_potential(bands, as_bands(expected_).data()); };
  }

  std::vector<Peer> peers(Index bands) {
    if constexpr (gpu::built) {
      if (harness_.on_gpu()) return {best_cufft(bands, cufft_pipeline)};
    }
    const int threads = harness_.threads();
    const int teams = static_cast<int>(std::min<Index>(threads, bands));
    std::vector<Peer> all = {{"FFTW", fftw_pipeline(problem_, teams)},
                             {"SpFFT", spfft_pipeline(problem_, 1, threads)}};
    if (teams > 1) all.push_back({"SpFFT per thread", spfft_pipeline(problem_, teams, 1)});
    return all;
  }

  Peer best_cufft(Index bands, std::unique_ptr<Pipeline> (*make)(const Problem&, int)) {
    const Index trial = std::min<Index>(bands, 32);
    Peer best;
    double least = HUGE_VAL;
    for (int batch = 1; batch <= trial; batch *= 2) {
      const std::shared_ptr<Pipeline> pipeline = make(problem_, batch);
      const Work work = peer_work(pipeline, trial);
      const double seconds = std::min(harness_.time_once(work), harness_.time_once(work));
      if (seconds < least) best = {fmt::format("cuFFT by {}", batch), pipeline};
      least = std::min(least, seconds);
    }
    return best;
  }

  void against_peers(const std::string& group, Index bands) {
    Case row = {group, name_, our_work(bands, ours_), {}, 0, static_cast<double>(bands), 0, tolerance, {}};
    if (harness_.on_gpu() && bands > 1) {
      row.notes["preparation, s"] =
          harness_.time_once([&] { sphere_.prepare(density_ ? kernel::density : kernel::potential); });
    }
    ours_.clear(ctx_);
    row.ours();
    for (const Peer& peer : peers(bands)) {
      row.baselines.push_back({peer.name, peer_work(peer.pipeline, bands)});
      expected_.clear(ctx_);
      row.baselines.back().work();
      const double error = harness_.distance(expected_, ours_);
      if (!(error <= row.error)) row.error = error;
    }
    harness_.measure(row);
  }

  // Other forms of the same bands, beside our complex double-precision call, which the rows above check.
  void against_complex(const std::string& form, const Work& work, double allowed,
                       const std::function<double()>& error) {
    const Work complex = our_work(bands_, expected_);
    ours_.clear(ctx_);
    expected_.clear(ctx_);
    const double first_call = harness_.time_once(work);  // which on a GPU compiles the kernels
    complex();
    harness_.measure({title_ + ", " + form,
                      name_,
                      work,
                      {{"complex double", complex}},
                      0,
                      static_cast<double>(bands_),
                      error(),
                      allowed,
                      {{"first call, s", first_call}}});
  }

  void in_single_precision() {
    const psikern::sphere sphere(psikern::grid(ctx_, problem_.extents, {psikern::precision::float32}),
                                 miller());
    buffer<std::complex<float>> psi(ctx_, {bands_, plane_waves_});
    buffer<float> v(ctx_, problem_.extents);
    buffer<float> out = result<float>(bands_);
    psikern::copy(ctx_, psi_, psi);
    psikern::copy(ctx_, v_, v);
    const auto work = [&] {
      if (density_) return psikern::accumulate_density(ctx_, sphere, psi, weights_, out.view().select(0, 0));
      psikern::apply_potential(ctx_, sphere, v, psi, as_bands(out));
    };
    against_complex("single", work, single_tolerance, [&] {
      psikern::copy(ctx_, out, ours_);
      return harness_.distance(ours_.view(), expected_.view());
    });
  }

  // The check covers the charge, and a potential with no magnetic field.
  void as_spinors() {
    const auto [a, b, c] = problem_.extents;
    const psikern::shape spinors = {bands_ / 2, 2, plane_waves_};
    const view psi(psi_.data(), spinors);
    buffer<double> v(ctx_, {4, a, b, c});
    psikern::copy(ctx_, v_, v.view().select(0, 0));
    const auto work = [&] {
      if (density_)
        return psikern::accumulate_density(ctx_, sphere_, psi, view(weights_.data(), bands_ / 2, 2), ours_);
      psikern::apply_potential(ctx_, sphere_, v, psi, view(as_bands(ours_).data(), spinors));
    };
    const Index checked = density_ ? 1 : bands_;
    against_complex("spinors", work, tolerance, [&] {
      return harness_.distance(ours_.view().slice(0, 0, checked), expected_.view().slice(0, 0, checked));
    });
  }

  // Makes the bands real, so it comes last.
  void as_real_bands() {
    const Index origin = plane_waves_ / 2;
    const view half = make_real(ctx_, psi_.view());
    const psikern::sphere sphere(grid_, miller().slice(0, origin, origin + 1), {true});
    const auto work = [&] {
      if (density_)
        return psikern::accumulate_density(ctx_, sphere, half, weights_, ours_.view().select(0, 0));
      psikern::apply_potential(ctx_, sphere, v_, half, as_bands(ours_).slice(1, origin, origin + 1));
    };
    const auto stored = [&](buffer<double>& values) {
      return density_ ? values.view() : values.view().slice(1, origin, origin + 1);
    };
    against_complex("gamma", work, tolerance,
                    [&] { return harness_.distance(stored(ours_), stored(expected_)); });
  }

  Harness& harness_;
  psikern::context& ctx_;
  bool density_;
  std::string title_, name_;
  Problem problem_;
  Index bands_, plane_waves_;
  psikern::grid grid_;
  psikern::sphere sphere_;
  buffer<Complex> psi_;
  buffer<double> weights_, v_, ours_, expected_;
};

void run_suite(Harness& harness) {
  for (const kernel which : {kernel::density, kernel::potential}) {
    for (const Extents& box : boxes_of(harness)) Rows(harness, box, which).measure();
  }
}

const Suite suite("planewave", run_suite);

}  // namespace
}  // namespace bench::planewave
