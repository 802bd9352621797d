#pragma once

#include <filesystem>

namespace io::qe {

// The XML of a save folder, given the folder, that XML, or the PREFIX.xml beside it. Of anything else that is
// QE's, the refusal says what it is and what to give instead.
std::filesystem::path find_xml(const std::filesystem::path& path);

}  // namespace io::qe
