#include "exchange/boxes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

namespace bench::exchange {
namespace {

std::vector<Extents> boxes_of(const Harness& harness) {
  if (harness.quick()) return {{12, 10, 18}};
  std::vector<Extents> boxes;
  for (const Index n : {27, 36, 48, 64, 72, 96, 108, 128, 144, 180}) {
    if (harness.on_gpu() ? n >= 48 : n <= 96) boxes.push_back({n, n, n});
  }
  boxes.push_back({45, 45, 120});
  return boxes;
}

std::string name_of(const Extents& n) { return fmt::format("{}x{}x{}", n[0], n[1], n[2]); }

psikern::view<const int> miller_of(const Problem& waves) {
  return {waves.miller.data(), {waves.plane_waves(), 3}};
}

psikern::grid rough_grid(psikern::context& ctx, const Extents& n) {
  psikern::grid_options options;
  options.single_transforms = true;
  return {ctx, n, options};
}

}  // namespace

Plans::Plans(psikern::context& ctx, const Extents& n)
    : extents(n),
      name(name_of(n)),
      waves(planewave::ellipsoid_in(n)),
      density_waves(planewave::inscribed_ellipsoid_in(n)),
      grid(ctx, n),
      sphere(grid, miller_of(waves)),
      half(grid, miller_of(waves).slice(0, waves.plane_waves() / 2, waves.plane_waves() / 2 + 1), {true}),
      density(grid, miller_of(density_waves)),
      rough(rough_grid(ctx, n), miller_of(waves)) {}

void for_each_box(Harness& harness, const std::vector<std::string>& groups,
                  const std::function<void(Harness&, const Plans&)>& body) {
  std::vector<Plans> boxes;
  for (const Extents& n : boxes_of(harness)) {
    const auto wanted = [&](const std::string& group) { return harness.wants(group, name_of(n)); };
    if (std::any_of(groups.begin(), groups.end(), wanted)) boxes.emplace_back(harness.context(), n);
  }
  std::vector<std::future<void>> rehearsals;
  for (const Plans& plans : boxes) {
    if (!harness.on_gpu()) break;
    rehearsals.push_back(
        std::async(std::launch::async, [&, own = harness.for_rehearsal()]() mutable { body(own, plans); }));
  }
  for (std::future<void>& rehearsal : rehearsals) rehearsal.get();
  rehearsals.clear();
  for (const Plans& plans : boxes) body(harness, plans);
}

NamedPeer best_peer(Harness& harness, const Problem& waves, Index most,
                    const std::function<void(Peer&)>& trial) {
  NamedPeer best;
  double least = HUGE_VAL;
  const auto consider = [&](const NamedPeer& candidate) {
    for (int run = 0; run < 3; ++run) {
      const double seconds = harness.time_once([&] { trial(*candidate.peer); });
      if (seconds < least) best = candidate;
      least = std::min(least, seconds);
    }
  };
  if (!harness.on_gpu()) {
    consider({"FFTW in place", fftw_peer(waves, harness.threads(), true)});
    consider({"FFTW out of place", fftw_peer(waves, harness.threads(), false)});
  } else if constexpr (gpu::built) {
    for (int batch = 1; batch <= most; batch *= 2)
      consider({fmt::format("cuFFT by {}", batch), cufft_peer(waves, batch)});
  }
  return best;
}

void measure(Harness& harness, Case subject) {
  if (harness.alone()) subject.baselines.clear();
  harness.measure(subject);
}

}  // namespace bench::exchange
