// The pseudopotentials of a run.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "qe/pseudopotential.hpp"
#include "qe/run.hpp"

namespace io::qe {

struct Pseudopotentials {
  // One for each of the run's species. One that was not read has no file and no projectors.
  std::vector<Pseudopotential> of_species;

  // For each atom, the index of its species. Empty if the XML lists no species.
  std::vector<std::int32_t> species_of_atoms;

  // For each file that is absent or not UPF, a clause that says so.
  std::vector<std::string> unread;

  // The paths of those that were read, each once.
  std::vector<std::string> files() const;
};

// Looks in `folder`, if there is one, and then in the save folder.
std::optional<std::filesystem::path> find_pseudo_file(const Run& run, const Species& species,
                                                      const std::optional<std::filesystem::path>& folder);

// Looks in the same places. Refuses a file that is damaged, or that the XML shows not to be the run's.
Pseudopotentials read_pseudopotentials(const Run& run, const std::optional<std::filesystem::path>& folder);

}  // namespace io::qe
