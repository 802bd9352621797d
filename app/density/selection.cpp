#include "density/selection.hpp"

#include <algorithm>

#include "cli/failure.hpp"
#include "density/number_list.hpp"
#include "io.hpp"

namespace app {
namespace {

// In hartree. Ordinary runs leave the members of a degenerate level up to about this far apart.
constexpr double degenerate_spread = 1e-3 / ev_per_hartree;

[[noreturn]] void refuse(const std::string& message) { throw Failure(bad_usage, message); }

std::string window_option(const DensityOptions& options) {
  return text("{} {} {}", options.absolute_window ? "--absolute-window" : "--energy-window",
              options.window.at(0), options.window.at(1));
}

void check_meaning(const qe::Run& run, const DensityOptions& options) {
  if (options.spin && !run.magnetic) refuse("--spin: this run has no magnetisation, so no spin channels");
  if (options.window.empty()) return;
  if (!(options.window.at(0) <= options.window.at(1))) {
    refuse(text("{}: give two numbers, the lower one first", window_option(options)));
  }
  if (!options.absolute_window && run.fermi_levels.empty()) {
    refuse(text("--energy-window: {} has no Fermi level; choose with --bands or --absolute-window",
                run.xml_file.string()));
  }
}

// Applies an energy window, and remembers how near it came to the states that it left out.
class Window {
 public:
  Window(const qe::Levels& levels, const DensityOptions& options)
      : ends_(options.window), zeros_(options.absolute_window ? std::vector<double>(2) : levels.zeros()) {}

  bool holds(double eigenvalue, int spin) {
    if (ends_.empty()) return true;
    const double energy = (eigenvalue - zeros_[spin]) * ev_per_hartree;
    const double distance = std::max(ends_[0] - energy, energy - ends_[1]);
    if (distance <= least_distance_) {
      least_distance_ = distance;
      nearest_ = energy;
    }
    return distance <= qe::level_slack * ev_per_hartree;
  }

  std::optional<double> nearest() const { return nearest_; }

 private:
  const std::vector<double>& ends_;
  std::vector<double> zeros_;
  double least_distance_ = HUGE_VAL;
  std::optional<double> nearest_;
};

// With the weight 0, which select_states() sets.
std::vector<State> states_that_meet(const qe::Run& run, const qe::Levels& levels,
                                    const DensityOptions& options, NumberList& bands, Window& window) {
  const std::vector<bool> k_points =
      NumberList(NumberList::Kind::k_points, options.k_points, run.k_point_count()).members();
  std::vector<State> states;
  for (std::int32_t k = 0; k < run.k_point_count(); ++k) {
    for (int spin = 0; spin < run.spins; ++spin) {
      if (!k_points[k] || !needs_spin(run, build_options(options), spin)) continue;
      const std::vector<bool> listed = bands.members(levels.homo(k, spin));
      for (std::int32_t band = 0; band < run.bands; ++band) {
        if (!listed[band] || (options.occupied && *options.occupied != levels.is_occupied(k, spin, band)))
          continue;
        if (window.holds(run.energy(k, spin, band), spin)) states.push_back({k, spin, band, 0});
      }
    }
  }
  return states;
}

[[noreturn]] void refuse_empty_choice(const qe::Levels& levels, const DensityOptions& options,
                                      const Window& window) {
  std::string cause = "no state meets this choice";
  if (window.nearest()) {
    cause = text("no state lies in the window; the nearest is at {:+.4f} eV{}", *window.nearest(),
                 options.absolute_window ? "" : " from the energy zero");
  } else if (!options.occupied.value_or(true) && !levels.edges().lowest_empty) {
    cause = "the run has no empty bands; pw.x computes them with nbnd";
  }
  refuse(choice_options(options) + ": " + cause);
}

std::string of_window_from_zero(const qe::Levels& levels, const DensityOptions& options,
                                const std::vector<State>& states) {
  if (options.window.empty() || options.absolute_window || options.occupied || options.occupations) return "";
  if (options.window[0] != 0 || options.window[1] == 0) return "";
  if (levels.is_metallic() && !levels.zero_is_highest_occupied()) return "";
  const auto occupied = std::count_if(states.begin(), states.end(), [&](const State& state) {
    return levels.is_occupied(state.k_point, state.spin, state.band);
  });
  if (occupied == 0) return "";
  const std::optional<double> bottom = levels.edges(states[0].spin).lowest_empty;
  return text(
      "{} holds {} occupied state{}: the energy zero is the highest occupied level, and a window includes "
      "its "
      "ends. --empty keeps the empty states alone{}",
      window_option(options), occupied, occupied == 1 ? "" : "s",
      bottom
          ? text(", which start at {:+.4f} eV", (*bottom - levels.zeros()[states[0].spin]) * ev_per_hartree)
          : ", but this run has none");
}

// Above the last band there are states that pw.x did not compute.
std::string of_window_beyond_bands(const qe::Run& run, const qe::Levels& levels,
                                   const DensityOptions& options, const std::vector<State>& states) {
  if (options.window.empty() || std::isinf(options.window[1])) return "";
  if (options.occupations || options.bands || options.occupied.value_or(false)) return "";
  for (const State& state : states) {
    if (state.band + 1 < run.bands) continue;
    const double zero = options.absolute_window ? 0 : levels.zeros()[state.spin];
    const double end = zero + options.window[1] / ev_per_hartree;
    if (!levels.zeros().empty() && end <= levels.zeros()[state.spin] + qe::level_slack) continue;
    return text(
        "{} reaches beyond the last band, which is at {:+.4f} eV at k-point {}; pw.x computes more with nbnd",
        window_option(options), (run.energy(state.k_point, state.spin, state.band) - zero) * ev_per_hartree,
        state.k_point + 1);
  }
  return "";
}

std::string of_split_level(const qe::Run& run, const std::vector<State>& states) {
  for (std::size_t i = 0; i < states.size(); ++i) {
    const State& state = states[i];
    for (const int step : {-1, 1}) {
      const std::int32_t other = state.band + step;
      const std::size_t next = i + step;
      const bool is_chosen =
          next < states.size() && states[next].in_file_of(state) && states[next].band == other;
      if (is_chosen || other < 0 || other >= run.bands) continue;
      const double apart =
          run.energy(state.k_point, state.spin, other) - run.energy(state.k_point, state.spin, state.band);
      if (std::abs(apart) > degenerate_spread) continue;
      return text(
          "at k-point {}, band {} is degenerate with band {}, which is not chosen: the result depends on how "
          "pw.x happened to mix them",
          state.k_point + 1, state.band + 1, other + 1);
    }
  }
  return "";
}

}  // namespace

Selection select_states(const qe::Run& run, const qe::Levels& levels, const DensityOptions& options) {
  check_meaning(run, options);
  if (options.stored) return {};
  NumberList bands(NumberList::Kind::bands, options.bands, run.bands);
  Window window(levels, options);
  Selection selection = {states_that_meet(run, levels, options, bands, window), {bands.check_names()}};
  auto& [states, warnings] = selection;
  if (states.empty()) refuse_empty_choice(levels, options, window);

  warnings.push_back(of_window_from_zero(levels, options, states));
  warnings.push_back(of_window_beyond_bands(run, levels, options, states));
  if (bands.has_names() && levels.is_metallic()) {
    warnings.emplace_back(
        "this run is a metal, so homo and lumo are the bands on either side of the Fermi level at each "
        "k-point, "
        "however far from it. --energy-window chooses the states near it");
  } else if (bands.has_names()) {
    warnings.push_back(of_split_level(run, states));
  }
  warnings.erase(std::remove(warnings.begin(), warnings.end(), ""), warnings.end());

  bool any_occupied = false;
  for (State& state : states) {
    const qe::KPoint& point = run.k_points[state.k_point];
    const double occupation =
        options.occupations ? point.occupations[state.spin * run.bands + state.band] : 1;
    any_occupied = any_occupied || occupation != 0;
    state.weight = occupation * (options.k_weights ? point.weight : 1);
  }
  states.erase(
      std::remove_if(states.begin(), states.end(), [](const State& state) { return state.weight == 0; }),
      states.end());
  if (states.empty()) {
    refuse(any_occupied ? "every chosen k-point has the weight 0; --no-k-weights counts each as 1"
                        : "every chosen state is empty; --no-occupations counts each as full");
  }
  return selection;
}

BuildOptions build_options(const DensityOptions& options) {
  return {options.symmetrize && !options.stored, options.spin};
}

std::string choice_options(const DensityOptions& options) {
  std::string words;
  if (options.bands) words += " --bands " + *options.bands;
  if (options.k_points) words += " --kpoints " + *options.k_points;
  if (options.spin) words += text(" --spin {}", spin_name(*options.spin));
  if (!options.window.empty()) words += " " + window_option(options);
  if (options.occupied) words += *options.occupied ? " --occupied" : " --empty";
  return words.erase(0, 1);
}

std::string partial_options(const DensityOptions& options) {
  std::string words = choice_options(options);
  if (!options.occupations) words += " --no-occupations";
  if (!options.k_weights) words += " --no-k-weights";
  if (!options.symmetrize) words += " --no-symmetrize";
  return words.erase(0, words.find_first_not_of(' '));
}

std::vector<std::string> component_names(const qe::Run& run, const DensityOptions& options) {
  if (options.spin || !run.magnetic) return {"n"};
  if (!run.spinors) return {"n", "mz"};
  return {"n", "mx", "my", "mz"};
}

}  // namespace app
