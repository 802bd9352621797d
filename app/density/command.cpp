#include <algorithm>
#include <chrono>
#include <numeric>

#include "cli/commands.hpp"
#include "cli/device.hpp"
#include "cli/setup.hpp"
#include "density/augmentation.hpp"
#include "density/band_sum.hpp"
#include "density/builder.hpp"
#include "density/caveats.hpp"
#include "io.hpp"
#include "output/formats.hpp"
#include "report/progress_bar.hpp"

namespace app {
namespace {

// QE stores the band sum of the same wavefunctions, so the two differ by rounding, and by the 13 digits to
// which version 6.7 prints the k-point weights. Single precision gives about 1e-7.
constexpr double double_check_tolerance = 1e-12;
constexpr double single_check_tolerance = 1e-5;

// QE places the Fermi level to 1e-10 electrons, and single precision costs about 1e-7 of the total. More
// than this means a run of another kind, or damage.
constexpr double electron_count_tolerance = 1e-6;

void refuse_partial_check(const DensityOptions& options) {
  const std::string partial = partial_options(options);
  if (!options.check || partial.empty()) return;
  throw Failure(bad_usage, text("--check cannot apply to a partial density ({}): QE stores only the "
                                "symmetrised sum over all occupied states",
                                partial));
}

std::optional<std::int64_t> chosen_component(const Task& task) {
  const std::optional<std::string>& name = task.options.component;
  if (!name) return std::nullopt;
  const auto found = std::find(task.components.begin(), task.components.end(), *name);
  if (found != task.components.end()) return found - task.components.begin();
  const char* const cause = task.options.spin   ? "one spin channel has only n"
                            : task.run.magnetic ? "a collinear run has only n and mz"
                                                : "this run has no magnetisation, only n";
  throw Failure(bad_usage, text("--component {}: {}", *name, cause));
}

// Every state costs about the same, and neighbours share a file.
std::vector<State> own_share(const std::vector<State>& states, const Team& team) {
  const auto start = [&](std::int64_t rank) {
    return states.begin() + (static_cast<std::int64_t>(states.size()) * rank + team.size() - 1) / team.size();
  };
  return {start(team.rank()), start(team.rank() + 1)};
}

// Tells apart ranks that would share out different things.
std::string fingerprint(const qe::Run& run, const std::vector<State>& states, const DensityOptions& options) {
  double band_energy = 0;
  for (const State& state : states) {
    band_energy += state.weight * run.energy(state.k_point, state.spin, state.band);
  }
  return text("{} {} {} {} {}", states.size(), band_energy, options.precision, options.kinetic,
              partial_options(options));
}

// Complete on rank 0 alone.
Density team_band_sum(psikern::context& ctx, const Task& task, const std::vector<State>& share,
                      Augmentation& augmentation, Team& team) {
  ProgressBar progress(team.rank() == 0);
  const std::launch reading = team.allows_threads() ? std::launch::async : std::launch::deferred;
  Density sum = band_sum(
      ctx, task.run, share, task.options, reading, [&](const Block& block, const psikern::input& psi) {
        augmentation.add_block(block, &share[block.first], psi);
        progress.show(static_cast<double>(block.first + block.count) / static_cast<double>(share.size()));
        team.poll();
      });
  team.sum(sum.values.data(), static_cast<std::int64_t>(sum.values.size()));
  augmentation.finish(team);
  return sum;
}

// Any value that is not finite shows in the sum.
std::vector<double> integrals(const qe::Run& run, const Density& density) {
  const std::int64_t points = point_count(density.box);
  std::vector<double> sums;
  for (auto first = density.values.begin(); first != density.values.end(); first += points) {
    const long double sum = std::accumulate(first, first + points, 0.0L);
    sums.push_back(static_cast<double>(sum * run.crystal.volume() / points));
    if (!std::isfinite(sums.back())) {
      throw FileError(run.xml_file,
                      "the density overflows: the weights or the coefficients are far too large");
    }
  }
  return sums;
}

bool lacks_charge(const Task& task, const Result& result) {
  return task.run.augmented && task.quantity == Quantity::density && !task.options.stored &&
         !result.augmentation.added;
}

void check_electron_count(const Task& task, const Result& result, Report& report) {
  const qe::Run& run = task.run;
  const double electrons = result.integrals[0];
  if (!result.augmentation.warning.empty()) return warn(report, result.augmentation.warning);
  if (lacks_charge(task, result) || !task.partial_options.empty() || task.options.kinetic) return;
  if (std::abs(electrons - run.electrons) > electron_count_tolerance * run.electrons) {
    warn(report, text("the {} {:.6f} electrons, but the XML says {}",
                      task.options.stored ? "stored density holds" : "bands hold", electrons, run.electrons));
  }
}

Comparison compare(const Task& task, const Result& result, const Density& density, Density stored) {
  if (task.options.kinetic && task.run.spins == 2) to_pauli_basis(stored.values);
  const double tolerance = task.options.single_precision() ? single_check_tolerance : double_check_tolerance;
  const double error = relative_error(density, stored);
  return {error, tolerance, error <= tolerance && !lacks_charge(task, result)};
}

[[noreturn]] void fail_check(const Task& task, const qe::StoredDensity& stored, const Result& result) {
  const Comparison& check = *result.comparison;
  std::string cause =
      lacks_charge(task, result)
          ? "holds the augmentation charge of an ultrasoft or PAW run, which the wavefunctions do not"
          : text("differs from the {}band sum by {:.1e}, and the tolerance is {}",
                 result.augmentation.added ? "augmented " : "", check.error, check.tolerance);
  for (const std::string& caveat : {task.run.stored_density_caveat, result.augmentation.caveat}) {
    if (!caveat.empty()) cause += "; " + caveat;
  }
  throw Failure(check_failed, text("check failed: {} {}", stored.path.string(), cause));
}

std::string subtitle_of(const Task& task, std::int64_t component) {
  const std::string& name = task.components[component];
  if (task.options.kinetic) {
    return text("Kinetic-energy density{} in Ry/bohr^3",
                component == 0 ? "" : ", spin component " + name + ",");
  }
  return component == 0 ? "Electron density in electrons/bohr^3"
                        : text("Magnetisation {} in Bohr magnetons/bohr^3", name);
}

// One component or, if none is named, as many as the format holds.
void write_result(const Output& output, const Task& task, const Density& density, const Result& result) {
  const std::optional<std::int64_t> component = chosen_component(task);
  const std::int64_t first = component.value_or(0);
  const std::string title = title_of(folder_name(task.run) + (task.options.stored ? " --stored" : "") +
                                     (task.partial_options.empty() ? "" : " " + task.partial_options));
  if (!output.is_table()) {
    return output.write(task.run.crystal,
                        {density.values.data() + first * point_count(density.box),
                         component ? 1 : density.components, density.box, title, subtitle_of(task, first)});
  }
  PlanarAverage average = *result.planar_average;
  if (component) average.values = {average.values[first]};
  output.write(text(
      "# {}\n# {}, averaged over the planes along lattice vector {}\n{}\n", title, subtitle_of(task, first),
      average.axis + 1,
      joined(as_table(average, component ? std::vector{task.components[first]} : task.components), "\n")));
}

// The density of the states on the dense box, on rank 0. Other ranks get nothing.
std::optional<Density> from_bands(Task& task, const std::vector<State>& states, psikern::context& ctx,
                                  std::optional<DensityBuilder>& builder, Team& team, Report& report,
                                  Result& result) {
  const std::vector<State> share = own_share(states, team);
  Augmentation augmentation(ctx, task.run, task.options);
  team.meet(fingerprint(task.run, states, task.options) + " " + augmentation.fingerprint());
  task.back_ends = team.gather(describe(ctx));
  if (builder) report.task(task);
  if (builder && !team.allows_threads()) {
    warn(report, "MPI grants only MPI_THREAD_SINGLE, so each rank reads and computes on one thread");
  }
  Density sum = team_band_sum(ctx, task, share, augmentation, team);
  if (!builder) return std::nullopt;
  result.augmentation = augmentation.result(states, sum);
  return builder->from_band_sum(std::move(sum), augmentation.charge());
}

std::optional<Density> from_file(Task& task, const psikern::context& ctx,
                                 std::optional<DensityBuilder>& builder, Team& team, Report& report) {
  team.meet("the stored density");
  task.back_ends = team.gather(describe(ctx));
  if (!builder) return std::nullopt;
  const qe::StoredDensity stored = qe::read_stored_density(task.run);
  report.task(task);
  return builder->from_stored(stored);
}

}  // namespace

void run_density(const DensityOptions& options, Team& team, Report& report) {
  const auto start = std::chrono::steady_clock::now();
  const bool leader = team.rank() == 0;

  // Whatever can be refused without computing is refused first.
  refuse_partial_check(options);
  std::optional<Output> output;
  if (leader && options.output) output.emplace(*options.output, options.planar_axis.has_value());
  const qe::Run run = open_run(options, options.stored ? qe::Wanted::stored_density : qe::Wanted::bands);
  const qe::Levels levels(run);
  if (leader)
    warn(report, caveats(run, levels, options.stored ? Product::stored_density : Product::band_sum));
  const auto [states, warnings] = select_states(run, levels, options);
  if (leader) warn(report, warnings);
  Task task = {run,
               levels,
               options,
               options.kinetic ? Quantity::kinetic_energy_density : Quantity::density,
               output_box(run, options),
               component_names(run, options),
               partial_options(options),
               static_cast<std::int64_t>(states.size()),
               is_symmetrized(run, build_options(options))};
  chosen_component(task);
  check_wavefunctions(run, own_share(states, team));
  std::optional<qe::StoredDensity> stored;
  if (leader && options.check)
    stored = (options.kinetic ? qe::read_kinetic_density : qe::read_stored_density)(run);

  const int threads = thread_count(options, team);
  // The stored density gives a GPU nothing to do.
  psikern::context ctx = open_context(options.stored && options.device == "auto" ? "cpu" : options.device,
                                      threads, team.local_rank());
  task.context = ctx.info();
  std::optional<DensityBuilder> builder;
  if (leader) builder.emplace(ctx, threads, run, build_options(options));

  Result result;
  std::optional<Density> density = options.stored
                                       ? from_file(task, ctx, builder, team, report)
                                       : from_bands(task, states, ctx, builder, team, report, result);
  if (!density) return;
  result.integrals = integrals(run, *density);
  check_electron_count(task, result, report);
  if (stored) result.comparison = compare(task, result, *density, builder->from_stored(*stored));
  density = builder->refined(std::move(*density), task.box);
  if (options.planar_axis)
    result.planar_average = planar_average(run.crystal, *density, *options.planar_axis);
  if (output) write_result(*output, task, *density, result);
  result.table_is_written = output && output->is_table();
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  report.result(task, result);
  if (stored && !result.comparison->passed) fail_check(task, *stored, result);
}

}  // namespace app
