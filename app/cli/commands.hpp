#pragma once

#include <string>

#include "cli/options.hpp"
#include "report/report.hpp"
#include "team/team.hpp"

namespace app {

// Does what the arguments ask, and reports any failure. Only rank 0 prints and writes.
ExitStatus run_program(const char* name, int argc, char** argv, Team& team);

// Describes the run, or the machine if the request names none.
void run_info(const Request& request, const Team& team, Report& report);
void run_prepare(const PrepareOptions& options, const Team& team, Report& report);
void run_orbitals(DensityOptions options, const Team& team, Report& report);
void run_density(const DensityOptions& options, Team& team, Report& report);

}  // namespace app
