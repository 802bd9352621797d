#include "qe/history.hpp"

#include <cstring>

#include "common/text.hpp"
#include "qe/element.hpp"

namespace io::qe {
namespace {

// What <input> says of pw.x's &control, or nothing.
std::string control_variable(const Element& root, const char* name) {
  const std::optional<Element> variable = root.find({"input", "control_variables", name});
  return variable ? variable->value().trimmed() : "";
}

std::string creator(const Element& root, const char* attribute) {
  const std::optional<Element> found = root.find({"general_info", "creator"});
  return found && found->has_attribute(attribute) ? found->attribute(attribute).trimmed() : "";
}

bool is_false(const std::optional<Element>& flag) { return flag && !flag->value().flag(); }

std::optional<double> unconverged_error(const Element& root) {
  const std::optional<Element> cycle = root.find({"output", "convergence_info", "scf_conv"});
  if (!cycle || !cycle->has("scf_error") || !cycle->has("n_scf_steps")) return std::nullopt;
  const double steps = cycle->value("n_scf_steps").real();
  const double error = cycle->value("scf_error").real();
  if (is_false(cycle->find({"convergence_achieved"}))) {
    // open_grid.x writes the same flag, after no steps and with no error.
    return steps > 0 || error > 0 ? std::optional(error) : std::nullopt;
  }
  // With scf_must_converge = .false. the flag is true whatever happened.
  const std::optional<Element> most_steps = root.find({"input", "electron_control", "max_nstep"});
  const std::optional<Element> threshold = root.find({"input", "electron_control", "conv_thr"});
  const bool gave_up =
      most_steps && threshold && steps >= most_steps->value().real() && error > threshold->value().real();
  return gave_up ? std::optional(error) : std::nullopt;
}

void find_unwritten_files(const Element& root, History& history) {
  // The flag moved between versions 7.2 and 7.5.
  for (const char* parent : {"band_structure", "convergence_info"}) {
    if (is_false(root.find({"output", parent, "wf_collected"}))) {
      history.why_no_bands =
          "wf_collected is false: the run was saved without wavefunctions (no wfc files), as when pw.x "
          "stops early or does not converge";
    }
  }

  // 'minimal' writes everything up to version 7.2, and only the XML from 7.4. 'nowf' writes the density in
  // 7.4 and 7.5, and not in 7.2. What the other versions do is not known.
  const std::string disk_io = control_variable(root, "disk_io");
  const bool before_7_3 = history.is_older_than("7.3");
  const bool before_7_4 = history.is_older_than("7.4");
  const bool nowf = disk_io == "nowf";
  const bool minimal = disk_io == "minimal" || disk_io == "none";
  const bool xml_alone = nowf ? before_7_3 && !history.is_older_than("7.2") : minimal && !before_7_4;
  if (nowf || xml_alone) {
    history.why_no_bands =
        text("the run was saved without wavefunctions (no wfc files): disk_io was '{}'", disk_io);
  }
  if (xml_alone && !history.keeps_density()) {
    history.why_no_density = text("the run was saved without its density: disk_io was '{}'", disk_io);
  }
  history.files_may_be_stale =
      before_7_4 && (nowf ? !xml_alone && !history.keeps_density() : minimal && !before_7_3);
}

}  // namespace

bool History::is_older_than(const char* other_version) const {
  return !version.empty() && strverscmp(version.c_str(), other_version) < 0;
}

History read_history(const Element& root) {
  if (creator(root, "NAME") == "CP") root.refuse("was written by cp.x, and only the runs of pw.x are read");
  const Element output = root.child("output");
  if (!output.has("band_structure")) output.refuse("has no <band_structure>: pw.x stopped before it had any");

  History history = {};
  history.version = creator(root, "VERSION");
  history.calculation = control_variable(root, "calculation");
  history.unfinished_relaxation =
      is_false(output.find({"convergence_info", "opt_conv", "convergence_achieved"}));
  if (!history.keeps_density()) history.unconverged_error = unconverged_error(root);
  find_unwritten_files(root, history);
  return history;
}

}  // namespace io::qe
