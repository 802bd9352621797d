// From the arguments to the exit status, for psikern and psikern-mpi alike.
#include <algorithm>
#include <csignal>
#include <cstdio>

#include "cli/commands.hpp"
#include "report/message.hpp"

namespace app {
namespace {

void run_request(const Request& request, Team& team, Report& report) {
  if (request.command == Request::Command::density) return run_density(request.density, team, report);
  if (request.command == Request::Command::info) return run_info(request, team, report);
  if (request.command == Request::Command::orbitals) return run_orbitals(request.density, team, report);
  if (request.command == Request::Command::prepare) return run_prepare(request.prepare, team, report);
  if (team.rank() == 0) std::fputs(request.help.c_str(), stdout);
}

Failure current_failure() {
  try {
    throw;
  } catch (const Failure& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return {failure, "out of memory"};
  } catch (const std::exception& error) {
    return {failure, error.what()};
  }
}

}  // namespace

ExitStatus run_program(const char* name, int argc, char** argv, Team& team) {
  // A file that outgrows its limit is then an error like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  const bool json =
      std::any_of(argv, argv + argc, [](std::string_view word) { return word.rfind("--json", 0) == 0; });
  const std::unique_ptr<Report> report = json ? json_report() : text_report();
  try {
    const Request request = parse_command_line(name, argc, argv);
    run_request(request, team, *report);
    team.meet("the end");
    if (team.rank() == 0 && request.command != Request::Command::help) report->end(nullptr);
  } catch (const std::exception&) {
    return team.fail(current_failure(), [&](const Failure& error) {
      print_message(error.what());
      report->end(&error);
      std::fflush(stdout);
    });
  }
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return success;
  print_message("the report cannot be written to standard output");
  return failure;
}

}  // namespace app
