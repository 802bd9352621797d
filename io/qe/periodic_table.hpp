// Which element an atom is. Its label need not say: CA may be a carbon, and D is a hydrogen.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "qe/run.hpp"

namespace io::qe {

// "X" for 0.
std::string element_symbol(int atomic_number);

// Sets the atomic numbers. They come from the header of the UPF file, in `pseudo_folder` or the save folder;
// without it from the file's name; and failing that from the start of the label.
void identify_elements(Run& run, const std::optional<std::filesystem::path>& pseudo_folder);

}  // namespace io::qe
