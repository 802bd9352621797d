// What pw.x was asked to do, how it ended, and which files it wrote.
#pragma once

#include <optional>
#include <string>

namespace io::qe {

class Element;

struct History {
  std::string version;      // of QE; empty if the XML has none
  std::string calculation;  // such as "scf"; empty if the XML has no <input>, as from open_grid.x
  bool unfinished_relaxation;
  std::optional<double> unconverged_error;  // pw.x's estimate, if the last scf cycle did not converge

  // Why this run wrote no such files, so that any in its folder are of an earlier one. Empty if it did.
  std::string why_no_bands;
  std::string why_no_density;
  bool files_may_be_stale;  // this version may or may not have written them

  // An nscf or bands run, which keeps the density of the scf run before it.
  bool keeps_density() const { return calculation == "nscf" || calculation == "bands"; }
  // Whether pw.x moved the atoms once more after it had found the bands.
  bool moving() const { return calculation == "md" || calculation == "vc-md" || unfinished_relaxation; }
  bool is_older_than(const char* other_version) const;
};

// Refuses the output of cp.x, and a run that stopped before it had any results.
History read_history(const Element& root);

}  // namespace io::qe
