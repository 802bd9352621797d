#include "planewave/gpu/planner.hpp"

#include <algorithm>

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
  const int width = window_of(box, axis, pruning.in && pruning.out).width;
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

// The z pass waits for memory, so it wants few stages and few registers, above all in the first.
bool plan_columns(Shape& shape, const Box& box, Pruning pruning, const gpu::Limits& limits) {
  const std::vector<GpuLine> lines = lines_of(box, z_axis, pruning, 1, false);
  if (lines.empty()) return false;
  const GpuLine& z = *std::min_element(lines.begin(), lines.end(), [&](const auto& a, const auto& b) {
    return std::pair(longest_radix(a), a.radix[0]) < std::pair(longest_radix(b), b.radix[0]);
  });
  set_line(shape, box, z_axis, z, pruning);
  shape.tile_columns = tile_columns_of(box);
  const int threads =
      smaller(round_up(shape.tile_columns * z.length / longest_radix(z), gpu::warp_size), 256);
  shape.columns = {threads, resident_blocks(shape.shared_bytes(Entry::columns_in), threads,
                                            smaller(column_registers(shape), 255), limits)};
  return shape.columns.blocks > 0;
}

// Wide tiles use memory better, but several blocks must fit a multiprocessor.
bool plan_turn(Shape& shape, const gpu::Limits& limits) {
  if (shape.folds() > max_turn_folds) return false;
  const GpuLine& z = shape.line[outward][z_axis];
  shape.turn_columns = 128 / shape.real_bytes;
  while (shape.turn_columns > columns_per_sector(shape.real_bytes) &&
         3 * (shape.shared_bytes(Entry::turn) + 1024) > limits.shared_per_multiprocessor)
    shape.turn_columns /= 2;
  const int butterflies = shape.folds() * shape.turn_columns * z.length / longest_radix(z);
  const int threads = round_up(static_cast<int>(even_batch(butterflies, 256)), gpu::warp_size);
  shape.turn = {threads,
                resident_blocks(shape.shared_bytes(Entry::turn), threads, turn_registers(shape), limits)};
  return shape.turn.blocks > 0;
}

void add_thread_counts(Shape shape, const gpu::Limits& limits, std::vector<Candidate>& candidates) {
  for (int threads = 64; threads <= 1024; threads += threads < 512 ? 32 : 64) {
    shape.planes.threads = threads;
    shape.planes.blocks =
        resident_blocks(shape.shared_bytes(Entry::planes), threads, plane_registers(shape), limits);
    if (shape.planes.blocks > 0) candidates.push_back({shape, predicted_time(shape)});
  }
}

}  // namespace

Window window_of(const Box& box, int axis, bool pruned) {
  const int n = box.extent[axis];
  const int bound = box.bound[axis];
  return pruned && 2 * bound + 1 < n ? Window{-bound, 2 * bound + 1} : Window{-(n / 2), n};
}

bool may_fuse(const Box& box) {
  return box.smooth() && *std::max_element(box.extent.begin(), box.extent.end()) <= max_length;
}

int tile_columns_of(const Box& box) {
  const int bytes = box.extent[z_axis] <= 160 ? 256 : box.extent[z_axis] <= 400 ? 128 : 64;
  return bytes / (2 * box.real_bytes());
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
    for (const GpuLine& y : lines_of(box, y_axis, pruning, folds, true)) {
      set_line(shape, box, y_axis, y, pruning);
      if (traits_of(kernel).pairs() && !plan_turn(shape, limits)) continue;
      for (const GpuLine& x : x_lines) {
        set_line(shape, box, x_axis, x, pruning);
        add_thread_counts(shape, limits, candidates);
      }
    }
  }
  std::stable_sort(candidates.begin(), candidates.end(),
                   [](const auto& a, const auto& b) { return a.time < b.time; });
  return candidates;
}

Shape stacked_shape(const Box& box, const Shape& pairs, Kernel transform, bool pruned) {
  Shape shape = pairs;
  shape.kernel = transform;
  shape.stacked = 1;
  for (int axis = 0; axis < 3; ++axis) set_line(shape, box, axis, pairs.line[inward][axis], {pruned, pruned});
  return shape;
}

}  // namespace psk::planewave
