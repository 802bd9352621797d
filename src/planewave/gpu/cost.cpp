#include "planewave/gpu/cost.hpp"

#include <algorithm>

#include "gpu/runtime.hpp"
#include "planewave/box.hpp"

namespace psk::planewave {
namespace {

// Arithmetic instructions of a butterfly, by radix.
constexpr int butterfly_instructions[] = {0,   0,   4,   14,  16,  36,  40,  66,  52,  100, 92,
                                          150, 104, 204, 160, 178, 152, 999, 236, 999, 224};

int longest_radix(const GpuLine& line) { return *std::max_element(line.radix, line.radix + line.stages); }

struct Load {
  double arithmetic = 0, shared = 0, alone = 0;
};

}  // namespace

int plane_registers(const Shape& shape) {
  const KernelTraits traits = traits_of(shape.kernel);
  const GpuLine& x = shape.line[x_axis];
  const int last = x.radix[x.stages - 1];
  const int rounds = ceil_div(shape.line[y_axis].length * x.length / last, shape.plane_threads);
  const int legs = std::max({longest_radix(shape.line[y_axis]), longest_radix(x), traits.waves * last});
  return (rounds * last * traits.components + 2 * legs) * shape.real_bytes / 4 + 28;
}

int column_registers(const Shape& shape) {
  return longest_radix(shape.line[z_axis]) * shape.real_bytes / 2 + 48;
}

double predicted_cycles(const Shape& shape) {
  const KernelTraits traits = traits_of(shape.kernel);
  const GpuLine& y = shape.line[y_axis];
  const GpuLine& x = shape.line[x_axis];
  const double size = shape.real_bytes / 8.0;
  const int directions = traits.forward && traits.back ? 2 : 1;
  Load load;
  for (const int axis : {y_axis, x_axis}) {
    const GpuLine& line = shape.line[axis];
    const int lines = axis == y_axis ? x.width : y.length;
    for (int stage = 0; stage < line.stages; ++stage) {
      const int radix = line.radix[stage];
      const int inputs = line.inputs(stage);
      const bool last = axis == x_axis && stage == line.stages - 1;
      const bool folded = stage == 0 && line.folds > 1;
      const int twiddles = (line.span(stage) > 1 ? radix - 1 : 0) + (folded ? inputs : 0);
      const double instructions = butterfly_instructions[radix] + 4 * twiddles + (last ? 4 * radix : 0) + 10;
      const double conflicts = lines % 8 == 0 ? 1 : 1 + std::min(1.0, 6.0 / lines);
      const double accesses = 4 * conflicts * (inputs + (last ? 0 : radix)) + 1.5 * twiddles;
      const int warps = ceil_div(traits.waves * lines * line.length / radix, gpu::warp_size);
      const int rounds = ceil_div(warps * gpu::warp_size, shape.plane_threads);
      load.arithmetic += warps * instructions * size / 2;
      load.shared += warps * accesses * size;
      load.alone += size * (ceil_div(warps, 4) * instructions * 2 + warps * accesses) +
                    rounds * (axis == y_axis && stage == 0 ? 600 : 100);
    }
  }
  const double busiest = std::max(load.arithmetic, load.shared);
  const double cycles =
      directions * (busiest + (load.alone - busiest) / shape.plane_blocks) / (y.length * x.length);
  const double traffic = (traits.back ? 0.16 * (smaller(y.folds, 3) + 0.3 * y.folds) : 0) + 0.02 * y.folds;
  return cycles + size * traffic;
}

}  // namespace psk::planewave
