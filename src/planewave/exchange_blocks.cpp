#include "planewave/exchange_blocks.hpp"

namespace psk::planewave {
namespace {

// With all its bands on the grid as targets, the symmetric form needs no others.
Index sources_beside(const BlockProblem& problem, Index targets, Index sources) {
  return problem.triangular && targets == problem.targets ? 0 : sources;
}

Index least_room(const BlockProblem& problem) {
  return larger(problem.transforms.least + problem.transforms.per_unit,
                problem.pairs.least + problem.pairs.per_unit);
}

// Relative to a pair's transforms: reading a source for few targets, adding to a target for few sources,
// taking the sources to the grid again for each block of targets, and jobs too small to fill the machine.
double cost(const BlockProblem& problem, const Blocks& blocks, Index batch) {
  const auto over = [](double work, Index count) { return work / static_cast<double>(count); };
  const bool sources_stay = !problem.triangular && blocks.sources == problem.sources;
  const double twice = problem.mutual ? 2 : 1;  // the sources' sums go the same ways back
  return over(0.15 * twice, batch) + over(0.4, blocks.job_sources) +
         over(0.35 * twice, problem.bands_per_unit * (sources_stay ? problem.targets : blocks.targets)) +
         over(0.02, blocks.sources) + over(0.02, blocks.targets);
}

// The next smaller candidate, or 0 after 1.
Index fewer(Index count) { return count == 1 ? 0 : count * 2 / 3; }

}  // namespace

Index least_bytes(const BlockProblem& problem) {
  return least_room(problem) + problem.target_bytes + sources_beside(problem, 1, 1) * problem.source_bytes;
}

Blocks choose_blocks(const BlockProblem& problem, Index budget) {
  Blocks best = {1, 1, 1, least_room(problem)};
  double lowest = 1e9;
  const auto consider = [&](Index sources, Index job_sources, Index batch) {
    const Index room =
        larger(least_room(problem), problem.pairs.best + (job_sources - 1) * problem.best_per_source +
                                        batch * job_sources * problem.pairs.per_unit);
    const Index left = budget - room;
    const bool whole = problem.triangular && problem.targets * problem.target_bytes <= left;
    const Index fitting =
        whole ? problem.targets : (left - sources * problem.source_bytes) / problem.target_bytes;
    if (fitting < ceil_div(batch, problem.bands_per_unit)) return;
    const Blocks blocks = {even_batch(problem.targets, fitting), sources, job_sources, room};
    const double estimate = cost(problem, blocks, batch);
    if (estimate < lowest) {
      lowest = estimate;
      best = blocks;
    }
  };
  for (Index most = smaller(problem.best_sources, problem.sources); most > 0; most = fewer(most)) {
    const Index job_sources = even_batch(problem.sources, most);
    for (Index jobs = ceil_div(problem.sources, job_sources); jobs > 0; jobs = fewer(jobs)) {
      for (Index batch = smaller(problem.best_targets, problem.targets * problem.bands_per_unit); batch > 0;
           batch = fewer(batch))
        consider(smaller(jobs * job_sources, problem.sources), job_sources, batch);
    }
  }
  best.sources = sources_beside(problem, best.targets, best.sources);
  // The transforms may use what is left.
  const Index left = budget - best.targets * problem.target_bytes - best.sources * problem.source_bytes;
  best.room =
      larger(best.room, smaller(left, problem.transforms.for_units(larger(best.targets, best.sources))));
  return best;
}

}  // namespace psk::planewave
