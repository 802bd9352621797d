#include "planewave/gpu/cost.hpp"

#include <algorithm>

#include "gpu/runtime.hpp"
#include "planewave/box.hpp"

namespace psk::planewave {
namespace {

// Arithmetic instructions of a butterfly, by radix. No axis has a factor 17 or 19.
constexpr int butterfly_instructions[max_gpu_radix + 1] = {0,   0,   4,   14,  16,  36,  40, 66,  52, 100, 92,
                                                           150, 104, 204, 160, 178, 152, 0,  236, 0,  224};

// What a block does for one unit, counted in warps.
struct Work {
  double accesses = 0;    // cycles of the shared-memory and L1 pipeline
  double arithmetic = 0;  // instructions
  double serial = 0;      // both of these, along the path of one warp
  double loads = 0;       // from the slab, along the path of one warp

  void add(const Shape& shape, int side, Axis axis, int stage) {
    const GpuLine& line = shape.line[side][axis];
    const int lines = axis == y_axis ? shape.line[side][x_axis].width : shape.line[side][y_axis].length;
    const int radix = line.radix[stage];
    const bool refolded = traits_of(shape.kernel).pairs();
    const int inputs = refolded ? radix : line.inputs(stage);
    const bool first = axis == y_axis && stage == 0;
    const bool last = axis == x_axis && stage == line.stages - 1;
    const int twiddles =
        (line.span(stage) > 1 ? radix - 1 : 0) + (first && line.folds > 1 && !refolded ? inputs : 0);
    const double conflicts = lines % 8 == 0 ? 1 : 1 + std::min(1.0, 6.0 / lines);
    const double own_accesses =
        4 * conflicts * ((first ? 0 : inputs) + (last ? 0 : radix)) + 2 * twiddles + (first ? 5 * inputs : 0);
    const double own_arithmetic = butterfly_instructions[radix] + 4 * (twiddles + (last ? radix : 0)) + 10;
    const int warps =
        ceil_div(traits_of(shape.kernel).functions * lines * line.length / radix, gpu::warp_size);
    const int rounds = ceil_div(warps * gpu::warp_size, shape.planes.threads);
    accesses += warps * own_accesses;
    arithmetic += warps * own_arithmetic;
    serial += rounds * (own_accesses + own_arithmetic);
    loads += first ? rounds * inputs : 0;
  }
};

int longest_radix(const GpuLine& line, int stages) {
  return stages == 0 ? 0 : *std::max_element(line.radix, line.radix + stages);
}

// The field's values, and the larger of the last butterflies and `per_leg` numbers for each leg of another.
int plane_registers(const Shape& shape, int per_leg) {
  const KernelTraits traits = traits_of(shape.kernel);
  const GpuLine& y = shape.line[inward][y_axis];
  const GpuLine& x = shape.line[inward][x_axis];
  const int last = x.radix[x.stages - 1];
  const int values = ceil_div(y.length * x.length / last, shape.planes.threads) * last * traits.components;
  const int other = larger(longest_radix(y, y.stages), longest_radix(x, x.stages - 1));
  const int value_bytes = traits.accumulates() || traits.pairs() ? shape.stored_bytes : shape.real_bytes;
  return values * value_bytes / 4 +
         larger((traits.pairs() ? 3 : 2 * traits.functions) * last, per_leg * other) * shape.real_bytes / 4 +
         28;
}

// Beyond its share of the registers a thread spills; given room, it also loads its twiddles early.
int spilled_registers(const Shape& shape) {
  const int warps = ceil_div(shape.planes.blocks * shape.planes.threads / gpu::warp_size, schedulers);
  const int share = smaller(255, registers_per_scheduler / gpu::warp_size / warps / 8 * 8);
  return larger(0, plane_registers(shape, 3) - 4 - share);
}

}  // namespace

int longest_radix(const GpuLine& line) { return longest_radix(line, line.stages); }

int plane_registers(const Shape& shape) { return plane_registers(shape, 2); }

int column_registers(const Shape& shape) {
  return longest_radix(shape.line[inward][z_axis]) * shape.stored_bytes / 2 + 32;
}

int turn_registers(const Shape& shape) {
  const GpuLine& z = shape.line[outward][z_axis];
  return std::max({2 * longest_radix(z), 3 * z.last_radix(), 2 * shape.folds()}) * shape.real_bytes / 4 + 32;
}

// The weights are a least-squares fit to 405 timings of double-precision shapes on an H100, good to 6%.
double predicted_time(const Shape& shape) {
  const KernelTraits traits = traits_of(shape.kernel);
  Work work;
  for (const int side : {inward, outward}) {
    if (!(side == inward ? traits.from_sphere : traits.to_sphere)) continue;
    for (const Axis axis : {y_axis, x_axis}) {
      for (int stage = 0; stage < shape.line[side][axis].stages; ++stage) work.add(shape, side, axis, stage);
    }
  }
  const double size = shape.real_bytes / 8.0;
  const double sides = traits.from_sphere && traits.to_sphere ? 2 : 1;
  const double blocks = shape.planes.blocks;
  const int folds = shape.folds();
  const double warps = static_cast<double>(shape.planes.threads) / gpu::warp_size;
  const double per_block =
      size * (0.97 * work.accesses + 1.2 * work.arithmetic + work.serial * (3.5 / blocks + 0.4 * warps)) +
      28 * work.loads / sides / blocks + 6.5 * spilled_registers(shape) * warps;
  const double barriers = 0.96 * sides * traits.functions * size / blocks;
  const double unfolding = traits.pairs() ? size * (folds == 1 ? 0 : 3 + 16.0 / (shape.turn_columns * size))
                           : traits.to_sphere
                               ? traits.functions * size * (folds == 1 ? 1.6 : 2.3 + 0.33 * folds)
                               : 0;
  return per_block / (shape.line[inward][y_axis].length * shape.line[inward][x_axis].length) + barriers +
         unfolding;
}

}  // namespace psk::planewave
