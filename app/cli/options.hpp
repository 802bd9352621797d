// What the command line asks for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace app {

struct DensityOptions {
  std::string save;

  // Lists such as "3-5,8", counted from 1.
  std::optional<std::string> bands;
  std::optional<std::string> k_points;
  std::optional<int> spin;            // 0 for up, 1 for down
  std::vector<double> energy_window;  // empty, or its ends in eV from the Fermi level
  bool occupations = true;
  bool k_weights = true;
  bool symmetrize = true;

  bool augmentation = true;
  std::optional<std::string> pseudo_dir;

  std::optional<std::string> output;
  std::optional<std::string> component;
  bool check = false;

  std::string device = "auto";
  std::string precision = "double";
  int threads = 0;               // 0 for the default
  std::int64_t block_bands = 0;  // 0 for the default

  bool single_precision() const { return precision == "single"; }
};

struct Request {
  enum class Command { help, density, info };

  Command command = Command::help;
  std::string help;  // or the version
  DensityOptions density;
};

// Throws a Failure if the arguments are wrong.
Request parse_command_line(const char* program_name, int argc, char** argv);

}  // namespace app
