#include "qe/run.hpp"

#include <algorithm>

#include "common/file_error.hpp"
#include "common/text.hpp"
#include "qe/element.hpp"
#include "qe/operations.hpp"
#include "qe/save_folder.hpp"

namespace io::qe {
namespace {

// Limits well above real runs, so that a damaged number cannot ask for absurd memory.
constexpr std::int64_t most_points_per_axis = 8192;
constexpr std::int64_t most_items = 10'000'000;        // atoms, k-points, bands
constexpr std::int64_t most_plane_waves = 60'000'000;  // a band then fits in one Fortran record

// Real grids have 15 to 500 points for each plane wave. One of up to 512^3 is allowed whatever it holds.
constexpr std::int64_t most_points_per_plane_wave = 10'000;
constexpr std::int64_t points_always_allowed = std::int64_t{1} << 27;

void require_files(const Run& run, Wanted wanted) {
  const History& history = run.history;
  if (wanted == Wanted::bands && !history.why_no_bands.empty()) {
    throw FileError(run.xml_file,
                    text("{}. Any in its folder are of an earlier run{}", history.why_no_bands,
                         history.why_no_density.empty() ? "; --stored writes QE's own density" : ""));
  }
  if (wanted == Wanted::stored_density && !history.why_no_density.empty()) {
    throw FileError(run.xml_file, history.why_no_density + ". Any in its folder is of an earlier run");
  }
}

// The children of a name, which must be as many as `count` says.
std::vector<Element> counted(const Element& parent, const char* name, const Value& count) {
  std::vector<Element> found = parent.children(name);
  const std::int64_t stated = count.integer(1, most_items);
  if (stated != static_cast<std::int64_t>(found.size())) {
    count.refuse(text("is {}, but there are {} <{}>", stated, found.size(), name));
  }
  return found;
}

Crystal read_structure(const Element& structure) {
  const Element cell = structure.child("cell");
  Crystal crystal;
  crystal.cell = {cell.value("a1").vector(), cell.value("a2").vector(), cell.value("a3").vector()};
  if (!std::isfinite(crystal.volume()) || crystal.volume() < 1e-6) {
    cell.refuse(text("has a volume of {} bohr^3", crystal.volume()));
  }
  for (const Element& atom :
       counted(structure.child("atomic_positions"), "atom", structure.attribute("nat"))) {
    crystal.atoms.push_back({atom.attribute("name").trimmed(), atom.value().vector()});
  }
  return crystal;
}

Box read_box(const Element& grid) {
  const auto axis = [&](const char* name) { return grid.attribute(name).integer(1, most_points_per_axis); };
  const Box box = {axis("nr1"), axis("nr2"), axis("nr3")};
  if (point_count(box) > most_points) {
    grid.refuse(text("has {} points, and the limit is {}", point_count(box), most_points));
  }
  return box;
}

void read_basis(const Element& basis, Run& run) {
  run.gamma_only = basis.has("gamma_only") && basis.value("gamma_only").flag();
  run.density_cutoff = run.stated_density_cutoff = basis.value("ecutrho").positive();
  run.band_cutoff = basis.value("ecutwfc").positive();
  // The margin is for the rounding of the two decimals.
  run.truncated_density = run.density_cutoff < (4 - 1e-12) * run.band_cutoff;
  run.dense_box = read_box(basis.child("fft_grid"));
  run.smooth_box = basis.has("fft_smooth") ? read_box(basis.child("fft_smooth")) : run.dense_box;
  for (int axis = 0; axis < 3; ++axis) {
    if (run.smooth_box[axis] > run.dense_box[axis]) basis.refuse("has fft_smooth larger than fft_grid");
  }
}

std::int64_t read_band_count(const Element& bands, int spins) {
  if (spins == 1) return bands.value("nbnd").integer(1, most_items);
  const std::int64_t up = bands.value("nbnd_up").integer(1, most_items);
  if (bands.value("nbnd_dw").integer(1, most_items) != up) bands.refuse("has nbnd_dw unequal to nbnd_up");
  return up;
}

std::vector<double> read_fermi_levels(const Element& bands, const Run& run) {
  if (run.spins == 2 && bands.has("two_fermi_energies")) {
    std::vector<double> levels = bands.value("two_fermi_energies").reals(2);
    // An empty channel, as in a hydrogen atom, has no highest occupied level, and QE writes a stray number.
    for (int spin = 0; spin < 2; ++spin) {
      if (!run.has_electrons(spin)) levels[spin] = levels[1 - spin];
    }
    return levels;
  }
  for (const char* name : {"fermi_energy", "highestOccupiedLevel"}) {
    if (bands.has(name)) return std::vector<double>(run.spins, bands.value(name).real());
  }
  return {};
}

void read_bands(const Element& bands, double alat, Run& run) {
  run.bands = read_band_count(bands, run.spins);
  run.electrons = bands.value("nelec").real();
  const std::int64_t most = std::min(most_plane_waves, point_count(run.smooth_box));
  for (const Element& energies : counted(bands, "ks_energies", bands.value("nks"))) {
    const Element point = energies.child("k_point");
    run.k_points.push_back({scaled(point.value().vector(), two_pi / alat), point.attribute("weight").real(),
                            energies.value("npw").integer(1, most),
                            energies.value("occupations").reals(run.spins * run.bands),
                            energies.value("eigenvalues").reals(run.spins * run.bands)});
  }
  if (bands.has("occupations_kind")) run.occupations = bands.value("occupations_kind").trimmed();
  run.fermi_levels = read_fermi_levels(bands, run);
}

// open_grid.x writes weights that are half of what pw.x would write, except for spinors, and no <input>.
void restore_weights(Run& run) {
  double total = 0;
  for (const KPoint& point : run.k_points) total += point.weight;
  if (!run.history.calculation.empty() || std::abs(2 * total - run.band_capacity()) > 1e-6) return;
  for (KPoint& point : run.k_points) point.weight *= 2;
}

// The files vouch for the number of plane waves by their length, but nothing else vouches for the grid.
void check_grid_size(const Element& grid, const Run& run) {
  const std::int64_t plane_waves = run.k_points.front().plane_waves;
  const std::int64_t most = std::max(points_always_allowed, most_points_per_plane_wave * plane_waves);
  if (point_count(run.dense_box) > most) {
    grid.refuse(text("has {} points, and the limit is {} for bands of {} plane waves",
                     point_count(run.dense_box), most, plane_waves));
  }
}

std::string stored_density_caveat(const Run& run) {
  if (run.history.keeps_density()) {
    return text("this is expected after calculation = '{}', which keeps the density of the scf run before it",
                run.history.calculation);
  }
  if (run.history.unfinished_relaxation) {
    return "this is expected of a relaxation that stopped early: pw.x had already moved the atoms and "
           "extrapolated the density for the next step";
  }
  // Fourteen digits, which give 1e-14, still pass the check.
  const double defect = run.gamma_only ? 0 : closure_defect(run.crystal.operations);
  if (defect > 1e-13) {
    return text(
        "the fractional translations form a group only to {:.0e}, which leaves QE's symmetrised "
        "density about as uncertain; give positions such as 1/3 in full",
        defect);
  }
  return "";
}

bool optional_flag(const Element& root, std::initializer_list<const char*> path) {
  const std::optional<Element> element = root.find(path);
  return element && element->value().flag();
}

std::vector<std::string> read_approximations(const Element& root) {
  std::vector<std::string> names;
  for (const char* name : {"real_space_q", "real_space_beta", "tq_smoothing", "tbeta_smoothing"}) {
    if (optional_flag(root, {"output", "algorithmic_info", name}) ||
        optional_flag(root, {"input", "electron_control", name})) {
      names.emplace_back(name);
    }
  }
  return names;
}

Ions read_ions(const Element& root, const Run& run) {
  const Element output = root.child("output");
  Ions ions = {};
  if (output.has("atomic_species")) {
    for (const Element& species : output.child("atomic_species").children("species")) {
      ions.species.push_back({species.attribute("name").trimmed(), species.value("pseudo_file").trimmed()});
    }
  }
  ions.paw = optional_flag(output, {"algorithmic_info", "paw"});
  ions.spin_orbit = optional_flag(output, {"magnetization", "spinorbit"});
  // Some boundary conditions let the number of electrons change.
  const std::optional<Element> charge = root.find({"input", "bands", "tot_charge"});
  if (charge && !root.find({"input", "boundary_conditions"})) {
    ions.valence = run.electrons + charge->value().real();
  }
  ions.approximations = read_approximations(root);
  return ions;
}

// A relaxation that stops early has already extrapolated the density to the new atoms, and dynamics has not.
// A run that stops within an scf cycle has not moved them since.
void go_back_to_last_step(const Element& root, Wanted wanted, Run& run) {
  const History& history = run.history;
  const std::vector<Element> steps = root.children("step");
  const bool stopped_within_cycle = history.unconverged_error && !history.why_no_bands.empty();
  const bool extrapolated = wanted == Wanted::stored_density && history.unfinished_relaxation;
  run.crystal_is_of_last_step = history.moving() && !steps.empty() && !stopped_within_cycle && !extrapolated;
  if (!run.crystal_is_of_last_step) return;
  const Element structure = steps.back().child("atomic_structure");
  Crystal earlier = read_structure(structure);
  if (earlier.atoms.size() != run.crystal.atoms.size()) structure.refuse("has other atoms than <output>");
  run.crystal.cell = earlier.cell;
  run.crystal.atoms = std::move(earlier.atoms);
}

}  // namespace

bool Run::has_electrons(int spin) const {
  return std::any_of(k_points.begin(), k_points.end(), [&](const KPoint& point) {
    const auto first = point.occupations.begin() + spin * bands;
    return std::any_of(first, first + bands, [](double occupation) { return std::abs(occupation) > 1e-9; });
  });
}

std::vector<Vector> Run::wavevectors(const std::vector<Miller>& miller, const Vector& k) const {
  const Matrix reciprocal = crystal.reciprocal_cell();
  const Vector x = fractional_k(k);
  std::vector<Vector> list;
  list.reserve(miller.size());
  for (const Miller& h : miller) {
    list.push_back(combine_rows(reciprocal, {x[0] + h[0], x[1] + h[1], x[2] + h[2]}));
  }
  return list;
}

Run read_run(const std::filesystem::path& path, Wanted wanted) {
  Run run = {};
  run.xml_file = find_xml(path);
  pugi::xml_document document;
  const Element root(run.xml_file, document);
  if (root.has_attribute("Units") && root.attribute("Units").trimmed() != "Hartree atomic units") {
    root.attribute("Units").refuse("is not \"Hartree atomic units\"");
  }
  // <input> repeats many names, with the values from before any relaxation.
  const Element output = root.child("output");
  run.history = read_history(root);
  require_files(run, wanted);

  const Element structure = output.child("atomic_structure");
  run.crystal = read_structure(structure);
  run.crystal.operations = read_operations(output.child("symmetries"), run.crystal);
  run.final_cell = run.crystal.cell;
  go_back_to_last_step(root, wanted, run);
  run.cell_of_k_points = run.history.calculation == "vc-md" ? run.crystal.cell : run.final_cell;

  const Element algorithm = output.child("algorithmic_info");
  run.augmented = algorithm.value("uspp").flag() || algorithm.value("paw").flag();
  const Element magnetization = output.child("magnetization");
  run.spins = magnetization.value("lsda").flag() ? 2 : 1;
  run.spinors = magnetization.value("noncolin").flag();
  if (run.spinors && run.spins == 2) magnetization.refuse("has both lsda and noncolin");
  run.magnetic = run.spins == 2 || (run.spinors && magnetization.has("do_magnetization") &&
                                    magnetization.value("do_magnetization").flag());

  read_basis(output.child("basis_set"), run);
  read_bands(output.child("band_structure"), structure.attribute("alat").positive(), run);
  restore_weights(run);
  check_grid_size(output.child("basis_set").child("fft_grid"), run);

  // While the cell changes, QE keeps the plane waves that it chose for the first one.
  if (run.history.calculation.rfind("vc-", 0) == 0) run.density_cutoff = HUGE_VAL;
  run.ions = read_ions(root, run);
  run.stored_density_caveat = stored_density_caveat(run);
  return run;
}

}  // namespace io::qe
