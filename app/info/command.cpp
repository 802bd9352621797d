#include "cli/commands.hpp"
#include "cli/setup.hpp"
#include "density/caveats.hpp"
#include "psikern/context.hpp"
#include "qe/data_files.hpp"

namespace app {
namespace {

// Whether the headers of all the files fit the XML. If not, a warning says why.
bool has_bands(const qe::Run& run, Report& report) {
  if (!run.history.why_no_bands.empty()) return false;
  try {
    for (std::int64_t k = 0; k < run.k_point_count(); ++k) {
      for (int spin = 0; spin < run.spins; ++spin) const qe::WavefunctionFile checked(run, k, spin);
    }
    return true;
  } catch (const FileError& error) {
    warn(report, error.what());
    return false;
  }
}

void describe_run(const DensityOptions& options, Report& report) {
  const qe::Run run = open_run(options, qe::Wanted::xml_alone);
  const qe::Levels levels(run);
  const bool has_density = run.history.why_no_density.empty() && qe::has_stored_density(run);
  report.description({run, levels, has_bands(run, report), has_density});
  // After the long table, where they will be seen.
  warn(report, caveats(run, levels, Product::description));
}

}  // namespace

void run_info(const Request& request, const Team& team, Report& report) {
  if (team.rank() != 0) return;
  if (request.names_run) return describe_run(request.density, report);
  Machine machine = {psikern::context::cpu(team.allows_threads() ? 0 : 1).info(), {}, {}};
  try {
    machine.gpus = psikern::cuda_devices();
  } catch (const psikern::error& error) {
    machine.why_no_gpu = error.what();
  }
  report.machine(machine);
}

}  // namespace app
