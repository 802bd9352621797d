#include "planewave/gpu/planner.hpp"

#include <algorithm>
#include <functional>
#include <optional>

#include "planewave/gpu/cost.hpp"
#include "planewave/pipeline.hpp"

namespace psk::planewave {
namespace {

constexpr int max_length = 1024;
// Beyond these the folding costs more than cuFFT's whole transform.
constexpr int max_folds = 40;
constexpr int max_inputs = 128;
// The turn unfolds with one butterfly.
constexpr int max_turn_folds = 16;

using Radices = std::vector<int>;

void add_factorings(int rest, int stages, Radices& chosen, std::vector<Radices>& all) {
  if (stages == 0) {
    if (rest == 1) all.push_back(chosen);
    return;
  }
  for (int radix = 2; radix <= smaller(rest, max_gpu_radix); ++radix) {
    if (rest % radix != 0) continue;
    chosen.push_back(radix);
    add_factorings(rest / radix, stages - 1, chosen, all);
    chosen.pop_back();
  }
}

// Gives both sides these stages, each with its own window.
void set_line(Shape& shape, const Box& box, int axis, GpuLine line, Pruning pruning) {
  for (const int side : {inward, outward}) {
    const Window window = window_of(box, axis, side == inward ? pruning.in : pruning.out);
    line.origin = slot_of(window.first, box.extent[axis]);
    line.width = window.width;
    shape.line[side][axis] = line;
  }
}

// The lines with the fewest stages and, where short butterflies may pay for it, with one more.
std::vector<GpuLine> lines_of(const Box& box, int axis, Pruning pruning, int folds, bool extra_stage) {
  const int length = box.extent[axis] / folds;
  std::vector<Radices> factorings;
  if (length == 1) factorings.push_back({1});
  for (int stages = 1, wanted = extra_stage ? 2 : 1; stages <= max_stages && wanted > 0; ++stages) {
    Radices chosen;
    add_factorings(length, stages, chosen, factorings);
    if (!factorings.empty()) --wanted;
  }
  const int width = larger(window_of(box, axis, pruning.in).width, window_of(box, axis, pruning.out).width);
  std::vector<GpuLine> lines;
  for (const Radices& radices : factorings) {
    const auto stages = static_cast<int>(radices.size());
    if (stages > 2 && *std::min_element(radices.begin(), radices.end()) < 4 &&
        stages > static_cast<int>(factorings[0].size()))
      continue;
    GpuLine line = {length, folds, 0, width, stages, {}};
    std::copy(radices.begin(), radices.end(), line.radix);
    if (line.inputs(0) <= max_inputs) lines.push_back(line);
  }
  return lines;
}

int resident_blocks(int shared_bytes, int threads, int registers, const gpu::Limits& limits) {
  constexpr int reserved_shared = 1024;
  constexpr int max_warps = 32;  // more would leave a thread under 64 registers
  if (shared_bytes > limits.shared_per_block || registers > 255) return 0;
  const int warps = schedulers * (registers_per_scheduler / gpu::warp_size / round_up(registers, 8));
  return std::min({limits.shared_per_multiprocessor / (shared_bytes + reserved_shared),
                   smaller(warps, max_warps) / (threads / gpu::warp_size), 16});
}

// A pass of its own waits for memory, so it wants few stages and few registers, above all in the first.
std::optional<GpuLine> lone_line(const Box& box, int axis, Pruning pruning) {
  const std::vector<GpuLine> lines = lines_of(box, axis, pruning, 1, false);
  if (lines.empty()) return std::nullopt;
  return *std::min_element(lines.begin(), lines.end(), [&](const auto& a, const auto& b) {
    return std::pair(a.longest_radix(), a.radix[0]) < std::pair(b.longest_radix(), b.radix[0]);
  });
}

Occupancy lone_occupancy(const Shape& shape, Entry entry, const GpuLine& line, int columns,
                         const gpu::Limits& limits) {
  const int threads = smaller(round_up(columns * line.length / line.longest_radix(), gpu::warp_size), 256);
  return {threads, resident_blocks(shape.shared_bytes(entry), threads, lone_registers(shape, line), limits)};
}

int lone_columns(const Box& box, int axis) {
  const int bytes = box.extent[axis] <= 160 ? 256 : box.extent[axis] <= 400 ? 128 : 64;
  return bytes / (2 * box.real_bytes());
}

bool plan_columns(Shape& shape, const Box& box, Pruning pruning, const gpu::Limits& limits) {
  const std::optional<GpuLine> z = lone_line(box, z_axis, pruning);
  if (!z) return false;
  set_line(shape, box, z_axis, *z, pruning);
  shape.tile_columns = tile_columns_of(box);
  shape.columns = lone_occupancy(shape, Entry::columns_in, *z, shape.tile_columns, limits);
  return shape.columns.blocks > 0;
}

bool plan_lines(Shape& shape, const Box& box, Pruning pruning, const gpu::Limits& limits) {
  const std::optional<GpuLine> y = lone_line(box, y_axis, pruning);
  if (!y || y->stages == 1 || traits_of(shape.kernel).pairs()) return false;
  set_line(shape, box, y_axis, *y, pruning);
  shape.line_columns = lone_columns(box, y_axis);
  shape.lines = lone_occupancy(shape, Entry::lines_in, *y, shape.line_columns, limits);
  return shape.lines.blocks > 0;
}

bool may_merge(const Shape& shape) {
  constexpr int most_held = 24;
  return shape.line[inward][y_axis].stages == 2 && shape.line[inward][x_axis].stages > 1 &&
         !traits_of(shape.kernel).pairs() && merged_values(shape) <= most_held * 8 / shape.real_bytes;
}

void sort_by_time(std::vector<Candidate>& candidates) {
  std::stable_sort(candidates.begin(), candidates.end(),
                   [](const auto& a, const auto& b) { return a.time < b.time; });
}

Shape with_turn_of(Shape shape, const Shape& other) {
  shape.line[outward][z_axis] = other.line[outward][z_axis];
  shape.turn_columns = other.turn_columns;
  shape.turn = other.turn;
  return shape;
}

void add_thread_counts(Candidate rest, const gpu::Limits& limits, std::vector<Candidate>& candidates) {
  Shape& shape = rest.shape;
  for (int threads = 64; threads <= 1024; threads += threads < 512 ? 32 : 64) {
    shape.planes.threads = threads;
    shape.planes.blocks =
        resident_blocks(shape.shared_bytes(Entry::planes), threads, plane_registers(shape), limits);
    if (shape.planes.blocks > 0)
      candidates.push_back({shape, rest.time + predicted_time(shape, Part::planes, limits)});
  }
}

}  // namespace

Window window_of(const Box& box, int axis, const Bounds& bounds) {
  const int n = box.extent[axis];
  return 2 * bounds[axis] + 1 < n ? Window{-bounds[axis], 2 * bounds[axis] + 1} : Window{-(n / 2), n};
}

Bounds bounds_for(const Box& box, const Bounds& reach) {
  constexpr int steps_in_axis = 24;
  if (std::equal(reach.begin(), reach.end(), box.bound.begin(), std::less_equal<>())) return box.bound;
  Bounds bounds = {};
  for (int axis = 0; axis < 3; ++axis) {
    const int step = larger(box.extent[axis] / steps_in_axis, 2);
    const int bound = box.bound[axis] + round_up(larger(reach[axis] - box.bound[axis], 1), step);
    bounds[axis] = 2 * bound + 1 < box.extent[axis] ? bound : box.extent[axis];
  }
  return bounds;
}

bool may_fuse(const Box& box) {
  return box.smooth() && *std::max_element(box.extent.begin(), box.extent.end()) <= max_length;
}

int tile_columns_of(const Box& box) { return lone_columns(box, z_axis); }

std::vector<Candidate> candidate_turns(const Box& box, Shape shape, const gpu::Limits& limits) {
  if (!traits_of(shape.kernel).pairs()) return {{shape, 0}};
  std::vector<Candidate> candidates;
  if (shape.folds() > max_turn_folds) return candidates;
  GpuLine& z = shape.line[outward][z_axis];
  const int origin = z.origin;
  for (const GpuLine& line : lines_of(box, z_axis, unpruned(box), 1, true)) {
    z = line;
    z.origin = origin;
    for (shape.turn_columns = columns_per_sector(shape.real_bytes); shape.turn_columns <= gpu::warp_size;
         shape.turn_columns *= 2) {
      for (int threads = 64; threads <= 512; threads += gpu::warp_size) {
        shape.turn = {threads, resident_blocks(shape.shared_bytes(Entry::turn), threads,
                                               turn_registers(shape), limits)};
        if (shape.turn.blocks > 0) candidates.push_back({shape, predicted_time(shape, Part::turn, limits)});
      }
    }
  }
  sort_by_time(candidates);
  return candidates;
}

std::vector<Candidate> candidate_shapes(const Box& box, Kernel kernel, Pruning pruning,
                                        const gpu::Limits& limits) {
  std::vector<Candidate> candidates;
  Shape shape = {};
  shape.kernel = kernel;
  shape.real_bytes = box.real_bytes();
  shape.stored_bytes = box.stored_bytes();
  shape.pitch = box.extent[x_axis] | 1;
  if (!may_fuse(box) || !plan_columns(shape, box, pruning, limits)) return candidates;
  const std::vector<GpuLine> x_lines = lines_of(box, x_axis, pruning, 1, true);
  for (int folds = 1; folds <= max_folds; ++folds) {
    if (box.extent[y_axis] % folds != 0) continue;
    std::optional<Candidate> turn;
    for (const GpuLine& y : lines_of(box, y_axis, pruning, folds, true)) {
      set_line(shape, box, y_axis, y, pruning);
      if (!turn) {
        const std::vector<Candidate> turns = candidate_turns(box, shape, limits);
        if (turns.empty()) break;
        turn = turns.front();
      }
      for (const GpuLine& x : x_lines) {
        set_line(shape, box, x_axis, x, pruning);
        Candidate rest = {with_turn_of(shape, turn->shape), turn->time};
        add_thread_counts(rest, limits, candidates);
        rest.shape.merged = 1;
        if (may_merge(shape)) add_thread_counts(rest, limits, candidates);
      }
    }
  }
  if (plan_lines(shape, box, pruning, limits)) {
    for (const GpuLine& x : x_lines) {
      set_line(shape, box, x_axis, x, pruning);
      for (shape.sheet_rows = 4; shape.sheet_rows <= 32 && x.stages > 1; shape.sheet_rows *= 2)
        add_thread_counts({shape, 0}, limits, candidates);
    }
  }
  sort_by_time(candidates);
  return candidates;
}

Shape stacked_shape(const Box& box, const Shape& pairs, Kernel transform, const Bounds& bounds) {
  Shape shape = pairs;
  shape.kernel = transform;
  shape.stacked = 1;
  for (int axis = 0; axis < 3; ++axis) set_line(shape, box, axis, pairs.line[inward][axis], {bounds, bounds});
  return shape;
}

}  // namespace psk::planewave
