// The command line. CLI11 compiles slowly, so nothing else lives here.
#include <CLI/CLI.hpp>
#include <iostream>

#include "commands.hpp"
#include "psikern/c/core.h"

namespace {

int dispatch(int argc, char** argv) {
  CLI::App program("Electron densities from plane-wave wavefunctions, on a CPU or a GPU.", "psikern");
  program.set_version_flag("--version", psikern_version());
  program.require_subcommand(0, 1);

  app::DensityOptions options;
  CLI::App* const density = program.add_subcommand(
      "density", "Rebuild the density of a Quantum ESPRESSO run from its wavefunctions");
  density->add_option("SAVE_DIR", options.save, "The PREFIX.save folder that pw.x wrote")->required();
  density->add_option("-o,--output", options.output, "Write the density as FILE.cube or FILE.npy");
  density->add_option("--device", options.device, "Back end; auto takes a GPU where there is one")
      ->check(CLI::IsMember({"auto", "cpu", "cuda"}))
      ->capture_default_str();
  density->add_flag("--check", options.check, "Compare with QE's stored density; exit with 3 on a mismatch");
  density->footer(
      "Examples:\n"
      "  psikern density out/silicon.save -o silicon.cube\n"
      "  psikern density out/iron.save -o iron.npy --device cuda --check");

  const CLI::App* const info =
      program.add_subcommand("info", "Print the version, instruction set, threads and GPUs");

  try {
    program.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? app::success : app::bad_usage;
  }
  if (density->parsed()) return app::run_density(options);
  if (info->parsed()) return app::run_info();
  std::cerr << program.help();
  return app::bad_usage;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return dispatch(argc, argv);
  } catch (const std::bad_alloc&) {
    std::cerr << "psikern: out of memory\n";
  } catch (const std::exception& error) {
    std::cerr << "psikern: " << error.what() << "\n";
  }
  return app::failure;
}
