#include "planewave/best_settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace bench::planewave {
namespace {

// Small batches gain by staying in the L2 cache, so those are tried in finer steps. Large ones gain by
// reading and writing the field less often.
std::vector<int> batches_to_try(Index bands, Index points, Index most_points) {
  constexpr Index beyond_cache = Index{1} << 23;
  constexpr Index too_little_work = Index{1} << 18;
  auto batch = static_cast<int>(bands);
  while (batch > 1 && batch * points > most_points) batch /= 2;
  std::vector<int> batches = {batch};
  while (batch > (points > beyond_cache ? 4 : 1) && batch * points > too_little_work) {
    batch /= batch >= 4 && batch * points > 2 * beyond_cache ? 4 : 2;
    batches.push_back(batch);
  }
  return batches;
}

// The first run may load kernels.
double trial_seconds(Harness& harness, const Work& work) {
  const double least = std::min(harness.time_once(work), harness.time_once(work));
  return least > 0.01 ? least : std::min(least, harness.time_once(work));
}

}  // namespace

Contender at_best_settings(Operands& operands, const std::string& name, BatchedPipeline& pipeline,
                           Index bands) {
  Harness& harness = operands.harness;
  const Index points = operands.plans.problem.points();
  const auto set_batch = [&](int batch) {
    pipeline.set_batch(batch);
    if (operands.is_density()) return pipeline.tune_density(operands.theirs.data());
    pipeline.tune_potential(operands.as_bands(operands.theirs).data());
  };
  struct Choice {
    int batch;
    bool as_graph;
    double seconds;  // for a band
  };
  const std::vector<int> batches = batches_to_try(bands, points, pipeline.most_points());
  Choice best = {batches[0], false, HUGE_VAL};
  for (const int batch : batches) {
    // A graph saves microseconds, which count only in a small batch.
    const bool small = batch * points <= Index{1} << 25;
    if (!small && batches.size() == 1) break;
    set_batch(batch);
    const Index tried = small ? std::min<Index>(bands, Index{8} * batch) : batch;
    const auto consider = [&](bool as_graph, const Work& work) {
      const double seconds = trial_seconds(harness, work) / static_cast<double>(tried);
      if (seconds < best.seconds) best = {batch, as_graph, seconds};
    };
    const Work calls = operands.call(pipeline, tried);
    consider(false, calls);
    if (small) consider(true, pipeline.graph_of(calls));
  }
  set_batch(best.batch);
  const Work calls = operands.call(pipeline, bands);
  if (!best.as_graph) return {fmt::format("{} by {}", name, best.batch), calls};
  harness.time_once(operands.call(pipeline, best.batch));  // a plan's first use is kept out of the capture
  return {fmt::format("{} by {}, graph", name, best.batch), pipeline.graph_of(calls)};
}

}  // namespace bench::planewave
