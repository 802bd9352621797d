#include "cli/commands.hpp"
#include "psikern/context.hpp"

namespace app {

void run_info(const Team& team, Report& report) {
  if (team.rank() != 0) return;
  Machine machine = {psikern::context::cpu(team.allows_threads() ? 0 : 1).info(), {}, {}};
  try {
    machine.gpus = psikern::cuda_devices();
  } catch (const psikern::error& error) {
    machine.why_no_gpu = error.what();
  }
  report.machine(machine);
}

}  // namespace app
