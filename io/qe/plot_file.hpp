// The text file in which pp.x keeps a field between its two steps, named by `filplot`.
#pragma once

#include <filesystem>
#include <vector>

#include "qe/run.hpp"

namespace io::qe {

// The total local potential (plot_num = 1) on the run's dense box, in hartree, with the first axis fastest.
std::vector<double> read_local_potential(const Run& run, const std::filesystem::path& path);

}  // namespace io::qe
