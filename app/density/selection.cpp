#include "density/selection.hpp"

#include <algorithm>
#include <charconv>

#include "cli/failure.hpp"
#include "io.hpp"

namespace app {
namespace {

// In eV. The Fermi level of an insulator is the top of its valence bands, and rounding must not put some
// members of a degenerate level there inside a window and the rest outside.
constexpr double window_slack = 1e-6;

[[noreturn]] void refuse(const std::string& message) { throw Failure(bad_usage, message); }

// Which of `count` things, each called `noun`, a list such as "3-5,8,11-" names.
std::vector<bool> listed(const char* option, const std::optional<std::string>& list, std::int64_t count,
                         const char* noun) {
  std::vector<bool> chosen(count, !list);
  if (!list) return chosen;
  const auto refuse_list = [&](const std::string& cause) { refuse(text("{} {}: {}", option, *list, cause)); };
  const auto number = [&](const std::string& word) {
    std::uint64_t value = 0;
    const char* const last = word.data() + word.size();
    const auto [end, error] = std::from_chars(word.data(), last, value);
    if (word.empty() || end != last) refuse_list("give numbers and ranges, such as 3-5,8");
    if (error != std::errc() || value < 1 || value > chosen.size()) {
      refuse_list(text("there is no {0} {1}; the run's {0}s are numbered from 1 to {2}", noun, word, count));
    }
    return static_cast<std::int64_t>(value);
  };

  std::string rest = *list + ',';
  for (std::size_t comma = 0; (comma = rest.find(',')) != std::string::npos; rest.erase(0, comma + 1)) {
    const std::string item = rest.substr(0, comma);
    const std::size_t dash = item.find('-');
    const std::int64_t first = number(item.substr(0, dash));
    std::int64_t last = first;
    if (dash != std::string::npos) last = dash + 1 == item.size() ? count : number(item.substr(dash + 1));
    if (last < first) refuse_list(text("the range {} runs backwards", item));
    std::fill(chosen.begin() + first - 1, chosen.begin() + last, true);
  }
  return chosen;
}

void check_meaning(const qe::Run& run, const DensityOptions& options) {
  if (options.spin && !run.magnetic) refuse("--spin: this run has no magnetisation, so no spin channels");
  const std::vector<double>& window = options.energy_window;
  if (window.empty()) return;
  if (!(window.at(0) <= window.at(1))) {
    refuse(text("--energy-window {} {}: give two numbers, the lower one first", window[0], window[1]));
  }
  if (run.fermi_levels.empty()) {
    refuse(text("--energy-window: {} has no Fermi level; choose with --bands", run.xml_file.string()));
  }
}

// Applies an energy window, and remembers how near it came to the states that it left out.
class Window {
 public:
  Window(const qe::Run& run, const std::vector<double>& ends) : run_(run), ends_(ends) {}

  bool holds(double eigenvalue, int spin) {
    if (ends_.empty()) return true;
    const double energy = (eigenvalue - run_.fermi_levels[spin]) * ev_per_hartree;
    const double distance = std::max(ends_[0] - energy, energy - ends_[1]);
    if (distance <= least_distance_) {
      least_distance_ = distance;
      nearest_ = energy;
    }
    return distance <= window_slack;
  }

  double nearest() const { return nearest_; }

 private:
  const qe::Run& run_;
  const std::vector<double>& ends_;
  double least_distance_ = HUGE_VAL;
  double nearest_ = 0;
};

}  // namespace

std::vector<State> select_states(const qe::Run& run, const DensityOptions& options) {
  check_meaning(run, options);
  const std::vector<bool> bands = listed("--bands", options.bands, run.bands, "band");
  const std::vector<bool> k_points = listed("--kpoints", options.k_points, run.k_point_count(), "k-point");
  Window window(run, options.energy_window);

  std::vector<State> states;
  bool any_chosen = false;
  bool any_occupied = false;
  for (std::int32_t k = 0; k < run.k_point_count(); ++k) {
    const qe::KPoint& point = run.k_points[k];
    for (int spin = 0; spin < run.spins; ++spin) {
      if (!k_points[k] || !needs_spin(run, build_options(options), spin)) continue;
      for (std::int32_t band = 0; band < run.bands; ++band) {
        const std::int64_t at = spin * run.bands + band;
        if (!bands[band] || !window.holds(point.energies[at], spin)) continue;
        const double occupation = options.occupations ? point.occupations[at] : 1;
        const double weight = occupation * (options.k_weights ? point.weight : 1);
        any_chosen = true;
        any_occupied = any_occupied || occupation != 0;
        if (weight != 0) states.push_back({k, spin, band, weight});
      }
    }
  }

  if (!states.empty()) return states;
  if (!any_chosen) {
    refuse(text("{}: no state lies in the window; the nearest is at {:+.4f} eV from the Fermi level",
                partial_options(options), window.nearest()));
  }
  refuse(any_occupied ? "every chosen k-point has the weight 0; --no-k-weights counts each as 1"
                      : "every chosen state is empty; --no-occupations counts each as full");
}

BuildOptions build_options(const DensityOptions& options) { return {options.symmetrize, options.spin}; }

std::string partial_options(const DensityOptions& options) {
  std::string words;
  if (options.bands) words += " --bands " + *options.bands;
  if (options.k_points) words += " --kpoints " + *options.k_points;
  if (options.spin) words += *options.spin == 0 ? " --spin up" : " --spin down";
  if (!options.energy_window.empty()) words += " --energy-window";
  for (const double end : options.energy_window) words += text(" {}", end);
  if (!options.occupations) words += " --no-occupations";
  if (!options.k_weights) words += " --no-k-weights";
  if (!options.symmetrize) words += " --no-symmetrize";
  return words.erase(0, 1);
}

std::vector<std::string> component_names(const qe::Run& run, const DensityOptions& options) {
  if (options.spin || !run.magnetic) return {"n"};
  if (!run.spinors) return {"n", "mz"};
  return {"n", "mx", "my", "mz"};
}

}  // namespace app
