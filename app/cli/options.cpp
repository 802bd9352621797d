// CLI11 compiles slowly, so nothing else lives here.
#include "cli/options.hpp"

#include <CLI/CLI.hpp>

#include "cli/failure.hpp"
#include "psikern/c/core.h"

namespace app {
namespace {

// Well above any machine's cores, and low enough for the system to start.
constexpr int most_threads = 4096;

constexpr const char* examples = R"(Examples:
  The density, compared with the one that pw.x stored:
    psikern density out/si.save -o si.cube --check
  An ultrasoft or PAW run whose save folder lacks the pseudopotentials:
    psikern density out/cu.save --pseudo-dir pseudo -o cu.cube
  The magnetisation:
    psikern density out/fe.save --component mz -o mz.xsf
  What three bands add to the spin-up density:
    psikern density out/fe.save --bands 3-5 --spin up -o bands.cube
  The empty states up to 2 eV above the Fermi level:
    psikern density out/fe.save --energy-window 0 2 --no-occupations -o empty.cube
  |psi|^2 of one state, normalised to 1:
    psikern density out/si.save --kpoints 1 --bands 4 \
        --no-occupations --no-k-weights --no-symmetrize -o state.cube
  All components, on four ranks, with a report for a script:
    mpirun -n 4 psikern-mpi density out/fe.save -o fe.npy --json

Exit status: 0 success, 1 bad input, device or output, 2 wrong arguments, 3 --check failed.)";

// run_program() looks for this flag itself, so that wrong arguments are reported as JSON too.
void add_json_flag(CLI::App& command) {
  command.add_flag("--json", "Print the report, or the error, as one JSON object")->disable_flag_override();
}

void add_selection(CLI::App& density, DensityOptions& options) {
  density.option_defaults()->group("States (a state must meet every condition given)");
  const auto add_list = [&](const char* names, std::optional<std::string>& list, const char* help) {
    density.add_option(names, list, help)->type_name("LIST")->join(',');
  };
  add_list("--bands", options.bands, "Bands, counted from 1 as in QE: 4, or 3-5,8, or 5- for all from 5 on");
  add_list("--kpoints,--k-points", options.k_points, "Stored k-points, counted from 1, in the same form");
  density
      .add_option_function<std::string>(
          "--spin", [&](const std::string& name) { options.spin = name == "up" || name == "1" ? 0 : 1; },
          "One spin channel of a magnetic run; 1 is up and 2 is down")
      ->check(CLI::IsMember({"up", "down", "1", "2"}));
  density
      .add_option("--energy-window", options.energy_window,
                  "Eigenvalues in eV from the Fermi level, ends included: -2 0.5, or -inf 0")
      ->option_text("MIN MAX")
      ->type_name("(MIN MAX)")
      ->check(CLI::Number.description(""))  // an empty word would count as 0
      ->type_size(2)
      ->expected(1)
      ->allow_extra_args(false)
      ->delimiter(',');

  density.option_defaults()->group("Weights (by default, k-point weight x occupation)");
  const auto add_switch = [&](const char* names, bool& value, const char* help) {
    density.add_flag_callback(
        names, [&value] { value = false; }, help);
  };
  add_switch("--no-occupations", options.occupations, "Count every chosen band as full");
  add_switch("--no-k-weights", options.k_weights, "Give every k-point the weight 1");
  add_switch("--no-symmetrize,--no-symmetrise", options.symmetrize,
             "Do not average over the crystal's operations");
}

void add_augmentation(CLI::App& density, DensityOptions& options) {
  density.option_defaults()->group(
      "Ultrasoft and PAW (the augmentation charge is added; for PAW that gives the smooth density, as from "
      "pp.x)");
  density
      .add_option("--pseudo-dir", options.pseudo_dir,
                  "Look for the run's UPF files here, and then in the save folder")
      ->type_name("DIR");
  density.add_flag_callback(
      "--no-augmentation", [&options] { options.augmentation = false; },
      "Give the band sum alone, and read no pseudopotential");
}

void add_result(CLI::App& density, DensityOptions& options) {
  density.option_defaults()->group("Result");
  CLI::Option* const output =
      density
          .add_option("-o,--output", options.output, "Write the density as FILE.cube, FILE.xsf or FILE.npy")
          ->type_name("FILE");
  density.add_option("--component", options.component, "What to write; by default n, and in .npy everything")
      ->check(CLI::IsMember({"n", "mx", "my", "mz"}))
      ->needs(output);
  density.add_flag("--check", options.check, "Compare the whole density with the one that QE stored");
  add_json_flag(density);
}

void add_computing(CLI::App& density, DensityOptions& options) {
  density.option_defaults()->group("Computing");
  density.add_option("--device", options.device, "Back end; auto takes a GPU where there is one")
      ->check(CLI::IsMember({"auto", "cpu", "cuda"}))
      ->capture_default_str();
  density.add_option("--precision", options.precision, "Of the bands' transforms; the result is in double")
      ->check(CLI::IsMember({"double", "single"}))
      ->capture_default_str();
  density.add_option("--threads", options.threads, "CPU threads of each process; by default one to a core")
      ->option_text("N")
      ->check(CLI::Range(1, most_threads));
  density
      .add_option("--block-bands", options.block_bands, "Bands to read at a time; by default about 32 MiB")
      ->option_text("N")
      ->check(CLI::Range(1, std::numeric_limits<int>::max()));
}

}  // namespace

Request parse_command_line(const char* program_name, int argc, char** argv) {
  CLI::App program("Electron densities from plane-wave wavefunctions, on a CPU or a GPU.", program_name);
  program.set_version_flag("--version", psikern_version());
  program.require_subcommand(0, 1);

  Request request;
  CLI::App& density = *program.add_subcommand(
      "density", "Build the density of a Quantum ESPRESSO (QE) run, or a part of it, from its wavefunctions");
  density.add_option("SAVE_DIR", request.density.save, "The PREFIX.save folder that pw.x wrote, or its XML")
      ->required();
  add_selection(density, request.density);
  add_augmentation(density, request.density);
  add_result(density, request.density);
  add_computing(density, request.density);
  density.footer(examples);

  CLI::App& info = *program.add_subcommand("info", "Print the version, instruction set, threads and GPUs");
  add_json_flag(info);

  try {
    program.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    request.help = program.help();
    return request;
  } catch (const CLI::CallForVersion&) {
    request.help = program.version() + "\n";
    return request;
  } catch (const CLI::ParseError& error) {
    throw Failure(bad_usage, std::string(error.what()) + " (see --help)");
  }
  if (!density.parsed() && !info.parsed()) {
    throw Failure(bad_usage, "name a command: density or info (see --help)");
  }
  request.command = density.parsed() ? Request::Command::density : Request::Command::info;
  return request;
}

}  // namespace app
