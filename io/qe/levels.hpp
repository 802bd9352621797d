// Which states of a run are occupied, and where its energies have their zero.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "common/units.hpp"
#include "qe/run.hpp"

namespace io::qe {

// In hartree. Rounding must not put some members of a degenerate level on one side of a limit, and the rest
// on the other.
constexpr double level_slack = 1e-6 / ev_per_hartree;

struct BandEdges {
  std::optional<double> highest_occupied;
  std::optional<double> lowest_empty;
};

// `run` must outlive it.
class Levels {
 public:
  explicit Levels(const Run& run);

  // One for each spin, or none. It is the XML's Fermi level, or an insulator's highest occupied level if that
  // is higher: a bands run copies the Fermi level of the scf run, whose k-points may have missed that top.
  const std::vector<double>& zeros() const { return zeros_; }
  bool zero_was_raised() const { return zeros_ != run_.fermi_levels; }
  bool zero_is_highest_occupied() const;

  // By the occupation if those are fixed, and otherwise by the side of the Fermi level.
  bool is_occupied(std::int64_t k_point, int spin, std::int64_t band) const;

  // The number of the highest occupied band, counted from 1; 0 if none is.
  std::int64_t homo(std::int64_t k_point, int spin) const;

  // Over all k-points, and over both spins unless one is given.
  BandEdges edges(std::optional<int> spin = std::nullopt) const;

  // Whether a band is occupied at some k-points and empty at others, or an empty state lies below an occupied
  // one of its spin.
  bool is_metallic() const;

  // Between the stored k-points, and 0 in a metal. None if the run has no occupied or no empty bands.
  std::optional<double> gap() const;

  // pw.x fills the lowest bands of an nscf or bands run that names no smearing, even in a metal.
  bool has_false_occupations() const { return false_occupations_; }

 private:
  bool fixed_occupations_fit() const;
  BandEdges edges_at_zero_of(int spin) const;

  const Run& run_;
  std::vector<double> zeros_;
  bool by_occupation_;
  bool false_occupations_ = false;
  bool is_empty_channel_[2] = {};
};

}  // namespace io::qe
