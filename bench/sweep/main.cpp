// Writes a line of JSON for each shape that it has timed; fit.py makes the planner's weights of them.
#include <CLI/CLI.hpp>
#include <cstring>
#include <iostream>
#include <nlohmann/json.hpp>

#include "context/context.hpp"
#include "sweep/sweep.hpp"

namespace {

using namespace bench::sweep;
using nlohmann::json;
using psk::Index;

using ShapeNumbers = std::array<int, sizeof(Shape) / sizeof(int)>;

std::string describe(const Shape& shape, Part part) {
  const auto stages = [](const GpuLine& line) {
    return json(std::vector(line.radix, line.radix + line.stages)).dump();
  };
  const Occupancy occupancy = part == Part::turn ? shape.turn : shape.planes;
  return (shape.split() ? "sheets of " + std::to_string(shape.sheet_rows)
                        : std::to_string(shape.folds()) + " folds") +
         (shape.merged != 0 ? ", merged, " : ", ") +
         (part == Part::turn
              ? "z " + stages(shape.line[outward][z_axis]) + ", " + std::to_string(shape.turn_columns) +
                    " columns"
              : "y " + stages(shape.line[inward][y_axis]) + ", x " + stages(shape.line[inward][x_axis])) +
         ", " + std::to_string(occupancy.blocks) + " x " + std::to_string(occupancy.threads);
}

void print_with_terms(json record) {
  constexpr const char* models[] = {"one_way", "both_ways", "pairs", "turn"};
  Shape shape = {};
  std::memcpy(&shape, record["shape"].get<ShapeNumbers>().data(), sizeof shape);
  const Part part = record["part"];
  record["model"] = models[static_cast<int>(model_of(shape, part))];
  record["real_bytes"] = shape.real_bytes;
  record["terms"] = terms_of(shape, part);
  record["description"] = describe(shape, part);
  std::cout << record << '\n' << std::flush;
}

struct Options {
  std::vector<Kernel> kernels = {Kernel::density, Kernel::potential, Kernel::exchange};
  std::vector<Index> sides = {48, 60, 72, 90, 96, 108, 128, 144, 180};
  int count = 16;
  bool single = false;
};

void sweep(const Options& options) {
  psikern::context_options roomy;
  roomy.scratch_limit = Index{8} << 30;
  psikern::context ctx = psikern::context::cuda(0, nullptr, roomy);
  const psk::gpu::Limits limits = *ctx.handle()->queue().limits;
  psikern_grid_options precision = {};
  precision.precision = options.single ? PSIKERN_FLOAT32 : PSIKERN_FLOAT64;
  std::vector<Trial> trials;
  for (const Index side : options.sides) {
    const Index extents[] = {side, side, side};
    for (const Kernel kernel : options.kernels) {
      const std::vector<Trial> more = sample(checked_box(extents, precision), kernel, limits, options.count);
      trials.insert(trials.end(), more.begin(), more.end());
    }
  }
  compile(trials, limits);
  for (const Trial& trial : trials) {
    ShapeNumbers numbers = {};
    std::memcpy(numbers.data(), &trial.shape, sizeof(Shape));
    print_with_terms({{"compute_capability", limits.compute_capability},
                      {"box", trial.box.text()},
                      {"shape", numbers},
                      {"part", trial.part},
                      {"picoseconds", measure(ctx, trial)}});
  }
}

}  // namespace

int main(int argc, char** argv) try {
  Options options;
  bool again = false;
  const std::map<std::string, Kernel> kernels = {
      {"density", Kernel::density}, {"potential", Kernel::potential}, {"exchange", Kernel::exchange}};
  CLI::App program("Times shapes of the fused GPU kernels.");
  program.add_option("--kernels", options.kernels)->transform(CLI::CheckedTransformer(kernels));
  program.add_option("--sides", options.sides, "Of the cubic boxes")->check(CLI::PositiveNumber);
  program.add_option("--count", options.count, "Shapes for each box and kernel")->check(CLI::PositiveNumber);
  program.add_flag("--single", options.single, "In single precision");
  program.add_flag("--again", again, "Read earlier lines, and renew their terms; needs no GPU");
  CLI11_PARSE(program, argc, argv);
  if (!again) sweep(options);
  for (std::string line; again && std::getline(std::cin, line);) print_with_terms(json::parse(line));
  return 0;
} catch (const std::exception& error) {
  std::cerr << "psikern-sweep: " << error.what() << '\n';
  return 1;
}
