#include "planewave/cpu/line.hpp"

#include <map>
#include <numeric>

#include "planewave/butterfly.hpp"
#include "planewave/constants.hpp"

namespace psk::planewave {
namespace {

// Estimated cycles per element of a stage, by radix; the long ones run out of registers.
constexpr double stage_cost[max_cpu_radix + 1] = {0,   0,   2.4, 2.4, 2.4, 2.7, 2.7, 3.8, 2.9,
                                                  3.9, 3.7, 6.0, 3.7, 7.0, 5.6, 4.9, 4.6};
constexpr double twiddle_cost = 0.9;

struct Factoring {
  std::vector<int> radices;
  double cost = 0;
};

// `known` holds the best factoring of each length met so far.
const Factoring& best_factoring(int length, std::map<int, Factoring>& known) {
  if (const auto found = known.find(length); found != known.end()) return found->second;
  Factoring best;
  for (int radix = 2; radix <= length && (radix <= max_cpu_radix || best.radices.empty()); ++radix) {
    if (length % radix != 0) continue;
    Factoring candidate = best_factoring(length / radix, known);
    candidate.radices.insert(candidate.radices.begin(), radix);
    candidate.cost += radix <= max_cpu_radix ? stage_cost[radix] : radix;
    if (Split{radix, length / radix}.twiddled()) candidate.cost += twiddle_cost * (radix - 1) / radix;
    if (best.radices.empty() || candidate.cost < best.cost) best = candidate;
  }
  return known[length] = best;
}

}  // namespace

Line::Line(int length, bool single) {
  std::map<int, Factoring> known;
  for (const int radix : length == 1 ? std::vector{1} : best_factoring(length, known).radices) {
    tables_.push_back({radix, {}, {}});
  }
  std::vector<int> identity(length);
  std::iota(identity.begin(), identity.end(), 0);
  position_.resize(round_up(length, max_lanes));
  std::iota(position_.begin(), position_.end(), 0);
  plan(0, identity, identity);
  for (int i = 0; i < length; ++i) {
    position_[index_[i]] = i;
    back_writes_.push_back((length - index_[i]) % length * steps_per_element);
  }
  for (const int dense : tables_[0].reads)
    back_reads_.push_back(position_[dense / steps_per_element] * steps_per_element);

  for (Tables& tables : tables_) {
    std::vector<Complex<double>> roots;
    for (int k = 0; k < tables.radix && tables.radix > max_cpu_radix; ++k)
      roots.push_back(unit_root(k, tables.radix));
    stages_.push_back({tables.radix, length / tables.radix, tables.reads.data(),
                       keep(tables.twiddles, single), keep(roots, single)});
    tables.twiddles = {};
  }
}

// Plans the transform whose element i is at `at[i]` and whose result k is `outputs[k]` of the
// line.
void Line::plan(std::size_t stage, const std::vector<int>& at, const std::vector<int>& outputs) {
  Tables& tables = tables_[stage];
  const auto length = static_cast<int>(at.size());
  const Split split = {tables.radix, length / tables.radix};
  const auto start = static_cast<int>(tables.reads.size());  // of its results
  for (int k = 0; k < split.rest; ++k) {
    for (int j = 0; j < split.first; ++j) {
      tables.reads.push_back(at[split.input(k, j)] * steps_per_element);
      if (split.twiddled() && j > 0) tables.twiddles.push_back(unit_root(Index{j} * k, length));
    }
  }
  if (split.rest == 1) {
    index_.insert(index_.end(), outputs.begin(), outputs.end());
    return;
  }
  for (int a = 0; a < split.first; ++a) {
    std::vector<int> part_at(split.rest);
    std::vector<int> part_outputs(split.rest);
    for (int k = 0; k < split.rest; ++k) {
      part_at[k] = start + k * split.first + a;
      part_outputs[k] = outputs[split.output(a, k)];
    }
    plan(stage + 1, part_at, part_outputs);
  }
}

const void* Line::keep(const std::vector<Complex<double>>& values, bool single) {
  return values.empty() ? nullptr : constants_.emplace_back(in_precision(values, single)).data();
}

Stages Line::stages() const {
  return {stages_.data(),     static_cast<int>(stages_.size()),
          position_.data(),   index_.data(),
          back_reads_.data(), back_writes_.data()};
}

}  // namespace psk::planewave
