// What the command tells its user.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/failure.hpp"
#include "cli/options.hpp"
#include "density/planar_average.hpp"
#include "density/selection.hpp"
#include "io.hpp"
#include "psikern/c/core.h"
#include "qe/levels.hpp"

namespace app {

enum class Quantity { density, kinetic_energy_density, orbitals };

// What is about to be computed.
struct Task {
  const qe::Run& run;
  const qe::Levels& levels;
  const DensityOptions& options;
  Quantity quantity;
  Box box;
  std::vector<std::string> components;
  std::string partial_options;  // empty for the run's whole density
  std::int64_t states;
  bool symmetrized;
  psikern_context_info context = {};        // of rank 0
  std::vector<std::string> back_ends = {};  // of each rank
};

struct Comparison {
  double error;
  double tolerance;
  bool passed;
};

// What became of the augmentation charge. All is empty for a norm-conserving run.
struct AugmentationResult {
  bool added = false;
  std::vector<std::string> files;  // the pseudopotentials that gave it
  double missing_electrons = 0;    // from the band sum, if it was not added
  std::string shortfall;           // the same in words
  std::string caveat;              // why the charge is not quite that of pw.x
  std::string warning;
};

struct Result {
  std::vector<double> integrals;  // of each component over the cell
  AugmentationResult augmentation;
  std::optional<Comparison> comparison;
  std::optional<PlanarAverage> planar_average;
  bool table_is_written = false;  // the planar average went to the output file
  double seconds = 0;
};

struct OrbitalFile {
  State state;
  std::string path;
  double norm;
  double share;  // of the norm, in the parts that were written
};

struct Description {
  const qe::Run& run;
  const qe::Levels& levels;
  // Whether the folder holds these files, and they are of this run.
  bool has_wavefunctions;
  bool has_stored_density;
};

struct Machine {
  psikern_context_info cpu;
  std::vector<psikern_cuda_device_info> gpus;
  std::string why_no_gpu;
};

struct Preparation {
  std::string back_end;
  std::vector<std::pair<std::string, std::string>> paths;  // of each kernel
  double seconds = 0;
};

// Standard output. Warnings and errors go to standard error as well, whatever the form of the report.
class Report {
 public:
  virtual ~Report() = default;

  virtual void machine(const Machine& machine) = 0;
  virtual void preparation(const Preparation& done) = 0;
  virtual void description(const Description& description) = 0;
  virtual void task(const Task& task) = 0;
  virtual void result(const Task& task, const Result& result) = 0;
  virtual void orbitals(const Task& task, const std::vector<OrbitalFile>& files, double seconds) = 0;
  virtual void warning(const std::string& /*message*/) {}

  // The last call. `error` is null on success.
  virtual void end(const Failure* /*error*/) {}
};

// Lines for a person, each printed as soon as it is known.
std::unique_ptr<Report> text_report();

// One object, printed at the end.
std::unique_ptr<Report> json_report();

}  // namespace app
