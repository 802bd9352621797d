// The first steps of the commands that read a run.
#pragma once

#include <string>
#include <vector>

#include "cli/options.hpp"
#include "io.hpp"
#include "qe/run.hpp"
#include "report/report.hpp"
#include "team/team.hpp"

namespace app {

// With its elements identified.
qe::Run open_run(const DensityOptions& options, qe::Wanted wanted);

// On standard error and in the report. For rank 0.
void warn(Report& report, const std::string& message);
void warn(Report& report, const std::vector<std::string>& messages);

// 0 for the library's default.
int thread_count(const DensityOptions& options, const Team& team);

// The run's dense box, refined as asked.
Box output_box(const qe::Run& run, const DensityOptions& options);

// The name of the save folder, for the title of a file.
std::string folder_name(const qe::Run& run);

}  // namespace app
