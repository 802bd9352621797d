// psikern-bench: times psikern beside its baselines and checks every result.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <fstream>

#include "../app/cli/device.hpp"
#include "commit.hpp"
#include "harness.hpp"
#include "libraries.hpp"

namespace {

// ", MODEL", where Linux names the processor.
std::string processor() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (line.rfind("model name", 0) == 0) return "," + line.substr(line.find(':') + 1);
  }
  return "";
}

int run_benchmarks(int argc, char** argv) {
  std::vector<std::string> suites;
  for (const auto& suite : bench::Suite::all()) suites.push_back(suite.first);
  std::string device = "auto";
  std::string json_path;
  std::string commit = bench::built_commit;
  int threads = 0;
  bench::Settings settings;

  CLI::App program("Times psikern beside its baselines and checks every result.", "psikern-bench");
  program.add_option("suites", suites, "Suites to run (default: all)")->check(CLI::IsMember(suites));
  program.add_option("--device", device, "Back end")->check(CLI::IsMember({"auto", "cpu", "cuda"}));
  program.add_option("--threads", threads, "CPU threads (default: OpenMP's)")->check(CLI::PositiveNumber);
  program.add_option("--filter", settings.filter, "Run the cases that match this regular expression");
  program.add_option("--samples", settings.samples, "Timings behind each median")->check(CLI::PositiveNumber);
  program.add_flag("--quick", settings.quick, "Small sizes, to check that everything runs");
  program.add_flag("--alone", settings.alone, "In the suites of plane-wave operators, time only psikern");
  program.add_option("--baselines", settings.baselines,
                     "For the density and the potential, time only the libraries that match this expression");
  program.add_flag("--cpu-time", settings.cpu_time, "Count CPU time, for one thread on a busy machine");
  program.add_option("--commit", commit, "The commit to record, if the library is not this program's own");
  program.add_option("--seed", settings.seed, "Draw other shapes for the group fresh of permute")
      ->check(CLI::Range(0, 30000));
  program.add_option("--json", json_path, "Write the results to this file");
  CLI11_PARSE(program, argc, argv);

  bench::Harness harness(app::open_context(device, threads), settings);
  if (settings.cpu_time && (harness.on_gpu() || harness.threads() != 1))
    throw std::runtime_error("--cpu-time needs --device cpu and --threads 1");
  const std::string hardware = app::describe(harness.context()) + (harness.on_gpu() ? "" : processor());
  fmt::print("psikern {} ({}) on {}\n", psikern::version(), commit, hardware);
  bench::print_heading();
  for (const std::string& suite : suites) {
    harness.begin_suite(suite);
    bench::Suite::all().at(suite)(harness);
  }
  const std::vector<bench::Row>& rows = harness.rows();
  if (rows.empty()) throw std::runtime_error("no case matches the filter");
  bench::print_summary(rows);
  if (!json_path.empty())
    bench::write_json(json_path,
                      {hardware, commit, settings.cpu_time ? "CPU time" : "wall", bench::libraries()}, rows);
  return std::all_of(rows.begin(), rows.end(), [](const bench::Row& row) { return row.correct; }) ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run_benchmarks(argc, argv);
  } catch (const std::exception& error) {
    (void)std::fprintf(stderr, "psikern-bench: %s\n", error.what());
    return 1;
  }
}
