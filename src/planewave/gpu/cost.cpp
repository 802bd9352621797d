#include "planewave/gpu/cost.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "planewave/box.hpp"

namespace psk::planewave {
namespace {

// Arithmetic instructions of a butterfly, by radix. No axis has a factor 17 or 19.
constexpr int butterfly_instructions[max_gpu_radix + 1] = {0,   0,   4,   14,  16,  36,  40, 66,  52, 100, 92,
                                                           150, 104, 204, 160, 178, 152, 0,  236, 0,  224};

// What a block does for one unit, counted in warps.
struct Work {
  double accesses = 0;                       // cycles of the shared-memory and L1 pipeline
  double arithmetic = 0;                     // instructions
  double serial = 0;                         // both of these, along the path of one warp
  double first_rounds = 0, last_rounds = 0;  // of the stages that wait for memory
  double phases = 0;
  double loads = 0;  // from the slab, along the path of one warp

  void add(const Shape& shape, int side, Axis axis, int stage) {
    const GpuLine& line = shape.line[side][axis];
    const int lines = axis == y_axis ? shape.line[side][x_axis].width : shape.rows();
    const int radix = line.radix[stage];
    const bool refolded = traits_of(shape.kernel).pairs();
    const int inputs = refolded ? radix : line.inputs(stage);
    const bool first = axis == (shape.split() ? x_axis : y_axis) && stage == 0;
    const bool last = axis == x_axis && stage == line.stages - 1;
    const int twiddles =
        (line.span(stage) > 1 ? radix - 1 : 0) + (first && line.folds > 1 && !refolded ? inputs : 0);
    const int height =
        shape.merged != 0 && axis == x_axis && stage == 0 ? shape.line[side][y_axis].last_radix() : 1;
    const int side_by_side = lines / height;
    const double conflicts = side_by_side % 8 == 0 ? 1 : 1 + std::min(1.0, 6.0 / side_by_side);
    const double own_accesses = height * (4 * conflicts * ((first ? 0 : inputs) + (last ? 0 : radix)) +
                                          2 * twiddles + (first ? 5 * inputs : 0));
    const double own_arithmetic =
        height * (butterfly_instructions[radix] + 4 * (twiddles + (last ? radix : 0))) +
        inputs * butterfly_instructions[height] + 10;
    const int warps =
        ceil_div(traits_of(shape.kernel).functions * side_by_side * line.length / radix, gpu::warp_size);
    const int rounds = ceil_div(warps * gpu::warp_size, shape.planes.threads);
    accesses += warps * own_accesses;
    arithmetic += warps * own_arithmetic;
    serial += rounds * (own_accesses + own_arithmetic);
    loads += first ? rounds * inputs : 0;
    first_rounds += first ? rounds : 0;
    last_rounds += last ? rounds : 0;
    ++phases;
  }
};

// The field's values, and the larger of the last butterflies and `per_leg` numbers for each leg of another.
int plane_registers(const Shape& shape, int per_leg) {
  const KernelTraits traits = traits_of(shape.kernel);
  const GpuLine& y = shape.line[inward][y_axis];
  const GpuLine& x = shape.line[inward][x_axis];
  const int last = x.radix[x.stages - 1];
  const int values =
      ceil_div(shape.rows() * x.length / last, shape.planes.threads) * last * traits.components;
  const int other = larger(shape.split() ? 0 : y.longest_radix(), x.longest_radix(1));
  const int merged = shape.merged != 0 ? 2 * merged_values(shape) + (per_leg - 1) * x.radix[0] : 0;
  const int value_bytes = traits.accumulates() || traits.pairs() ? shape.stored_bytes : shape.real_bytes;
  return values * value_bytes / 4 +
         std::max({(traits.pairs() ? 3 : 2 * traits.functions) * last, per_leg * other, merged}) *
             shape.real_bytes / 4 +
         28;
}

// Beyond its share of the registers a thread spills.
int spilled_registers(int wanted, Occupancy occupancy) {
  const int warps = ceil_div(occupancy.blocks * occupancy.threads / gpu::warp_size, schedulers);
  return larger(0, wanted - smaller(255, registers_per_scheduler / gpu::warp_size / warps / 8 * 8));
}

// Shared memory is taken from the L1 cache, which holds the loads that are in flight. That tells only once
// little is left.
double crowding(const Shape& shape, Entry entry) {
  return std::pow(shape.occupancy(entry).blocks * shape.shared_bytes(entry) / 262144.0, 4);
}

Terms plane_terms(const Shape& shape) {
  const KernelTraits traits = traits_of(shape.kernel);
  Work work;
  for (const int side : {inward, outward}) {
    if (!(side == inward ? traits.from_sphere : traits.to_sphere)) continue;
    const int y_stages = shape.split() ? 0 : shape.line[side][y_axis].stages - shape.merged;
    for (int stage = 0; stage < y_stages; ++stage) work.add(shape, side, y_axis, stage);
    for (int stage = 0; stage < shape.line[side][x_axis].stages; ++stage)
      work.add(shape, side, x_axis, stage);
  }
  const double points =
      1.0 * shape.line[inward][y_axis].extent() * shape.line[inward][x_axis].length / shape.parts();
  const double size = shape.real_bytes / 8.0;
  const double blocks = shape.planes.blocks;
  const double warps = static_cast<double>(shape.planes.threads) / gpu::warp_size;
  // Given room, a thread also loads its twiddles early.
  const int spilled = spilled_registers(plane_registers(shape, 3) - 4, shape.planes);
  const double whole = traits.functions * size;
  const double unfolded = traits.to_sphere ? whole : 0;
  const double window = 1.0 * (shape.line[inward][x_axis].width + shape.line[outward][x_axis].width) /
                        shape.line[inward][x_axis].length;
  const double split = shape.split() ? whole * window : 0;
  return {size * work.accesses / points,
          size * work.arithmetic / points,
          size * work.serial / blocks / points,
          size * work.serial * warps / points,
          work.loads / blocks / points,
          spilled * warps / points,
          whole / blocks,
          unfolded,
          shape.folds() > 1 ? unfolded : 0,
          shape.folds() > 1 ? unfolded * shape.folds() : 0,
          work.first_rounds / blocks / points,
          work.last_rounds / blocks / points,
          work.phases / blocks / points,
          whole / (blocks * warps),
          whole,
          spilled_registers(plane_registers(shape, 4), shape.planes) * warps / points,
          split,
          split / larger(shape.sheet_rows, 1),
          whole * shape.merged,
          whole * shape.folds(),
          whole * crowding(shape, Entry::planes)};
}

Terms turn_terms(const Shape& shape) {
  const GpuLine& z = shape.line[outward][z_axis];
  const int folds = shape.folds();
  const int points = folds * z.length * shape.turn_columns;
  const double blocks = shape.turn.blocks;
  const double warps = static_cast<double>(shape.turn.threads) / gpu::warp_size;
  double arithmetic = 0;  // instructions of all warps
  double serial = 0;      // and of one
  double rounds = 0;
  const auto add = [&](int radix, int times) {
    const double own = times * (butterfly_instructions[radix] + 10 * radix);
    arithmetic += own * ceil_div(points / radix, gpu::warp_size);
    serial += own * ceil_div(points / radix, shape.turn.threads);
    rounds += times * ceil_div(points / radix, shape.turn.threads);
  };
  for (int stage = 0; stage < z.stages; ++stage) add(z.radix[stage], 2);
  if (folds > 1) add(folds, 2);
  const double folded = folds > 1 ? 1 : 0;
  const double run = 2.0 * shape.real_bytes * shape.turn_columns;  // bytes
  const double size = shape.real_bytes / 8.0;
  return {size,
          size * folded,
          size * (z.stages - 1 + folded),
          size * arithmetic / points,
          serial / blocks / points,
          serial * warps / points,
          rounds / blocks / points,
          1 / blocks / points,
          size / blocks,
          size / (blocks * blocks),
          size / (blocks * warps),
          size / run,
          size / (run * run),
          size * run,
          spilled_registers(turn_registers(shape) + z.longest_radix() * shape.real_bytes / 4, shape.turn) *
              warps / points,
          size * folds,
          size * crowding(shape, Entry::turn),
          size / z.last_radix()};
}

struct Fit {
  int compute_capability;
  int real_bytes;
  Model model;
  Terms weights;
};

constexpr Fit fits[] = {
#include "planewave/gpu/weights.inc"
};

}  // namespace

int merged_values(const Shape& shape) {
  return shape.line[inward][y_axis].last_radix() *
         larger(shape.line[inward][x_axis].inputs(0), shape.line[outward][x_axis].inputs(0));
}

int plane_registers(const Shape& shape) { return plane_registers(shape, 2); }

int lone_registers(const Shape& shape, const GpuLine& line) {
  return line.longest_radix() * shape.stored_bytes / 2 + 32;
}

int turn_registers(const Shape& shape) {
  const GpuLine& z = shape.line[outward][z_axis];
  return std::max({2 * z.longest_radix(), 3 * z.last_radix(), 3 * shape.folds()}) * shape.real_bytes / 4 + 32;
}

Model model_of(const Shape& shape, Part part) {
  const KernelTraits traits = traits_of(shape.kernel);
  if (traits.pairs()) return part == Part::turn ? Model::turn : Model::pairs;
  return traits.from_sphere && traits.to_sphere ? Model::both_ways : Model::one_way;
}

Terms terms_of(const Shape& shape, Part part) {
  return part == Part::turn ? turn_terms(shape) : plane_terms(shape);
}

double predicted_time(const Shape& shape, Part part, const gpu::Limits& limits) {
  const Model model = model_of(shape, part);
  const auto distance = [&](const Fit& fit) {
    return std::tuple(fit.model != model, magnitude(fit.compute_capability - limits.compute_capability),
                      fit.real_bytes != shape.real_bytes);
  };
  const Fit& fit = *std::min_element(std::begin(fits), std::end(fits),
                                     [&](const Fit& a, const Fit& b) { return distance(a) < distance(b); });
  const Terms terms = terms_of(shape, part);
  return std::inner_product(terms.begin(), terms.end(), fit.weights.begin(), 0.0);
}

}  // namespace psk::planewave
