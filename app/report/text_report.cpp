#include <cstdio>

#include "io.hpp"
#include "qe/periodic_table.hpp"
#include "report/message.hpp"
#include "report/report.hpp"

namespace app {
namespace {

void print_line(const std::string& line) {
  std::fputs((printable(line) + "\n").c_str(), stdout);
  std::fflush(stdout);
}

void print_field(const char* label, const std::string& value) { print_line(text("{:17}{}", label, value)); }

std::string coordinates(const Vector& v) { return text("{:11.6f} {:11.6f} {:11.6f}", v[0], v[1], v[2]); }

std::string energy_text(double energy) { return text("{:.4f} eV", energy * ev_per_hartree); }

// One for each spin.
std::string levels_text(const std::vector<double>& levels) {
  if (energy_text(levels.front()) == energy_text(levels.back())) return energy_text(levels[0]);
  return text("{} for spin up and {} for spin down", energy_text(levels[0]), energy_text(levels[1]));
}

void print_sizes(const qe::Run& run, const Box& box) {
  print_field("run", text("atoms: {}, k-points: {}, spins: {}, bands: {}, symmetry operations: {}",
                          run.crystal.atoms.size(), run.k_points.size(), run.spins, run.bands,
                          run.crystal.operations.size()));
  print_field("grid", text("{} x {} x {}", box[0], box[1], box[2]));
}

void print_energy_zero(const qe::Levels& levels) {
  if (levels.zeros().empty()) return;
  print_field("energy zero", text("{}, the {} level", levels_text(levels.zeros()),
                                  levels.zero_is_highest_occupied() ? "highest occupied" : "Fermi"));
}

std::string kind_of(const qe::Run& run) {
  std::vector<std::string> words;
  const auto add = [&](bool holds, const std::string& word) {
    if (holds) words.push_back(word);
  };
  add(!run.history.calculation.empty(), run.history.calculation);
  add(!run.history.version.empty(), "QE " + run.history.version);
  words.emplace_back(run.ions.paw ? "PAW" : run.augmented ? "ultrasoft" : "norm-conserving");
  add(run.gamma_only, "gamma-only");
  add(run.spins == 2, "collinear spin");
  add(run.spinors, run.magnetic ? "magnetic spinors" : "spinors");
  add(run.ions.spin_orbit, "spin-orbit coupling");
  add(!run.occupations.empty(), "occupations: " + run.occupations);
  return joined(words, ", ");
}

void print_crystal(const qe::Run& run) {
  for (const qe::Species& species : run.ions.species) {
    print_field("species", text("{} is {}, from {}", species.name, qe::element_symbol(species.atomic_number),
                                species.pseudo_file));
  }
  print_line("");
  print_line("cell and atoms, Cartesian, in bohr");
  for (int axis = 0; axis < 3; ++axis)
    print_line(text("  a{:<7}{}", axis + 1, coordinates(run.crystal.cell[axis])));
  for (const Atom& atom : run.crystal.atoms)
    print_line(text("  {:8}{}", atom.species, coordinates(atom.position)));
}

void print_bands(const qe::Run& run, const qe::Levels& levels, std::int64_t k) {
  const qe::KPoint& point = run.k_points[k];
  print_line("");
  print_line(text("k-point {}: {} (fractional), weight {:.6f}", k + 1, coordinates(run.fractional_k(point.k)),
                  point.weight));
  const char* const columns = "          eV  occupation";
  print_line(run.spins == 2 ? text("  band  up{}        down{}", columns + 4, columns + 6)
                            : text("  band{}", columns));
  const std::int64_t homo[] = {levels.homo(k, 0), levels.homo(k, run.spins - 1)};
  for (std::int64_t band = 0; band < run.bands; ++band) {
    std::string line = text("{:6}", band + 1);
    for (int spin = 0; spin < run.spins; ++spin) {
      const char* const name = band + 1 == homo[spin] ? "homo" : band == homo[spin] ? "lumo" : "";
      line += text("{:12.4f}{:12.4f}  {:4}", run.energy(k, spin, band) * ev_per_hartree,
                   point.occupations[spin * run.bands + band], name);
    }
    print_line(line.erase(line.find_last_not_of(' ') + 1));
  }
}

std::string describe_charge(const qe::Run& run, const AugmentationResult& augmentation) {
  if (!augmentation.added) return "none, so this is the band sum: " + augmentation.shortfall;
  std::vector<std::string> names;
  for (const std::filesystem::path file : augmentation.files) names.push_back(file.filename());
  return "added from " + joined(names, ", ") +
         (run.ions.paw ? "; with PAW this is the smooth density, as from pp.x" : "");
}

void print_electrons(const Task& task, const Result& result) {
  if (task.run.augmented && !task.options.stored) {
    print_field("augmentation", describe_charge(task.run, result.augmentation));
  }
  print_field("electrons", text("{:.10f}", result.integrals[0]));
  std::string moment;
  for (std::size_t i = 1; i < result.integrals.size(); ++i) moment += text("{:.10f} ", result.integrals[i]);
  if (!moment.empty()) print_field("magnetisation", moment + "Bohr magnetons");
}

class TextReport final : public Report {
 public:
  void machine(const Machine& machine) override {
    print_field("version", psikern_version());
    print_field("instruction set", psikern_isa_name(machine.cpu.isa));
    print_field("threads", std::to_string(machine.cpu.threads));
    int index = 0;
    for (const psikern_cuda_device_info& gpu : machine.gpus) {
      print_field("GPU", text("{}: {}, compute capability {}.{}, {} multiprocessors, {} MiB", index++,
                              gpu.name, gpu.compute_capability / 10, gpu.compute_capability % 10,
                              gpu.multiprocessors, gpu.memory_bytes >> 20));
    }
    if (machine.gpus.empty()) print_field("GPU", text("none ({})", machine.why_no_gpu));
  }

  void preparation(const Preparation& done) override {
    print_field("back end", done.back_end);
    for (const auto& [kernel, path] : done.paths)
      print_field("kernel", text("{}, on the {} path", kernel, path));
    print_field("time", text("{:.2f} s", done.seconds));
  }

  void description(const Description& description) override {
    const qe::Run& run = description.run;
    const qe::Levels& levels = description.levels;
    print_field("kind", kind_of(run));
    print_sizes(run, run.dense_box);
    print_field("files",
                text("wavefunctions: {}, stored density: {}", description.has_wavefunctions ? "yes" : "no",
                     description.has_stored_density ? "yes" : "no"));
    print_field("electrons", text("{:g}", run.electrons));
    if (!run.fermi_levels.empty()) print_field("Fermi level", levels_text(run.fermi_levels));
    print_energy_zero(levels);
    const auto [top, bottom] = levels.edges();
    if (top) print_field("highest occupied", energy_text(*top));
    if (bottom) print_field("lowest empty", energy_text(*bottom));
    if (const std::optional<double> gap = levels.gap()) {
      print_field("gap", *gap > 0 ? energy_text(*gap) + ", over the stored k-points" : "none");
    }
    print_crystal(run);
    for (std::int64_t k = 0; k < run.k_point_count(); ++k) print_bands(run, levels, k);
  }

  void task(const Task& task) override {
    const qe::Run& run = task.run;
    print_sizes(run, task.box);
    if (task.options.stored) {
      print_field("source", "QE's stored density");
    } else if (!task.options.absolute_window) {
      print_energy_zero(task.levels);
    }
    if (!task.partial_options.empty() && !task.options.stored) {
      print_field("states", text("{} of {} ({})", task.states, run.k_point_count() * run.spins * run.bands,
                                 task.partial_options));
    }
    print_field("back end",
                task.back_ends[0] + (task.options.single_precision() ? ", single precision" : ""));
    if (task.back_ends.size() > 1) print_field("ranks", std::to_string(task.back_ends.size()));
  }

  void result(const Task& task, const Result& result) override {
    if (task.quantity == Quantity::kinetic_energy_density) {
      print_field("kinetic energy", text("{:.10f} Ry", result.integrals[0]));
    } else {
      print_electrons(task, result);
    }
    if (result.comparison) {
      print_field("error",
                  text("{:.1e} (relative L2, against QE's stored density)", result.comparison->error));
    }
    if (task.options.output) print_field("written", *task.options.output);
    print_field("time", text("{:.3f} s", result.seconds));
    if (!result.planar_average || result.table_is_written) return;
    print_line("");
    for (const std::string& line : as_table(*result.planar_average, task.components)) print_line(line);
  }

  void orbitals(const Task& task, const std::vector<OrbitalFile>& files, double seconds) override {
    print_field("parts", joined(task.components, ", "));
    for (const OrbitalFile& file : files) {
      const State& state = file.state;
      print_field("written", text("{}, at {}", file.path,
                                  energy_text(task.run.energy(state.k_point, state.spin, state.band))));
    }
    print_field("time", text("{:.3f} s", seconds));
  }
};

}  // namespace

std::unique_ptr<Report> text_report() { return std::make_unique<TextReport>(); }

}  // namespace app
