#include "qe/levels.hpp"

#include <algorithm>
#include <numeric>

namespace io::qe {

Levels::Levels(const Run& run)
    : run_(run),
      zeros_(run.fermi_levels),
      by_occupation_(run.occupations == "fixed" || run.occupations == "from_input" || zeros_.empty()) {
  for (int spin = 0; spin < 2 && run.spins == 2; ++spin) {
    is_empty_channel_[spin] = !run.has_electrons(spin) && run.has_electrons(1 - spin);
  }
  if (run.occupations != "fixed" || zeros_.empty()) return;
  false_occupations_ = run.history.keeps_density() && !fixed_occupations_fit();
  by_occupation_ = !false_occupations_;
  for (int spin = 0; spin < run.spins && by_occupation_; ++spin) {
    const std::optional<double> top = edges_at_zero_of(spin).highest_occupied;
    if (top && *top > zeros_[spin] + level_slack) zeros_[spin] = *top;
  }
}

bool Levels::fixed_occupations_fit() const {
  const std::vector<double>& first = run_.k_points.front().occupations;
  const double electrons = std::accumulate(first.begin(), first.end(), 0.0) * run_.band_capacity();
  if (std::abs(electrons - run_.electrons) > 1e-6 || is_metallic()) return false;
  for (int spin = 0; spin < run_.spins; ++spin) {
    const std::optional<double> bottom = edges(spin).lowest_empty;
    if (!is_empty_channel_[spin] && bottom && *bottom < zeros_[spin] - level_slack) return false;
  }
  return true;
}

// The spins share a zero unless each has its own Fermi level.
BandEdges Levels::edges_at_zero_of(int spin) const {
  return run_.fermi_levels.front() == run_.fermi_levels.back() ? edges() : edges(spin);
}

bool Levels::zero_is_highest_occupied() const {
  for (int spin = 0; spin < static_cast<int>(zeros_.size()); ++spin) {
    const std::optional<double> top = edges_at_zero_of(spin).highest_occupied;
    if (top && std::abs(*top - zeros_[spin]) > level_slack) return false;
  }
  return by_occupation_;
}

bool Levels::is_occupied(std::int64_t k_point, int spin, std::int64_t band) const {
  const KPoint& point = run_.k_points[k_point];
  const std::int64_t at = spin * run_.bands + band;
  // Without a Fermi level the occupations may be smeared.
  if (by_occupation_) return point.occupations[at] > (zeros_.empty() ? 0.5 : 0);
  return !is_empty_channel_[spin] && point.energies[at] <= zeros_[spin] + level_slack;
}

std::int64_t Levels::homo(std::int64_t k_point, int spin) const {
  std::int64_t number = run_.bands;
  while (number > 0 && !is_occupied(k_point, spin, number - 1)) --number;
  return number;
}

BandEdges Levels::edges(std::optional<int> spin) const {
  BandEdges found;
  for (std::int64_t k = 0; k < run_.k_point_count(); ++k) {
    for (int channel = spin.value_or(0); channel <= spin.value_or(run_.spins - 1); ++channel) {
      for (std::int64_t band = 0; band < run_.bands; ++band) {
        const double energy = run_.energy(k, channel, band);
        if (is_occupied(k, channel, band)) {
          found.highest_occupied = std::max(found.highest_occupied.value_or(energy), energy);
        } else {
          found.lowest_empty = std::min(found.lowest_empty.value_or(energy), energy);
        }
      }
    }
  }
  return found;
}

bool Levels::is_metallic() const {
  for (int spin = 0; spin < run_.spins; ++spin) {
    const auto [top, bottom] = edges(spin);
    if (top && bottom && *bottom < *top - level_slack) return true;
    for (std::int64_t k = 1; k < run_.k_point_count(); ++k) {
      if (homo(k, spin) != homo(0, spin)) return true;
    }
  }
  return false;
}

std::optional<double> Levels::gap() const {
  const auto [top, bottom] = edges();
  if (!top || !bottom) return std::nullopt;
  return is_metallic() ? 0 : std::max(0.0, *bottom - *top);
}

}  // namespace io::qe
