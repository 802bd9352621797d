#include <algorithm>
#include <chrono>

#include "cli/commands.hpp"
#include "cli/device.hpp"
#include "psikern/planewave.hpp"

namespace app {

void run_prepare(const PrepareOptions& options, const Team& team, Report& report) {
  if (team.rank() != 0) return;
  const auto start = std::chrono::steady_clock::now();
  const psikern::context context = open_context(options.device, 1);
  const psikern::grid grid(
      context, options.box,
      {options.precision == "single" ? psikern::precision::float32 : psikern::precision::float64,
       options.first_axis_fastest, options.miller_bound, false, options.precision == "mixed"});
  const auto kernel_of = [](const std::string& name) {
    const std::vector<std::string>& names = kernel_names();
    return static_cast<psikern::kernel>(std::find(names.begin(), names.end(), name) - names.begin());
  };
  for (const std::string& name : options.kernels) grid.prepare_in_background(kernel_of(name));
  Preparation done = {describe(context), {}};
  for (const std::string& name : options.kernels)
    done.paths.emplace_back(name,
                            grid.prepare(kernel_of(name)) == psikern::path::general ? "general" : "pruned");
  done.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  report.preparation(done);
}

}  // namespace app
