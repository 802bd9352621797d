#include "density/augmentation.hpp"

#include <algorithm>
#include <numeric>

#include "density/builder.hpp"
#include "density/charge.hpp"

namespace app {
namespace {

// The run's own files normalise its bands to 1e-13, or 1e-7 in single precision. Those of the same element
// for another functional miss by 1e-3 or more.
constexpr double norm_tolerance = 1e-6;
constexpr double norm_limit = 1e-4;

std::string shortfall(double missing, double electrons) {
  return missing > -5e-7
             ? text("{:.6f} of its {:.6g} electrons are missing", std::abs(missing), electrons)
             : text("it has {:.6f} electrons too many, where it should have {:.6g}", -missing, electrons);
}

}  // namespace

Augmentation::Augmentation(const psikern::context& ctx, const qe::Run& run, const DensityOptions& options)
    : ctx_(ctx), run_(run), options_(options) {
  if (!run.augmented || !options.augmentation || options.kinetic) return;
  qe::Pseudopotentials pseudos = qe::read_pseudopotentials(run, options.pseudo_dir);
  files_ = pseudos.files();
  unread_ = pseudos.unread;
  for (qe::Pseudopotential& pseudo : pseudos.of_species) {
    if (pseudo.augmentation.empty()) pseudo.projectors.clear();
    for (const qe::RadialProjector& projector : pseudo.projectors) has_f_channels_ |= projector.l >= 3;
  }
  atoms_.emplace(ctx, run, std::move(pseudos));
  const std::vector<double> overlap = atoms_->overlap_matrices();
  fingerprint_ = text("{} {:.9g}", unread_.size(), std::accumulate(overlap.begin(), overlap.end(), 0.0));
  if (atoms_->projector_count() > 0) projections_.emplace(ctx, run, *atoms_);
}

void Augmentation::add_block(const Block& block, const State* states, const psikern::input& psi) {
  if (!projections_) return;
  for (const double norm : projections_->add(block, states, psi)) {
    const double error = std::isfinite(norm) ? std::abs(norm - 1) : 1;
    if (error > norm_limit && unread_.empty() && !is_inexact()) {
      throw FileError(
          joined(files_, ", "),
          text("{} not the pseudopotential of this run, or a file is damaged: band {} of {} has "
               "<psi|S|psi> = {:.6g} instead of 1",
               files_.size() == 1 ? "is" : "one of these is", states->band + 1, block.file.string(), norm));
    }
    norm_error_ = std::max(norm_error_, error);
    ++states;
  }
}

void Augmentation::finish(Team& team) {
  if (!projections_) return;
  for (const std::string& error : team.gather(text("{:.20f}", norm_error_))) {
    norm_error_ = std::max(norm_error_, std::stod(error));
  }
  // If the bands are normalised without the files that were not read, those have no charge to add.
  if (!unread_.empty() && norm_error_ > norm_tolerance) return;
  matrices_ = projections_->density_matrices();
  team.sum(matrices_.data(), static_cast<std::int64_t>(matrices_.size()));
  if (run_.spins == 2) to_pauli_basis(matrices_);
}

std::function<void(Spectrum&)> Augmentation::charge() {
  if (matrices_.empty()) return {};
  return [this](Spectrum& spectrum) { add_charge(ctx_, run_, *atoms_, matrices_, spectrum); };
}

AugmentationResult Augmentation::result(const std::vector<State>& states, const Density& band_sum) const {
  AugmentationResult result;
  if (!run_.augmented) return result;
  if (options_.kinetic) {
    result.warning =
        "this run is ultrasoft or PAW, so the kinetic-energy density is that of the smooth bands alone, as "
        "in QE";
    return result;
  }
  if (!matrices_.empty()) {
    result.added = true;
    result.files = files_;
    if (!run_.ions.approximations.empty()) {
      result.caveat = text(
          "pw.x approximated the projectors or the augmentation charge in this run ({}), and "
          "psikern does not",
          joined(run_.ions.approximations, ", "));
    } else if (norm_error_ > norm_tolerance) {
      result.caveat = text("the bands are normalised only to {:.0e} with {}: pw.x used another file{}",
                           norm_error_, joined(files_, ", "),
                           run_.history.moving() ? ", or positions that the XML does not hold" : "");
    }
    if (!result.caveat.empty())
      result.warning = result.caveat + ", so the density differs somewhat from its own";
    if (result.caveat.empty() && has_f_channels_) {
      result.caveat = "with f projectors, QE's own charge can be a few 1e-12 from the formulas";
    }
    return result;
  }
  long double electrons = 0;
  for (const State& state : states) electrons += state.weight;
  const std::int64_t points = point_count(band_sum.box);
  const long double held =
      std::accumulate(band_sum.values.begin(), band_sum.values.begin() + run_.spins * points, 0.0L);
  result.missing_electrons = static_cast<double>(electrons - held * run_.crystal.volume() / points);
  result.shortfall = shortfall(result.missing_electrons, static_cast<double>(electrons));
  if (options_.augmentation) {
    result.warning = text(
        "this run is ultrasoft or PAW, but {}. The result is the band sum alone, without the "
        "augmentation charge, and is not renormalised: {}. Give the UPF files with --pseudo-dir",
        unread_.empty() ? "its pseudopotentials hold no charge" : joined(unread_, ", and "),
        result.shortfall);
  }
  return result;
}

}  // namespace app
