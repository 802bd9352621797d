// nlohmann/json compiles slowly, so no other file includes it. docs/scripting.md lists the keys.
#include <cstdio>
#include <nlohmann/json.hpp>

#include "io.hpp"
#include "qe/periodic_table.hpp"
#include "report/report.hpp"

namespace app {
namespace {

using Json = nlohmann::json;

std::vector<double> in_ev(std::vector<double> energies) {
  for (double& energy : energies) energy *= ev_per_hartree;
  return energies;
}

Json in_ev(std::optional<double> energy) { return energy ? Json(*energy * ev_per_hartree) : Json(); }

Json or_null(const std::string& word) { return word.empty() ? Json() : Json(word); }

Json describe(const qe::Run& run) {
  return {{"xml", run.xml_file.string()},
          {"calculation", or_null(run.history.calculation)},
          {"atoms", run.crystal.atoms.size()},
          {"volume", run.crystal.volume()},
          {"k_points", run.k_points.size()},
          {"spins", run.spins},
          {"bands", run.bands},
          {"electrons", run.electrons},
          {"fermi_levels_ev", in_ev(run.fermi_levels)},
          {"symmetry_operations", run.crystal.operations.size()},
          {"gamma_only", run.gamma_only},
          {"spinors", run.spinors},
          {"augmented", run.augmented}};
}

Json describe_atoms(const Crystal& crystal) {
  Json atoms = Json::array();
  for (const Atom& atom : crystal.atoms) {
    atoms.push_back({{"label", atom.species},
                     {"element", qe::element_symbol(atom.atomic_number)},
                     {"atomic_number", atom.atomic_number},
                     {"position_bohr", atom.position}});
  }
  return atoms;
}

// A list for each spin.
Json by_spin(const qe::Run& run, const std::vector<double>& values) {
  Json lists = Json::array();
  for (auto first = values.begin(); first != values.end(); first += run.bands) {
    lists.push_back(std::vector<double>(first, first + run.bands));
  }
  return lists;
}

Json describe_k_points(const qe::Run& run, const qe::Levels& levels) {
  Json points = Json::array();
  for (std::int64_t k = 0; k < run.k_point_count(); ++k) {
    const qe::KPoint& point = run.k_points[k];
    std::vector<std::int64_t> homo(run.spins);
    for (int spin = 0; spin < run.spins; ++spin) homo[spin] = levels.homo(k, spin);
    points.push_back({{"fractional", run.fractional_k(point.k)},
                      {"weight", point.weight},
                      {"plane_waves", point.plane_waves},
                      {"eigenvalues_ev", by_spin(run, in_ev(point.energies))},
                      {"occupations", by_spin(run, point.occupations)},
                      {"homo", homo}});
  }
  return points;
}

class JsonReport final : public Report {
 public:
  void machine(const Machine& machine) override {
    root_["instruction_set"] = psikern_isa_name(machine.cpu.isa);
    root_["threads"] = machine.cpu.threads;
    Json& gpus = root_["gpus"] = Json::array();
    for (const psikern_cuda_device_info& gpu : machine.gpus) {
      gpus.push_back({{"name", std::string(gpu.name)},
                      {"compute_capability", gpu.compute_capability},
                      {"multiprocessors", gpu.multiprocessors},
                      {"memory_bytes", gpu.memory_bytes}});
    }
  }

  void preparation(const Preparation& done) override {
    root_["back_ends"] = Json::array({done.back_end});
    for (const auto& [kernel, path] : done.paths) root_["paths"][kernel] = path;
    root_["seconds"] = done.seconds;
  }

  void description(const Description& description) override {
    const qe::Run& run = description.run;
    const qe::Levels& levels = description.levels;
    add_run(run, levels);
    root_["grid"] = run.dense_box;
    root_["qe_version"] = or_null(run.history.version);
    root_["occupations_kind"] = or_null(run.occupations);
    root_["has_wavefunctions"] = description.has_wavefunctions;
    root_["has_stored_density"] = description.has_stored_density;
    Json& all_species = root_["species"] = Json::array();
    for (const qe::Species& species : run.ions.species) {
      all_species.push_back({{"label", species.name},
                             {"element", qe::element_symbol(species.atomic_number)},
                             {"pseudopotential", species.pseudo_file}});
    }
    root_["k_points"] = describe_k_points(run, levels);
    const qe::BandEdges edges = levels.edges();
    root_["band_edges"] = {{"highest_occupied_ev", in_ev(edges.highest_occupied)},
                           {"lowest_empty_ev", in_ev(edges.lowest_empty)},
                           {"gap_ev", in_ev(levels.gap())}};
  }

  void task(const Task& task) override {
    constexpr const char* quantities[] = {"density", "kinetic_energy_density", "orbitals"};
    add_run(task.run, task.levels);
    root_["quantity"] = quantities[static_cast<int>(task.quantity)];
    root_["stored"] = task.options.stored;
    root_["grid"] = task.box;
    root_["components"] = task.components;
    root_["partial"] = !task.partial_options.empty();
    root_["states"] = task.states;
    root_["symmetrized"] = task.symmetrized;
    root_["precision"] = task.options.precision;
    root_["device"] = task.context.device.type == PSIKERN_DEVICE_CUDA ? "cuda" : "cpu";
    root_["threads"] = task.context.threads;
    root_["ranks"] = task.back_ends.size();
    root_["back_ends"] = task.back_ends;
  }

  void result(const Task& task, const Result& result) override {
    if (task.quantity == Quantity::kinetic_energy_density) {
      root_["kinetic_energy_ry"] = result.integrals[0];
    } else {
      root_["electrons"] = result.integrals[0];
      root_["magnetization"] = std::vector<double>(result.integrals.begin() + 1, result.integrals.end());
    }
    if (const auto& average = result.planar_average) {
      root_["planar_average"] = {
          {"axis", average->axis + 1}, {"distances_bohr", average->distances}, {"values", average->values}};
    }
    root_["augmentation_added"] = result.augmentation.added;
    root_["missing_electrons"] = result.augmentation.missing_electrons;
    root_["pseudopotentials"] = result.augmentation.files;
    root_["check"] = nullptr;
    if (const auto& check = result.comparison) {
      root_["check"] = {
          {"passed", check->passed}, {"relative_error", check->error}, {"tolerance", check->tolerance}};
    }
    root_["output"] = task.options.output ? Json(*task.options.output) : Json();
    root_["seconds"] = result.seconds;
  }

  void orbitals(const Task& task, const std::vector<OrbitalFile>& files, double seconds) override {
    const qe::Run& run = task.run;
    Json& list = root_["orbitals"] = Json::array();
    for (const OrbitalFile& file : files) {
      const auto& [k, spin, band, weight] = file.state;
      list.push_back({{"k_point", k + 1},
                      {"k_fractional", run.fractional_k(run.k_points[k].k)},
                      {"spin", or_null(run.spins == 2 ? spin_name(spin) : "")},
                      {"band", band + 1},
                      {"eigenvalue_ev", in_ev(run.energy(k, spin, band))},
                      {"occupation", run.k_points[k].occupations[spin * run.bands + band]},
                      {"norm", file.norm},
                      {"share_written", file.share},
                      {"output", file.path}});
    }
    root_["seconds"] = seconds;
  }

  void warning(const std::string& message) override { warnings_.push_back(message); }

  void end(const Failure* error) override {
    root_["version"] = psikern_version();
    root_["warnings"] = warnings_;
    root_["exit_status"] = static_cast<int>(error != nullptr ? error->status() : success);
    root_["error"] = error != nullptr ? Json(error->what()) : Json();
    // In ASCII, so that no reader needs to know the encoding. A file's name need not be valid UTF-8.
    std::puts(root_.dump(2, ' ', true, Json::error_handler_t::replace).c_str());
  }

 private:
  void add_run(const qe::Run& run, const qe::Levels& levels) {
    root_["run"] = describe(run);
    root_["cell_bohr"] = run.crystal.cell;
    root_["atoms"] = describe_atoms(run.crystal);
    root_["energy_zero"] = nullptr;
    if (levels.zeros().empty()) return;
    root_["energy_zero"] = {{"ev", in_ev(levels.zeros())},
                            {"kind", levels.zero_is_highest_occupied() ? "highest_occupied" : "fermi_level"}};
  }

  Json root_;
  std::vector<std::string> warnings_;
};

}  // namespace

std::unique_ptr<Report> json_report() { return std::make_unique<JsonReport>(); }

}  // namespace app
