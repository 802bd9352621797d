// Whether a density gets the augmentation charge, and the sums that it takes.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "density/projections.hpp"
#include "density/spectrum.hpp"
#include "report/report.hpp"
#include "team/team.hpp"

namespace app {

// Every rank makes one, shows it each of its blocks, and calls finish(). For a norm-conserving run, for the
// kinetic-energy density and with --no-augmentation, it reads no file and adds nothing.
class Augmentation {
 public:
  // Reads the pseudopotentials. The arguments must outlive it.
  Augmentation(const psikern::context& ctx, const qe::Run& run, const DensityOptions& options);
  Augmentation(const Augmentation&) = delete;
  Augmentation& operator=(const Augmentation&) = delete;

  // Tells apart ranks that found different files.
  const std::string& fingerprint() const { return fingerprint_; }

  // As Projections::add. Refuses bands that the pseudopotentials do not normalise.
  void add_block(const Block& block, const State* states, const psikern::input& psi);

  // Adds up the ranks' sums. What follows is for rank 0.
  void finish(Team& team);

  // What adds the charge to a spectrum, as add_charge() does. Empty if there is none.
  std::function<void(Spectrum&)> charge();

  // `band_sum` is that of the states, before any augmentation.
  AugmentationResult result(const std::vector<State>& states, const Density& band_sum) const;

 private:
  // Whether pw.x's S can differ from that of the right files.
  bool is_inexact() const { return run_.history.moving() || !run_.ions.approximations.empty(); }

  const psikern::context& ctx_;
  const qe::Run& run_;
  const DensityOptions& options_;
  std::vector<std::string> files_;
  std::vector<std::string> unread_;
  std::string fingerprint_;
  bool has_f_channels_ = false;
  std::optional<PseudoAtoms> atoms_;
  std::optional<Projections> projections_;
  double norm_error_ = 0;  // the largest |<psi|S|psi> - 1|
  std::vector<double> matrices_;
};

}  // namespace app
