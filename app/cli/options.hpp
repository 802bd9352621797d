// What the command line asks for.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace app {

// psikern orbitals and psikern info take some of these too.
struct DensityOptions {
  std::string save;
  bool stored = false;
  bool kinetic = false;

  // Lists such as "3-5,8" or "homo-2..lumo", counted from 1.
  std::optional<std::string> bands;
  std::optional<std::string> k_points;
  std::optional<int> spin;       // 0 for up, 1 for down
  std::vector<double> window;    // empty, or its ends in eV
  bool absolute_window = false;  // otherwise they are from the energy zero
  std::optional<bool> occupied;  // true for the occupied states alone, false for the empty ones
  bool occupations = true;
  bool k_weights = true;
  bool symmetrize = true;

  bool augmentation = true;
  std::optional<std::string> pseudo_dir;

  std::optional<std::string> output;
  std::optional<std::string> component;
  std::optional<std::string> part;  // of an orbital
  int refinement = 1;
  std::optional<int> planar_axis;  // from 0
  bool check = false;

  std::string device = "auto";
  std::string precision = "double";
  int threads = 0;               // 0 for the default
  std::int64_t block_bands = 0;  // 0 for the default

  bool single_precision() const { return precision == "single"; }
};

struct PrepareOptions {
  std::array<std::int64_t, 3> box = {};
  std::vector<std::string> kernels = {"density", "potential"};
  std::string precision = "double";
  bool first_axis_fastest = false;
  std::array<std::int32_t, 3> miller_bound = {};
  std::string device = "cuda";
};

// In the order of the constants PSIKERN_KERNEL_*.
const std::vector<std::string>& kernel_names();

struct Request {
  enum class Command { help, density, orbitals, info, prepare };

  Command command = Command::help;
  std::string help;  // or the version
  DensityOptions density;
  PrepareOptions prepare;
  bool names_run = false;  // psikern info has a SAVE_DIR
};

// Throws a Failure if the arguments are wrong.
Request parse_command_line(const char* program_name, int argc, char** argv);

}  // namespace app
