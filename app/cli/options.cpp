// CLI11 compiles slowly, so nothing else lives here.
#include "cli/options.hpp"

#include <CLI/CLI.hpp>

#include "cli/failure.hpp"
#include "psikern/c/core.h"

namespace app {
namespace {

// Well above any machine's cores, and low enough for the system to start.
constexpr int most_threads = 4096;

// Beyond this a picture gets no smoother.
constexpr int most_refinement = 16;

constexpr const char* examples = R"(Examples:
  What a run holds, and what to beware of:
    psikern info out/si.save
  The density from the wavefunctions, compared with QE's own; or QE's own:
    psikern density out/si.save -o si.cube --check
    psikern density out/si.save --stored -o si.cube
  The magnetisation:
    psikern density out/fe.save --component mz -o mz.xsf
  The empty states up to 5 eV above the Fermi level:
    psikern density out/water.save --empty --energy-window 0 5 -o empty.cube
  The frontier orbitals with their signs, on a finer grid:
    psikern orbitals out/water.save --bands homo..lumo --refine 2 -o water.cube

Exit status: 0 success, 1 bad input, device or output, 2 wrong arguments, 3 --check failed.)";

// run_program() looks for this flag itself, so that wrong arguments are reported as JSON too.
void add_json_flag(CLI::App& command) {
  command.add_flag("--json", "Print the report, or the error, as one JSON object")->disable_flag_override();
}

void add_save(CLI::App& command, DensityOptions& options, bool required) {
  command.add_option("SAVE_DIR", options.save, "The PREFIX.save folder that pw.x wrote, or its XML")
      ->required(required);
}

CLI::Option* add_window(CLI::App& command, const char* name, DensityOptions& options, const char* help) {
  return command.add_option(name, options.window, help)
      ->option_text("MIN MAX")
      ->type_name("(MIN MAX)")
      ->check(CLI::Number.description(""))  // an empty word would count as 0
      ->type_size(2)
      ->expected(1)
      ->allow_extra_args(false)
      ->delimiter(',');
}

void add_selection(CLI::App& command, DensityOptions& options, const char* spin_help) {
  command.option_defaults()->group("States (a state must meet every condition given)");
  const auto add_list = [&](const char* names, std::optional<std::string>& list, const char* help) {
    command.add_option(names, list, help)->type_name("LIST")->join(',');
  };
  add_list("--bands", options.bands, "From 1 as in QE: 4, 3-5,8 or 5-; or by name: homo, homo-2..lumo+1");
  add_list("--kpoints,--k-points", options.k_points, "Stored k-points, counted from 1");
  command
      .add_option_function<std::string>(
          "--spin", [&](const std::string& name) { options.spin = name == "up" || name == "1" ? 0 : 1; },
          spin_help)
      ->check(CLI::IsMember({"up", "down", "1", "2"}));
  add_window(command, "--energy-window", options,
             "In eV from the Fermi level, ends included: -2 0.5, or -inf 0")
      ->excludes(add_window(command, "--absolute-window", options, "In eV as pw.x prints them"));
  CLI::Option* const occupied = command.add_flag_callback(
      "--occupied", [&] { options.occupied = true; }, "The occupied states alone");
  command
      .add_flag_callback(
          "--empty", [&] { options.occupied = false; }, "The empty states alone")
      ->option_text(" ")
      ->excludes(occupied->option_text(" "));
}

void add_weights(CLI::App& density, DensityOptions& options) {
  density.option_defaults()->group("Weights (by default, k-point weight x occupation)");
  const auto add_switch = [&](const char* names, bool& value, const char* help) {
    density.add_flag_callback(
        names, [&value] { value = false; }, help);
  };
  add_switch("--no-occupations", options.occupations,
             "Count every chosen band as full, as names and --empty do");
  add_switch("--no-k-weights", options.k_weights, "Give every k-point the weight 1");
  add_switch("--no-symmetrize,--no-symmetrise", options.symmetrize,
             "Do not average over the crystal's operations");
  add_switch("--no-augmentation", options.augmentation, "Leave out the ultrasoft or PAW augmentation charge");
}

// The options of the files that both commands write.
void add_files(CLI::App& command, DensityOptions& options) {
  command.add_option("--refine", options.refinement, "Interpolate to N times the points along each axis")
      ->option_text("N")
      ->check(CLI::Range(1, most_refinement));
  add_json_flag(command);
}

void add_pseudo_dir(CLI::App& command, DensityOptions& options) {
  command
      .add_option("--pseudo-dir", options.pseudo_dir,
                  "Look for the run's UPF files here, and then in the save folder")
      ->type_name("DIR");
}

void add_result(CLI::App& density, DensityOptions& options) {
  density.option_defaults()->group("Result");
  CLI::Option* const output =
      density.add_option("-o,--output", options.output, "Write FILE.cube, FILE.xsf or FILE.npy")
          ->type_name("FILE");
  density.add_option("--component", options.component, "What to write; by default n, and in .npy everything")
      ->check(CLI::IsMember({"n", "mx", "my", "mz"}))
      ->needs(output);
  density.add_flag("--stored", options.stored, "Take the density that QE stored; needs no wavefunctions");
  density.add_flag("--kinetic", options.kinetic, "Give the kinetic-energy density, in Ry/bohr^3");
  density.add_flag("--check", options.check, "Compare the whole density with the one that QE stored");
  density
      .add_option_function<std::string>(
          "--planar-average", [&](const std::string& axis) { options.planar_axis = axis[0] - '1'; },
          "A table along lattice vector 1, 2 or 3; -o FILE.dat saves it")
      ->option_text("AXIS")
      ->check(CLI::IsMember({"1", "2", "3"}));
  add_files(density, options);
}

void add_computing(CLI::App& command, DensityOptions& options) {
  command.option_defaults()->group("Computing");
  add_pseudo_dir(command, options);
  command.add_option("--device", options.device, "Back end; auto takes a GPU where there is one")
      ->check(CLI::IsMember({"auto", "cpu", "cuda"}))
      ->capture_default_str();
  command.add_option("--threads", options.threads, "CPU threads of each process; by default one to a core")
      ->option_text("N")
      ->check(CLI::Range(1, most_threads));
}

CLI::App& add_density(CLI::App& program, DensityOptions& options) {
  CLI::App& density =
      *program.add_subcommand("density", "Write the density of a Quantum ESPRESSO (QE) run, or a part of it");
  add_save(density, options, true);
  add_result(density, options);
  add_selection(density, options, "One spin channel of a magnetic run");
  add_weights(density, options);
  add_computing(density, options);
  density.add_option("--precision", options.precision, "Of the bands' transforms; the result is in double")
      ->check(CLI::IsMember({"double", "single"}))
      ->capture_default_str();
  density
      .add_option("--block-bands", options.block_bands, "Bands to read at a time; by default about 32 MiB")
      ->option_text("N")
      ->check(CLI::Range(1, std::numeric_limits<int>::max()));
  return density;
}

CLI::App& add_orbitals(CLI::App& program, DensityOptions& options) {
  CLI::App& orbitals =
      *program.add_subcommand("orbitals", "Write chosen states with their signs, a file for each");
  add_save(orbitals, options, true);
  orbitals.option_defaults()->group("Result");
  orbitals
      .add_option("-o,--output", options.output,
                  "NAME.cube, .xsf or .npy; the files are NAME_k1_b4.cube and so on")
      ->type_name("FILE")
      ->required();
  orbitals
      .add_option("--part", options.part,
                  "By default real, and in .npy imag too; signed is sign(Re psi) |psi|^2")
      ->check(CLI::IsMember({"real", "imag", "signed"}));
  add_files(orbitals, options);
  add_selection(orbitals, options, "One spin channel, or one component of spinors");
  add_computing(orbitals, options);
  return orbitals;
}

CLI::App& add_prepare(CLI::App& program, PrepareOptions& options) {
  CLI::App& prepare = *program.add_subcommand(
      "prepare", "Compile a box's GPU kernels into the cache, before a job needs them");
  prepare.add_option("EXTENTS", options.box, "The three extents of the box")
      ->required()
      ->type_name("N1 N2 N3");
  prepare.add_option("--kernels", options.kernels, "By default density,potential")
      ->check(CLI::IsMember(kernel_names()))
      ->delimiter(',')
      ->allow_extra_args(false);
  prepare
      .add_option("--precision", options.precision,
                  "Mixed is double-precision bands with single-precision transforms")
      ->check(CLI::IsMember({"double", "single", "mixed"}))
      ->capture_default_str();
  prepare.add_flag("--first-axis-fastest", options.first_axis_fastest,
                   "For a code in Fortran's order, such as pw.x");
  prepare.add_option("--miller-bound", options.miller_bound, "If the code sets one")->type_name("H1 H2 H3");
  prepare.add_option("--device", options.device, "The CPU compiles nothing")
      ->check(CLI::IsMember({"auto", "cpu", "cuda"}))
      ->capture_default_str();
  add_json_flag(prepare);
  return prepare;
}

// CLI11's own exclusions would fill the help.
void refuse_states_of_stored(const CLI::App& density) {
  for (const char* name : {"--bands", "--kpoints", "--energy-window", "--absolute-window", "--occupied",
                           "--empty", "--no-occupations", "--no-k-weights", "--no-symmetrize",
                           "--no-augmentation", "--kinetic", "--check"}) {
    if (density.count(name) == 0) continue;
    throw Failure(
        bad_usage,
        std::string("--stored takes QE's whole density and reads no wavefunctions, so it excludes ") + name);
  }
}

// What follows from several options together.
void complete(const CLI::App& command, DensityOptions& options) {
  if (options.stored) {
    refuse_states_of_stored(command);
    options.precision = "double";
  }
  options.absolute_window = command.count("--absolute-window") > 0;
  // The LUMO at its own occupation would be nothing.
  const bool has_names = options.bands && options.bands->find_first_of("hHlL") != std::string::npos;
  if (has_names || !options.occupied.value_or(true)) options.occupations = false;
}

}  // namespace

const std::vector<std::string>& kernel_names() {
  static const std::vector<std::string> names = {
      "to_grid",           "to_sphere",        "density",  "spinor_density", "pair_density",   "potential",
      "complex_potential", "spinor_potential", "exchange", "gamma_exchange", "spinor_exchange"};
  return names;
}

Request parse_command_line(const char* program_name, int argc, char** argv) {
  CLI::App program("Electron densities and orbitals from plane-wave wavefunctions, on a CPU or a GPU.",
                   program_name);
  program.set_version_flag("--version", psikern_version());
  program.require_subcommand(0, 1);

  program.footer(examples);

  Request request;
  const CLI::App& density = add_density(program, request.density);
  const CLI::App& orbitals = add_orbitals(program, request.density);
  CLI::App& info = *program.add_subcommand("info", "Describe a run; or, without one, this machine");
  add_save(info, request.density, false);
  add_pseudo_dir(info, request.density);
  add_json_flag(info);
  const CLI::App& prepare = add_prepare(program, request.prepare);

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
  if (prepare.parsed()) {
    request.command = Request::Command::prepare;
    return request;
  }
  if (info.parsed()) {
    request.command = Request::Command::info;
    request.names_run = info.count("SAVE_DIR") > 0;
    return request;
  }
  if (!density.parsed() && !orbitals.parsed()) {
    throw Failure(bad_usage, "name a command: density, orbitals, info or prepare (see --help)");
  }
  request.command = density.parsed() ? Request::Command::density : Request::Command::orbitals;
  complete(density.parsed() ? density : orbitals, request.density);
  return request;
}

}  // namespace app
