// What a UPF file, of version 1 or 2, says of projectors and augmentation, in Hartree atomic units.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace io::qe {

struct RadialProjector {
  int l;
  double j;                    // l - 1/2 or l + 1/2 with spin-orbit data, otherwise 0
  std::vector<double> r_beta;  // r beta(r)
};

// The part with angular momentum l of the augmentation function of two radial projectors, first <= second.
struct RadialAugmentation {
  int first;
  int second;
  int l;
  std::vector<double> r2_q;  // r^2 Q(r)
};

struct Pseudopotential {
  enum class Kind { norm_conserving, ultrasoft, paw };

  std::filesystem::path file;
  std::string element;
  Kind kind;
  double valence;

  // The mesh and dr/di, as far as the integrals go. Every radial function has this length.
  std::vector<double> r;
  std::vector<double> dr;

  std::vector<RadialProjector> projectors;
  std::vector<double> d;                         // (projector, projector)
  std::vector<RadialAugmentation> augmentation;  // those that vanish are left out

  bool has_spin_orbit() const { return !projectors.empty() && projectors[0].j != 0; }
};

// Gives nothing for a file in another of the formats that pw.x takes: one that has neither UPF's tags nor its
// extension. A damaged file is an error.
std::optional<Pseudopotential> read_pseudopotential(const std::filesystem::path& file);

}  // namespace io::qe
