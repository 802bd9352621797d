// Which bands go into a density, and with what weights.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/options.hpp"
#include "density/builder.hpp"
#include "io.hpp"
#include "qe/levels.hpp"

namespace app {

// One stored band, with everything counted from 0. It adds weight |psi|^2 / volume to the density.
struct State {
  std::int32_t k_point;
  std::int32_t spin;
  std::int32_t band;
  double weight;

  bool in_file_of(const State& other) const { return k_point == other.k_point && spin == other.spin; }
};

inline const char* spin_name(int spin) { return spin == 0 ? "up" : "down"; }

struct Selection {
  std::vector<State> states;
  std::vector<std::string> warnings;
};

// The states that the options choose and whose weight is not zero, in the order of the files. Refuses a
// choice that is out of range, meaningless for the run, or empty. The stored density takes none.
Selection select_states(const qe::Run& run, const qe::Levels& levels, const DensityOptions& options);

BuildOptions build_options(const DensityOptions& options);

// The options that choose states, as on a command line.
std::string choice_options(const DensityOptions& options);

// The options that make the result differ from the run's density, as on a command line. Empty if none does.
std::string partial_options(const DensityOptions& options);

// The names of the result's components.
std::vector<std::string> component_names(const qe::Run& run, const DensityOptions& options);

}  // namespace app
