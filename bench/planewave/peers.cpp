#include "planewave/peers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "planewave/best_settings.hpp"

namespace bench::planewave {
namespace {

void mark_if_it_fails(Case& subject, const std::string& name, const Work& work) {
  try {
    work();
  } catch (const std::runtime_error& error) {
    fmt::print(stderr, "psikern-bench: {} on {}: {}\n", name, subject.name, error.what());
    subject.notes["distance from " + name] = subject.error = HUGE_VAL;
    if constexpr (gpu::built) gpu::forget_errors();
  }
}

BatchedPipeline& batched(Pipeline& pipeline) { return dynamic_cast<BatchedPipeline&>(pipeline); }

}  // namespace

std::vector<Peers::Peer> Peers::list(const Operands& operands, Index bands) {
  const Problem& problem = operands.plans.problem;
  if constexpr (gpu::built) {
    if (operands.harness.on_gpu()) {
      std::vector<Peer> all = {{"cuFFT", [&] { return cufft_pipeline(problem); }},
                               {"pruned cuFFT", [&] { return pruned_cufft_pipeline(problem); }}};
#ifdef BENCH_WITH_CUFFTDX
      // Its kernels are for half of each axis, and no baseline for a path that compiles none.
      const Sample& sample = operands.plans.sample;
      if (sample.radius <= 0.25 && !sample.options.never_compile && cufftdx_serves(problem))
        all.push_back({"cuFFTDx", [&] { return cufftdx_pipeline(problem); }});
#endif
      return all;
    }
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

void Peers::measure(Operands& operands, Case subject, Index bands) {
  const std::vector<Peer> peers = list(operands, bands);
  const std::size_t given = subject.baselines.size();
  bool has_dense = false;
  for (const Peer& peer : peers) {
    if (!operands.harness.wants_baseline(peer.name)) continue;
    mark_if_it_fails(subject, peer.name, [&] {
      const Contender contender = operands.harness.on_gpu()
                                      ? at_best_settings(operands, peer.name, batched(pipeline(peer)), bands)
                                      : Contender{peer.name, operands.call(pipeline(peer), bands)};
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
    if (operands.harness.on_gpu()) batched(pipeline(peer)).set_batch(1);
    operands.check(subject, {peer.name, operands.call(pipeline(peer), bands)});
  });
}

}  // namespace bench::planewave
