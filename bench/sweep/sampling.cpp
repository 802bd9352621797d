#include <algorithm>

#include "sweep/sweep.hpp"

namespace bench::sweep {
namespace {

using Traits = std::vector<std::vector<int>>;

std::vector<int> radices(const GpuLine& line) { return {line.radix, line.radix + line.stages}; }

Traits traits(const Shape& shape, Part part) {
  const Occupancy occupancy = part == Part::turn ? shape.turn : shape.planes;
  Traits all = {{shape.folds()}, {occupancy.threads}, {occupancy.blocks}};
  if (part == Part::turn) {
    all.insert(all.end(), {radices(shape.line[outward][z_axis]), {shape.turn_columns}});
  } else {
    all.insert(all.end(), {radices(shape.line[inward][y_axis]), radices(shape.line[inward][x_axis])});
    // Thrice, so that each form of the planes is tried.
    all.insert(all.end(), 3, {shape.merged, shape.sheet_rows});
  }
  return all;
}

// Each time the one that is predicted best, after a penalty for every trait that it shares with one chosen.
std::vector<Shape> varied(std::vector<Candidate> candidates, Part part, int count) {
  constexpr double penalty = 1.012;
  std::vector<Shape> chosen;
  while (static_cast<int>(chosen.size()) < count && !candidates.empty()) {
    const auto best =
        std::min_element(candidates.begin(), candidates.end(),
                         [](const Candidate& a, const Candidate& b) { return a.time < b.time; });
    const Traits taken = traits(chosen.emplace_back(best->shape), part);
    candidates.erase(best);
    for (Candidate& other : candidates) {
      const Traits own = traits(other.shape, part);
      for (std::size_t i = 0; i < own.size(); ++i) other.time *= own[i] == taken[i] ? penalty : 1;
    }
  }
  return chosen;
}

}  // namespace

std::vector<Trial> sample(const Box& box, Kernel kernel, const psk::gpu::Limits& limits, int count) {
  const bool pairs = traits_of(kernel).pairs();
  std::vector<Trial> trials;
  std::vector<Candidate> turns;
  std::vector<int> folds;
  for (const Shape& shape :
       varied(candidate_shapes(box, kernel, pairs ? unpruned(box) : Pruning{box.bound, box.bound}, limits),
              Part::planes, count)) {
    trials.push_back({box, shape, Part::planes});
    if (!pairs || std::count(folds.begin(), folds.end(), shape.folds()) > 0) continue;
    folds.push_back(shape.folds());
    const std::vector<Candidate> more = candidate_turns(box, shape, limits);
    // Relative to the best of these folds, since the planes pay for the folds' cost.
    for (const Candidate& turn : more) turns.push_back({turn.shape, turn.time / more.front().time});
  }
  for (const Shape& shape : varied(turns, Part::turn, count)) trials.push_back({box, shape, Part::turn});
  return trials;
}

}  // namespace bench::sweep
