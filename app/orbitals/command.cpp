#include <algorithm>
#include <chrono>

#include "cli/commands.hpp"
#include "cli/device.hpp"
#include "cli/setup.hpp"
#include "density/band_sum.hpp"
#include "density/caveats.hpp"
#include "orbitals/orbital.hpp"
#include "output/formats.hpp"
#include "report/progress_bar.hpp"

namespace app {
namespace {

// pw.x leaves up to about 1e-4 of an empty state that could be real in its imaginary part.
constexpr double share_that_may_be_left_out = 1e-3;

std::vector<Part> parts_to_write(const qe::Run& run, const DensityOptions& options, bool one_field) {
  std::vector<Part::Kind> kinds = {Part::Kind::real, Part::Kind::imaginary};
  if (options.part == "real") kinds = {Part::Kind::real};
  if (options.part == "imag") kinds = {Part::Kind::imaginary};
  if (options.part == "signed") kinds = {Part::Kind::signed_square};
  std::vector<Part> parts;
  for (int component = 0; component < run.spinor_components(); ++component) {
    if (run.spinors && options.spin.value_or(component) != component) continue;
    for (const Part::Kind kind : kinds) parts.push_back({kind, component});
  }
  if (one_field) parts.resize(1);
  return parts;
}

std::vector<std::string> names_of(const qe::Run& run, const std::vector<Part>& parts) {
  constexpr const char* kinds[] = {"real", "imag", "signed"};
  std::vector<std::string> names;
  for (const Part& part : parts) {
    const std::string kind = kinds[static_cast<int>(part.kind)];
    names.push_back(run.spinors ? text("{}_{}", spin_name(part.spinor_component), kind) : kind);
  }
  return names;
}

std::string subtitle_of(const qe::Run& run, const Part& part) {
  constexpr const char* kinds[] = {"Real part of psi in bohr^-3/2", "Imaginary part of psi in bohr^-3/2",
                                   "sign(Re psi) |psi|^2 in 1/bohr^3"};
  return kinds[static_cast<int>(part.kind)] +
         (run.spinors ? text(", spinor component {}", spin_name(part.spinor_component)) : "");
}

// orbital.cube becomes orbital_k1_b4.cube, or orbital_k1_up_b4.cube.
std::filesystem::path file_of(const qe::Run& run, const State& state, const std::filesystem::path& pattern) {
  const std::string spin = run.spins == 2 ? text("_{}", spin_name(state.spin)) : "";
  return pattern.parent_path() / text("{}_k{}{}_b{}{}", pattern.stem().string(), state.k_point + 1, spin,
                                      state.band + 1, pattern.extension().string());
}

void write_orbital(const qe::Run& run, const Box& box, const Orbital& orbital, const std::vector<Part>& parts,
                   const OrbitalFile& file) {
  const std::vector<double> values = orbital.values(parts);
  const State& state = file.state;
  const std::string source =
      text("{}, k-point {}, {}band {}", folder_name(run), state.k_point + 1,
           run.spins == 2 ? text("spin {}, ", spin_name(state.spin)) : "", state.band + 1);
  Output(file.path).write(run.crystal,
                          {values.data(), static_cast<std::int64_t>(parts.size()), box, title_of(source),
                           subtitle_of(run, parts[0]), [&](std::int64_t point, const Miller& cell) {
                             return orbital.value_in_cell(parts[0], point, cell);
                           }});
}

void warn_of_what_is_left_out(const Task& task, const std::vector<OrbitalFile>& files, Report& report) {
  const DensityOptions& options = task.options;
  if (task.run.augmented) {
    warn(report,
         "this run is ultrasoft or PAW, so these are the smooth orbitals: they lack the shape near the "
         "nuclei, "
         "and their norm is not 1");
  }
  // Whoever names a part or a spinor component knows that there are others.
  if (options.part == "real" || options.part == "imag" || (task.run.spinors && options.spin)) return;
  const OrbitalFile& worst =
      *std::min_element(files.begin(), files.end(),
                        [](const OrbitalFile& a, const OrbitalFile& b) { return a.share < b.share; });
  if (worst.share >= 1 - share_that_may_be_left_out) return;
  warn(report, text("not every orbital is real: the {} of {} has only {:.1f}% of its norm. --part imag{} the "
                    "rest, and a .npy file holds all",
                    task.run.spinors ? "real, spin-up part" : "real part", worst.path, 100 * worst.share,
                    task.run.spinors ? " and --spin down give" : " gives"));
}

void write_orbitals(const DensityOptions& options, const Team& team, Report& report) {
  const auto start = std::chrono::steady_clock::now();
  const std::filesystem::path pattern = *options.output;
  const bool one_field = Output(pattern).holds_one_field();
  const qe::Run run = open_run(options, qe::Wanted::bands);
  const qe::Levels levels(run);
  warn(report, caveats(run, levels, Product::orbitals));

  // For spinors, --spin chooses a component of every state.
  DensityOptions choice = options;
  if (run.spinors) choice.spin.reset();
  const auto [states, warnings] = select_states(run, levels, choice);
  warn(report, warnings);
  const std::vector<Part> parts = parts_to_write(run, options, one_field);
  Task task = {run,
               levels,
               options,
               Quantity::orbitals,
               output_box(run, options),
               names_of(run, parts),
               choice_options(options),
               static_cast<std::int64_t>(states.size()),
               false};

  // A damaged band, or a name that cannot be written, is refused before the first file.
  for (BandStream trial(run, states, options, std::launch::deferred); trial.next() != nullptr;) {
  }
  for (const State& state : states) const Output trial(file_of(run, state, pattern));

  psikern::context ctx = open_context(options.device, thread_count(options, team));
  task.context = ctx.info();
  task.back_ends = {describe(ctx)};
  report.task(task);

  std::vector<OrbitalFile> files;
  {
    ProgressBar progress(true);
    Orbital orbital(ctx, run, task.box);
    BandStream stream(run, states, options, std::launch::deferred);
    for (const State& state : states) {
      orbital.load(*stream.next(), state);
      files.push_back({state, file_of(run, state, pattern), orbital.norm(), orbital.share_in(parts)});
      write_orbital(run, task.box, orbital, parts, files.back());
      progress.show(static_cast<double>(files.size()) / static_cast<double>(states.size()));
    }
  }
  warn_of_what_is_left_out(task, files, report);
  report.orbitals(task, files,
                  std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}

}  // namespace

// Writing the files takes nearly all the time, and only rank 0 writes.
void run_orbitals(DensityOptions options, const Team& team, Report& report) {
  if (choice_options(options).empty()) {
    throw Failure(bad_usage,
                  "choose the states, as with --bands homo..lumo or --bands 1- for all (see --help)");
  }
  options.occupations = options.k_weights = options.symmetrize = false;
  options.block_bands = 1;
  if (team.rank() == 0) write_orbitals(options, team, report);
}

}  // namespace app
