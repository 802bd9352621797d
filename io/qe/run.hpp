// What data-file-schema.xml says about a Quantum ESPRESSO calculation, in Hartree atomic units.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/crystal.hpp"
#include "qe/history.hpp"

namespace io::qe {

// Of a grid.
constexpr std::int64_t most_points = (std::int64_t{1} << 31) - 1;

struct KPoint {
  Vector k;       // Cartesian, in 1/bohr
  double weight;  // holds the factor 2 of an unpolarised run
  std::int64_t plane_waves;
  std::vector<double> occupations;  // (spin, band); smearing can take them outside [0, 1]
  std::vector<double> energies;     // (spin, band)
};

struct Species {
  std::string name;
  std::string pseudo_file;
  int atomic_number = 0;  // see identify_elements()
};

// What it takes to place the pseudopotentials, and to use them as pw.x did.
struct Ions {
  std::vector<Species> species;  // empty if the XML lists none
  bool paw;
  bool spin_orbit;
  std::optional<double> valence;  // of all atoms together, where the XML implies it

  // The XML's flags that are set, of those with which pw.x approximates projectors or augmentation.
  std::vector<std::string> approximations;
};

struct Run {
  std::filesystem::path xml_file;
  History history;

  // The cell and the atoms of the bands, or of the stored density if that is wanted. Where pw.x was moving
  // them, they come from the last <step>, and the XML's <output> is one step further.
  Crystal crystal;
  bool crystal_is_of_last_step;
  Matrix final_cell;        // of <output>, which the files' headers repeat
  Matrix cell_of_k_points;  // one of the two cells: that for which the k-points are given

  Ions ions;
  Box dense_box;                 // for the density
  Box smooth_box;                // for the wavefunctions; no larger
  double band_cutoff;            // on |k + G|^2 / 2
  double density_cutoff;         // on |G|^2 / 2; infinite if the plane waves need not fill a sphere
  double stated_density_cutoff;  // ecutrho, even then
  bool truncated_density;        // ecutrho < 4 ecutwfc, so the cutoff drops part of |psi|^2
  bool gamma_only;
  bool spinors;
  bool magnetic;       // collinear spin, or spinors with a magnetisation
  bool augmented;      // ultrasoft or PAW: the band sum is not the whole density
  int spins;           // 2 with collinear spin, otherwise 1
  std::int64_t bands;  // for each spin
  double electrons;
  std::string occupations;  // "fixed", "smearing", "tetrahedra" and so on; empty if the XML does not say
  std::vector<KPoint> k_points;

  // One for each spin, or none if the XML has none. The two differ only when the total magnetisation was
  // fixed. With fixed occupations they are the highest occupied level.
  std::vector<double> fermi_levels;

  // Why QE's stored density need not be the band sum of the stored wavefunctions, augmentation apart: a
  // clause for the message of a comparison that failed. Empty if no reason is known.
  std::string stored_density_caveat;

  // Of the density: (n), (n, mz) or (n, mx, my, mz).
  int components() const { return magnetic ? 2 * spinor_components() : 1; }
  int spinor_components() const { return spinors ? 2 : 1; }
  std::filesystem::path folder() const { return xml_file.parent_path(); }
  std::int64_t k_point_count() const { return static_cast<std::int64_t>(k_points.size()); }
  // The electrons in a full band.
  int band_capacity() const { return spins == 1 && !spinors ? 2 : 1; }
  double energy(std::int64_t k_point, int spin, std::int64_t band) const {
    return k_points[k_point].energies[spin * bands + band];
  }
  bool has_electrons(int spin) const;

  // pw.x keeps these coordinates when the cell changes.
  Vector fractional_k(const Vector& k) const { return scaled(product(cell_of_k_points, k), 1 / two_pi); }
  // k + G, Cartesian.
  std::vector<Vector> wavevectors(const std::vector<Miller>& miller, const Vector& k) const;
};

// The files that the caller goes on to read. A run that did not write them is refused, since any that are in
// its folder were left by an earlier one.
enum class Wanted { bands, stored_density, xml_alone };

// `path` is a save folder, the XML file in it, or the PREFIX.xml beside it.
Run read_run(const std::filesystem::path& path, Wanted wanted = Wanted::bands);

}  // namespace io::qe
