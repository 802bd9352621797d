// nlohmann/json compiles slowly, so no other file includes it. docs/command.md lists the keys.
#include <cstdio>
#include <nlohmann/json.hpp>

#include "io.hpp"
#include "report/report.hpp"

namespace app {
namespace {

using Json = nlohmann::json;

Json describe(const qe::Run& run) {
  std::vector<double> fermi_levels = run.fermi_levels;
  for (double& level : fermi_levels) level *= ev_per_hartree;
  return {{"xml", run.xml_file.string()},
          {"atoms", run.crystal.atoms.size()},
          {"volume", run.crystal.volume()},
          {"k_points", run.k_points.size()},
          {"spins", run.spins},
          {"bands", run.bands},
          {"electrons", run.electrons},
          {"fermi_levels_ev", fermi_levels},
          {"symmetry_operations", run.crystal.operations.size()},
          {"gamma_only", run.gamma_only},
          {"spinors", run.spinors},
          {"augmented", run.augmented}};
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

  void task(const Task& task) override {
    root_["run"] = describe(task.run);
    root_["grid"] = task.run.dense_box;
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
    root_["electrons"] = result.integrals[0];
    root_["magnetization"] = std::vector<double>(result.integrals.begin() + 1, result.integrals.end());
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
  Json root_;
  std::vector<std::string> warnings_;
};

}  // namespace

std::unique_ptr<Report> json_report() { return std::make_unique<JsonReport>(); }

}  // namespace app
