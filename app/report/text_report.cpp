#include <cstdio>

#include "io.hpp"
#include "report/message.hpp"
#include "report/report.hpp"

namespace app {
namespace {

void print_field(const char* label, const std::string& value) {
  std::fputs(text("{:17}{}\n", label, printable(value)).c_str(), stdout);
  std::fflush(stdout);
}

std::string describe_charge(const qe::Run& run, const AugmentationResult& augmentation) {
  if (!augmentation.added) return "none, so this is the band sum: " + augmentation.shortfall;
  std::vector<std::string> names;
  for (const std::filesystem::path file : augmentation.files) names.push_back(file.filename());
  return "added from " + joined(names, ", ") +
         (run.ions.paw ? "; with PAW this is the smooth density, as from pp.x" : "");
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

  void task(const Task& task) override {
    const qe::Run& run = task.run;
    print_field("run", text("atoms: {}, k-points: {}, spins: {}, bands: {}, symmetry operations: {}",
                            run.crystal.atoms.size(), run.k_points.size(), run.spins, run.bands,
                            run.crystal.operations.size()));
    print_field("grid", text("{} x {} x {}", run.dense_box[0], run.dense_box[1], run.dense_box[2]));
    if (!task.partial_options.empty()) {
      print_field("states", text("{} of {} ({})", task.states, run.k_point_count() * run.spins * run.bands,
                                 task.partial_options));
    }
    print_field("back end",
                task.back_ends[0] + (task.options.single_precision() ? ", single precision" : ""));
    if (task.back_ends.size() > 1) print_field("ranks", std::to_string(task.back_ends.size()));
  }

  void result(const Task& task, const Result& result) override {
    if (task.run.augmented) print_field("augmentation", describe_charge(task.run, result.augmentation));
    print_field("electrons", text("{:.10f}", result.integrals[0]));
    std::string moment;
    for (std::size_t i = 1; i < result.integrals.size(); ++i) moment += text("{:.10f} ", result.integrals[i]);
    if (!moment.empty()) print_field("magnetisation", moment + "Bohr magnetons");
    if (result.comparison) {
      print_field("error",
                  text("{:.1e} (relative L2, against QE's stored density)", result.comparison->error));
    }
    if (task.options.output) print_field("written", *task.options.output);
    print_field("time", text("{:.3f} s", result.seconds));
  }
};

}  // namespace

std::unique_ptr<Report> text_report() { return std::make_unique<TextReport>(); }

}  // namespace app
