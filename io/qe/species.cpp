#include "qe/species.hpp"

#include <algorithm>

#include "common/file_error.hpp"
#include "common/text.hpp"
#include "qe/input_file.hpp"

namespace io::qe {
namespace {

using Kind = Pseudopotential::Kind;

std::vector<std::int32_t> species_of_atoms(const Run& run) {
  const std::vector<Species>& species = run.ions.species;
  std::vector<std::int32_t> indices;
  for (const Atom& atom : run.crystal.atoms) {
    const auto found = std::find_if(species.begin(), species.end(),
                                    [&](const Species& one) { return one.name == atom.species; });
    if (found == species.end()) {
      throw FileError(run.xml_file, text("has an atom {:?}, but no such species", atom.species));
    }
    indices.push_back(static_cast<std::int32_t>(found - species.begin()));
  }
  return indices;
}

void check_kind(const Run& run, const Pseudopotential& pseudo) {
  const auto refuse = [&](const char* cause) {
    throw FileError(pseudo.file, text("is not the pseudopotential of this run: {}", cause));
  };
  if (pseudo.kind == Kind::norm_conserving) return;
  if (!run.augmented) refuse("it has augmentation charges, and the run has none");
  if (pseudo.kind == Kind::paw && !run.ions.paw) refuse("it is PAW, and the run is not");
  if (pseudo.has_spin_orbit() && !(run.spinors && run.ions.spin_orbit)) {
    refuse("it has spin-orbit coupling, and the run has none");
  }
}

// What only all the files together can show.
void check_together(const Run& run, const Pseudopotentials& found) {
  const auto refuse = [&](const std::string& cause) {
    const std::vector<std::string> files = found.files();
    throw FileError(joined(files, ", "), text("{} the pseudopotential of this run: {}",
                                              files.size() == 1 ? "is not" : "one of these is not", cause));
  };
  const auto has = [&](Kind kind) {
    return std::any_of(found.of_species.begin(), found.of_species.end(),
                       [&](const Pseudopotential& pseudo) { return pseudo.kind == kind; });
  };
  if (run.ions.paw && !has(Kind::paw)) refuse("the run is PAW, and no file is");
  if (run.augmented && !has(Kind::paw) && !has(Kind::ultrasoft))
    refuse("the run is ultrasoft, and no file is");

  double valence = 0;
  for (const std::int32_t species : found.species_of_atoms) valence += found.of_species[species].valence;
  if (run.ions.valence && std::abs(valence - *run.ions.valence) > 1e-6 * valence) {
    refuse(text("the atoms would have {:g} valence electrons, and the run's have {:g}", valence,
                *run.ions.valence));
  }
}

}  // namespace

// The XML's name may have folders in it.
std::optional<std::filesystem::path> find_pseudo_file(const Run& run, const Species& species,
                                                      const std::optional<std::filesystem::path>& folder) {
  const std::filesystem::path name = species.pseudo_file;
  for (const std::filesystem::path& place : {folder.value_or(run.folder()), run.folder()}) {
    for (const std::filesystem::path& file : {place / name.filename(), place / name.relative_path()}) {
      if (name.has_filename() && is_present(file)) return file;
    }
  }
  return std::nullopt;
}

std::vector<std::string> Pseudopotentials::files() const {
  std::vector<std::string> paths;
  for (const Pseudopotential& pseudo : of_species) {
    const std::string path = pseudo.file.string();
    if (!path.empty() && std::find(paths.begin(), paths.end(), path) == paths.end()) paths.push_back(path);
  }
  return paths;
}

Pseudopotentials read_pseudopotentials(const Run& run, const std::optional<std::filesystem::path>& folder) {
  std::error_code ignored;
  if (folder && !std::filesystem::is_directory(*folder, ignored)) throw FileError(*folder, "no such folder");
  if (run.ions.species.empty()) return {{}, {}, {"the XML names no pseudopotentials"}};

  Pseudopotentials found = {{}, species_of_atoms(run), {}};
  for (const Species& species : run.ions.species) {
    const std::optional<std::filesystem::path> file = find_pseudo_file(run, species, folder);
    std::optional<Pseudopotential> pseudo = file ? read_pseudopotential(*file) : std::nullopt;
    if (pseudo) {
      check_kind(run, *pseudo);
    } else {
      const std::string cause = file ? text("{} is not in UPF format, version 1 or 2", file->string())
                                     : text("{} is not in the save folder{}", species.pseudo_file,
                                            folder ? " or in " + folder->string() : "");
      if (std::count(found.unread.begin(), found.unread.end(), cause) == 0) found.unread.push_back(cause);
    }
    found.of_species.push_back(std::move(pseudo).value_or(Pseudopotential{}));
  }
  if (found.unread.empty()) check_together(run, found);
  return found;
}

}  // namespace io::qe
