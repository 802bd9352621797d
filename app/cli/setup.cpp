#include "cli/setup.hpp"

#include <algorithm>
#include <cstdlib>

#include "psikern/context.hpp"
#include "qe/periodic_table.hpp"
#include "report/message.hpp"

namespace app {

qe::Run open_run(const DensityOptions& options, qe::Wanted wanted) {
  qe::Run run = qe::read_run(options.save, wanted);
  qe::identify_elements(run, options.pseudo_dir);
  return run;
}

void warn(Report& report, const std::string& message) {
  print_message("warning: " + message);
  report.warning(message);
}

void warn(Report& report, const std::vector<std::string>& messages) {
  for (const std::string& message : messages) warn(report, message);
}

int thread_count(const DensityOptions& options, const Team& team) {
  if (!team.allows_threads()) return 1;
  if (options.threads > 0 || std::getenv("OMP_NUM_THREADS") != nullptr) return options.threads;
  return std::max(1, psikern::context::cpu().info().threads / team.core_sharers());
}

Box output_box(const qe::Run& run, const DensityOptions& options) {
  Box box = run.dense_box;
  for (std::int64_t& points : box) points *= options.refinement;
  if (point_count(box) > qe::most_points) {
    throw Failure(bad_usage, text("--refine {}: the grid would have {} points, and the limit is {}",
                                  options.refinement, point_count(box), qe::most_points));
  }
  return box;
}

std::string folder_name(const qe::Run& run) {
  return std::filesystem::absolute(run.xml_file).lexically_normal().parent_path().filename();
}

}  // namespace app
