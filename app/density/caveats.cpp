#include "density/caveats.hpp"

#include <algorithm>
#include <set>

namespace app {
namespace {

std::string of_k_points(const qe::Run& run) {
  if (!run.history.keeps_density()) return "";
  return text("this run has calculation = '{}': {}. --stored writes the density of the scf run before it",
              run.history.calculation,
              run.history.calculation == "bands"
                  ? "a band path is no sample of the zone, so a sum over its k-points is not the density"
                  : "a sum over its bands is not the self-consistent density");
}

std::string of_fermi_level(const qe::Run& run, const qe::Levels& levels) {
  if (levels.has_false_occupations()) {
    return "pw.x filled the lowest bands of this run, which has fixed occupations but is no insulator. Those "
           "occupations are not the material's; choose with --occupied and --no-occupations instead";
  }
  if (!levels.zero_was_raised()) return "";
  const int spin = levels.zeros()[0] != run.fermi_levels[0] ? 0 : 1;
  return text(
      "the XML's Fermi level, {:.4f} eV, lies below this run's highest occupied level, {:.4f} eV, which is "
      "taken as the energy zero",
      run.fermi_levels[spin] * ev_per_hartree, levels.zeros()[spin] * ev_per_hartree);
}

std::string of_atoms(const qe::Run& run, Product product) {
  const qe::History& history = run.history;
  if (!history.moving()) return "";
  const char* const cause =
      history.unfinished_relaxation ? "this relaxation stopped early" : "this run is dynamics";
  if (run.crystal_is_of_last_step) {
    return text(
        "{}, and pw.x moved the atoms once more after it had found the bands. The atoms and the cell here "
        "are "
        "those of the XML's last <step>, which go with the bands, and not the final ones{}",
        cause, history.unfinished_relaxation ? "; QE's stored density is extrapolated to those" : "");
  }
  if (!history.why_no_bands.empty() && history.unconverged_error) return "";
  if (product == Product::stored_density && history.unfinished_relaxation) {
    return text("{}: the stored density is extrapolated to the final atoms, and is not self-consistent",
                cause);
  }
  return text("{}, and the XML has no <step>: its atoms and cell are one step ahead of the bands", cause);
}

std::string of_convergence(const qe::History& history) {
  if (!history.unconverged_error) return "";
  return text(
      "the scf cycle did not converge, so nothing here is self-consistent: pw.x estimates an error of {:.1e} "
      "Ry",
      *history.unconverged_error / hartree_per_rydberg);
}

std::string of_version(const qe::History& history) {
  if (!history.files_may_be_stale) return "";
  return text(
      "with this disk_io, QE {} may write only the XML, and then the other files are of an earlier run",
      history.version);
}

std::string of_files(const qe::History& history, Product product) {
  if (product != Product::description || history.why_no_bands.empty()) return "";
  return text("{}. Any {} in its folder are of an earlier run", history.why_no_bands,
              history.why_no_density.empty() ? "wavefunctions" : "wavefunctions and density");
}

std::string of_elements(const Crystal& crystal) {
  std::set<std::string> labels;
  for (const Atom& atom : crystal.atoms) {
    if (atom.atomic_number == 0) labels.insert(atom.species);
  }
  if (labels.empty()) return "";
  return text(
      "neither a pseudopotential nor the label names the element of {}, which gets the atomic number 0",
      joined({labels.begin(), labels.end()}, ", "));
}

}  // namespace

std::vector<std::string> caveats(const qe::Run& run, const qe::Levels& levels, Product product) {
  const bool sums = product == Product::band_sum || product == Product::description;
  std::vector<std::string> all = {of_files(run.history, product),
                                  of_version(run.history),
                                  of_convergence(run.history),
                                  sums ? of_k_points(run) : "",
                                  product == Product::stored_density ? "" : of_fermi_level(run, levels),
                                  of_atoms(run, product),
                                  of_elements(run.crystal)};
  all.erase(std::remove(all.begin(), all.end(), ""), all.end());
  return all;
}

}  // namespace app
