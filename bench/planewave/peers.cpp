#include "planewave/peers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace bench::planewave {
namespace {

void mark_if_it_fails(Case& subject, const std::string& name, const Work& work) {
  try {
    work();
  } catch (const std::runtime_error& error) {
    fmt::print(stderr, "psikern-bench: {} on {}: {}\n", name, subject.name, error.what());
    subject.notes["distance from " + name] = subject.error = HUGE_VAL;
  }
}

}  // namespace

std::vector<Peers::Peer> Peers::list(const Operands& operands, Index bands) {
  const Problem& problem = operands.plans.problem;
  if constexpr (gpu::built) {
    if (operands.harness.on_gpu()) return {{"cuFFT", [&] { return cufft_pipeline(problem, 1); }}};
  }
  const int threads = operands.harness.threads();
  const int teams = static_cast<int>(std::min<Index>(threads, operands.bands));
  std::vector<Peer> all = {{"FFTW", [&, teams] { return fftw_pipeline(problem, teams); }},
                           {"pruned FFTW", [&, teams] { return pruned_fftw_pipeline(problem, teams); }},
                           {"SpFFT", [&, threads] { return spfft_pipeline(problem, 1, threads); }}};
  if (teams > 1 && bands > 1)
    all.push_back({"SpFFT per thread", [&, teams] { return spfft_pipeline(problem, teams, 1); }});
  return all;
}

Pipeline& Peers::pipeline(const Peer& peer) {
  std::unique_ptr<Pipeline>& kept = pipelines_[peer.name];
  if (!kept) kept = peer.make();
  return *kept;
}

Contender Peers::fastest(Operands& operands, const Peer& peer, Index bands) {
  Harness& harness = operands.harness;
  if (!harness.on_gpu()) return {peer.name, operands.call(pipeline(peer), bands)};
  Contender best;
  if constexpr (gpu::built) {
    const Index trial = std::min<Index>(bands, 32);
    double least = HUGE_VAL;
    for (int batch = 1; batch <= trial; batch *= 2) {
      const std::shared_ptr<Pipeline> tried = cufft_pipeline(operands.plans.problem, batch);
      const Work work = operands.call(*tried, trial);
      const double seconds = std::min(harness.time_once(work), harness.time_once(work));
      if (seconds < least)
        best = {fmt::format("cuFFT by {}", batch), [tried, all = operands.call(*tried, bands)] { all(); }};
      least = std::min(least, seconds);
    }
  }
  return best;
}

void Peers::measure(Operands& operands, Case subject, Index bands) {
  const std::vector<Peer> peers = list(operands, bands);
  const std::size_t given = subject.baselines.size();
  bool has_dense = false;
  for (const Peer& peer : peers) {
    if (!operands.harness.wants_baseline(peer.name)) continue;
    mark_if_it_fails(subject, peer.name, [&] {
      const Contender contender = fastest(operands, peer, bands);
      operands.check(subject, contender);
      subject.baselines.push_back(contender);
      has_dense = has_dense || &peer == peers.data();
    });
  }
  if (subject.baselines.size() == given) check(operands, subject, bands);
  Row row = operands.harness.time(subject);
  if (has_dense) row.notes[dense_note] = row.baselines[given].seconds / row.seconds;
  if (given > 0) row.notes[share_note] = row.seconds / row.baselines[0].seconds;
  operands.harness.keep(row);
}

void Peers::measure_all_bands(Harness& harness, Plans& plans, Operator which) {
  Operands operands(harness, plans, which);
  const double preparation = plans.first_time(harness, title_of(which), [&] {
    plans.sphere.prepare(operands.is_density() ? psikern::kernel::density : psikern::kernel::potential);
  });
  Case subject = operands.begin(title_of(which), operands.bands);
  if (harness.on_gpu()) subject.notes["preparation, s"] = preparation;
  measure(operands, subject, operands.bands);
}

// Against the library that is quickest to plan.
void Peers::check(Operands& operands, Case& subject, Index bands) {
  const Peer peer = list(operands, bands)[operands.harness.on_gpu() ? 0 : 1];
  mark_if_it_fails(subject, peer.name, [&] {
    operands.check(subject, {peer.name, operands.call(pipeline(peer), bands)});
  });
}

}  // namespace bench::planewave
