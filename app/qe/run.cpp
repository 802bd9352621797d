#include "qe/run.hpp"

#include "file_error.hpp"
#include "qe/element.hpp"
#include "text.hpp"

namespace app::qe {
namespace {

// Limits well above real runs, so that a damaged number cannot ask for absurd memory.
constexpr std::int64_t most_points_per_axis = 8192;
constexpr std::int64_t most_points = std::int64_t{1} << 31;
constexpr std::int64_t most_items = 10'000'000;        // atoms, k-points, bands
constexpr std::int64_t most_plane_waves = 60'000'000;  // a band then fits in one Fortran record

// A hundred times what QE itself allows when it looks for symmetries.
constexpr double symmetry_tolerance = 1e-3;

std::filesystem::path find_xml(const std::filesystem::path& path) {
  if (!std::filesystem::exists(path)) throw FileError(path, "no such file or folder");
  std::filesystem::path file = std::filesystem::is_directory(path) ? path / "data-file-schema.xml" : path;
  if (!std::filesystem::is_regular_file(file)) {
    throw FileError(file, "no such file; give the PREFIX.save folder that pw.x wrote");
  }
  return file;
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

// An operation that is damaged, or written in another convention, would give a wrong density unnoticed.
void check_atoms_map(const Element& symmetry, const Operation& operation, const Crystal& crystal) {
  const auto count = static_cast<std::int64_t>(crystal.atoms.size());
  const std::vector<std::int64_t> images = symmetry.value("equivalent_atoms").integers(count, 1, count);
  for (std::int64_t atom = 0; atom < count; ++atom) {
    const Vector rotated = product(operation.rotation, crystal.fractional(crystal.atoms[atom].position));
    const Vector image = crystal.fractional(crystal.atoms[images[atom] - 1].position);
    for (int axis = 0; axis < 3; ++axis) {
      const double miss = std::remainder(rotated[axis] + operation.translation[axis] - image[axis], 1.0);
      if (!(std::abs(miss) <= symmetry_tolerance)) {
        symmetry.refuse(text("does not take atom {} to atom {}", atom + 1, images[atom]));
      }
    }
  }
}

Operation read_operation(const Element& symmetry) {
  Operation operation = {};
  // Row by row as written, whatever the attribute `order` says.
  const std::vector<std::int64_t> entries = symmetry.value("rotation").integers(9, -1000, 1000);
  for (int i = 0; i < 9; ++i) operation.rotation[i / 3][i % 3] = static_cast<double>(entries[i]);
  // QE subtracts its translation.
  operation.translation = scaled(symmetry.value("fractional_translation").vector(), -1);
  const Element info = symmetry.child("info");
  operation.time_reversal = info.has_attribute("time_reversal") && info.attribute("time_reversal").flag();
  return operation;
}

std::vector<Operation> read_operations(const Element& symmetries, const Crystal& crystal) {
  std::vector<Operation> operations;
  for (const Element& symmetry : symmetries.children("symmetry")) {
    // The others are symmetries of the lattice alone.
    if (symmetry.value("info").trimmed() != "crystal_symmetry") continue;
    operations.push_back(read_operation(symmetry));
    check_atoms_map(symmetry, operations.back(), crystal);
  }
  const Value count = symmetries.value("nsym");
  if (count.integer(1, 96) != static_cast<std::int64_t>(operations.size())) {
    count.refuse(
        text("is {}, but {} operations are marked crystal_symmetry", count.real(), operations.size()));
  }
  return operations;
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
  run.density_cutoff = basis.value("ecutrho").positive();
  run.dense_box = read_box(basis.child("fft_grid"));
  run.smooth_box = basis.has("fft_smooth") ? read_box(basis.child("fft_smooth")) : run.dense_box;
  for (int axis = 0; axis < 3; ++axis) {
    if (run.smooth_box[axis] > run.dense_box[axis]) basis.refuse("has fft_smooth larger than fft_grid");
  }
}

// While the cell changes, QE keeps the plane waves that it chose for the first one.
bool has_variable_cell(const Element& root) {
  return root.has("input") &&
         root.child("input").child("control_variables").value("calculation").trimmed().rfind("vc-", 0) == 0;
}

std::int64_t read_band_count(const Element& bands, int spins) {
  if (spins == 1) return bands.value("nbnd").integer(1, most_items);
  const std::int64_t up = bands.value("nbnd_up").integer(1, most_items);
  if (bands.value("nbnd_dw").integer(1, most_items) != up) bands.refuse("has nbnd_dw unequal to nbnd_up");
  return up;
}

std::vector<double> read_fermi_levels(const Element& bands, int spins) {
  if (spins == 2 && bands.has("two_fermi_energies")) return bands.value("two_fermi_energies").reals(2);
  for (const char* name : {"fermi_energy", "highestOccupiedLevel"}) {
    if (bands.has(name)) return std::vector<double>(spins, bands.value(name).real());
  }
  return {};
}

void read_bands(const Element& bands, double alat, Run& run) {
  run.bands = read_band_count(bands, run.spins);
  run.electrons = bands.value("nelec").real();
  run.fermi_levels = read_fermi_levels(bands, run.spins);
  for (const Element& energies : counted(bands, "ks_energies", bands.value("nks"))) {
    const Element point = energies.child("k_point");
    run.k_points.push_back({scaled(point.value().vector(), two_pi / alat), point.attribute("weight").real(),
                            energies.value("npw").integer(1, most_plane_waves),
                            energies.value("occupations").reals(run.spins * run.bands),
                            energies.value("eigenvalues").reals(run.spins * run.bands)});
  }
}

}  // namespace

Run read_run(const std::filesystem::path& path) {
  Run run = {};
  run.xml_file = find_xml(path);
  pugi::xml_document document;
  const Element root(run.xml_file, document);
  if (root.has_attribute("Units") && root.attribute("Units").trimmed() != "Hartree atomic units") {
    root.attribute("Units").refuse("is not \"Hartree atomic units\"");
  }
  // <input> repeats many names, with the values from before any relaxation.
  const Element output = root.child("output");

  const Element structure = output.child("atomic_structure");
  run.crystal = read_structure(structure);
  run.crystal.operations = read_operations(output.child("symmetries"), run.crystal);

  const Element algorithm = output.child("algorithmic_info");
  run.augmented = algorithm.value("uspp").flag() || algorithm.value("paw").flag();
  const Element magnetization = output.child("magnetization");
  run.spins = magnetization.value("lsda").flag() ? 2 : 1;
  run.spinors = magnetization.value("noncolin").flag();
  if (run.spinors && run.spins == 2) magnetization.refuse("has both lsda and noncolin");
  run.magnetic = run.spins == 2 || (run.spinors && magnetization.has("do_magnetization") &&
                                    magnetization.value("do_magnetization").flag());

  read_basis(output.child("basis_set"), run);
  if (has_variable_cell(root)) run.density_cutoff = HUGE_VAL;
  read_bands(output.child("band_structure"), structure.attribute("alat").positive(), run);
  return run;
}

}  // namespace app::qe
