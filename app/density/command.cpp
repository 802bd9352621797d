#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <numeric>

#include "cli/commands.hpp"
#include "cli/device.hpp"
#include "density/augmentation.hpp"
#include "density/band_sum.hpp"
#include "density/builder.hpp"
#include "io.hpp"
#include "output/formats.hpp"
#include "report/message.hpp"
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
    band_energy += state.weight * run.k_points[state.k_point].energies[state.spin * run.bands + state.band];
  }
  return text("{} {} {} {}", states.size(), band_energy, options.precision, partial_options(options));
}

int thread_count(const DensityOptions& options, const Team& team) {
  if (!team.allows_threads()) return 1;
  if (options.threads > 0 || std::getenv("OMP_NUM_THREADS") != nullptr) return options.threads;
  return std::max(1, psikern::context::cpu().info().threads / team.core_sharers());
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

void warn(Report& report, const std::string& message) {
  print_message("warning: " + message);
  report.warning(message);
}

bool lacks_charge(const qe::Run& run, const Result& result) {
  return run.augmented && !result.augmentation.added;
}

void check_electron_count(const Task& task, const Result& result, Report& report) {
  const qe::Run& run = task.run;
  const double electrons = result.integrals[0];
  if (!result.augmentation.warning.empty()) return warn(report, result.augmentation.warning);
  if (lacks_charge(run, result) || !task.partial_options.empty()) return;
  if (std::abs(electrons - run.electrons) > electron_count_tolerance * run.electrons) {
    warn(report, text("the bands hold {:.6f} electrons, but the XML says {}", electrons, run.electrons));
  }
}

Comparison compare(const Task& task, const Result& result, const Density& density, const Density& stored) {
  const double tolerance = task.options.single_precision() ? single_check_tolerance : double_check_tolerance;
  const double error = relative_error(density, stored);
  return {error, tolerance, error <= tolerance && !lacks_charge(task.run, result)};
}

[[noreturn]] void fail_check(const qe::Run& run, const qe::StoredDensity& stored, const Result& result) {
  const Comparison& check = *result.comparison;
  std::string cause =
      lacks_charge(run, result)
          ? "holds the augmentation charge of an ultrasoft or PAW run, which the wavefunctions do not"
          : text("differs from the {}band sum by {:.1e}, and the tolerance is {}",
                 run.augmented ? "augmented " : "", check.error, check.tolerance);
  for (const std::string& caveat : {run.stored_density_caveat, result.augmentation.caveat}) {
    if (!caveat.empty()) cause += "; " + caveat;
  }
  throw Failure(check_failed, text("check failed: {} {}", stored.path.string(), cause));
}

std::string source_of(const Task& task) {
  const std::filesystem::path folder =
      std::filesystem::absolute(task.run.xml_file).lexically_normal().parent_path();
  return folder.filename().string() + (task.partial_options.empty() ? "" : " " + task.partial_options);
}

}  // namespace

void run_density(const DensityOptions& options, Team& team, Report& report) {
  const auto start = std::chrono::steady_clock::now();
  const bool leader = team.rank() == 0;

  // Whatever can be refused without computing is refused first.
  refuse_partial_check(options);
  std::optional<Output> output;
  if (leader && options.output) output.emplace(*options.output);
  const qe::Run run = qe::read_run(options.save);
  const std::vector<State> states = select_states(run, options);
  Task task = {run,
               options,
               component_names(run, options),
               partial_options(options),
               static_cast<std::int64_t>(states.size()),
               is_symmetrized(run, build_options(options))};
  const std::optional<std::int64_t> component = chosen_component(task);
  const std::vector<State> share = own_share(states, team);
  check_wavefunctions(run, share);
  std::optional<qe::StoredDensity> stored;
  if (leader && options.check) stored = qe::read_stored_density(run);

  const int threads = thread_count(options, team);
  psikern::context ctx = open_context(options.device, threads, team.local_rank());
  std::optional<DensityBuilder> builder;
  if (leader) builder.emplace(ctx, threads, run, build_options(options));
  Augmentation augmentation(ctx, run, options);
  team.meet(fingerprint(run, states, options) + " " + augmentation.fingerprint());
  task.context = ctx.info();
  task.back_ends = team.gather(describe(ctx));
  if (leader) report.task(task);
  if (leader && !team.allows_threads()) {
    warn(report, "MPI grants only MPI_THREAD_SINGLE, so each rank reads and computes on one thread");
  }

  Density sum = team_band_sum(ctx, task, share, augmentation, team);
  if (!leader) return;

  Result result;
  result.augmentation = augmentation.result(states, sum);
  const Density density = builder->from_band_sum(std::move(sum), augmentation.charge());
  result.integrals = integrals(run, density);
  check_electron_count(task, result, report);
  if (stored) result.comparison = compare(task, result, density, builder->from_stored(*stored));
  if (output) output->write(run.crystal, density, component, source_of(task));
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  report.result(task, result);
  if (stored && !result.comparison->passed) fail_check(run, *stored, result);
}

}  // namespace app
