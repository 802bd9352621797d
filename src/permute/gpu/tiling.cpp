#include "permute/gpu/tiling.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <utility>

#include "gpu/runtime.hpp"
#include "permute/gpu/tile_shape.hpp"

namespace psk::permute {
namespace {

constexpr int widest_word = 16;
constexpr int line_bytes = 4;
constexpr int most_tile_bytes = 32 << 10;  // with 16 KiB the worst shapes lose a tenth on an H100
constexpr int fewest_tile_words = 1024;    // two warps to each scheduler of a multiprocessor
constexpr int bank_row_bytes = 128;
constexpr Index least_searched_bytes = 16 << 20;  // the move then takes longer than the host

// The L2 cache fetches this much at a time, and keeps it while about so many tiles pass through.
constexpr Index fetch_bytes = 64;
constexpr float cached_tiles = 512;

Index address_bits(const Layout& layout) {
  return reinterpret_cast<Index>(layout.data[written]) | reinterpret_cast<Index>(layout.data[read]);
}

// An exact move sees the bytes that are consecutive in both arrays as an axis of the widest words possible.
Axes axes_in_words(const Move& move) {
  const Layout& layout = move.layout;
  const Index element = layout.element_size[0];
  const int first = layout.stride[0][written] == 1 && layout.stride[0][read] == 1 ? 1 : 0;
  const Index run_bytes = first == 1 ? layout.extent[0] * element : element;
  Index bits = address_bits(layout) | run_bytes | widest_word;
  for (int axis = first; axis < layout.rank; ++axis) {
    bits |= (layout.stride[axis][written] | layout.stride[axis][read]) * element;
  }

  Axes axes;
  axes.rank = 0;
  axes.word_bytes = static_cast<int>(move.exact ? bits & -bits : element);
  const int shift = __builtin_ctz(axes.word_bytes);
  const auto add = [&](Index extent, Index out_bytes, Index in_bytes) {
    const int axis = axes.rank++;
    axes.extent[axis] = extent;
    axes.stride[written][axis] = out_bytes >> shift;
    axes.stride[read][axis] = in_bytes >> shift;
    axes.order[written][axis] = axes.order[read][axis] = axis;
  };
  if (run_bytes > axes.word_bytes || first == layout.rank) {
    add(run_bytes >> shift, axes.word_bytes, axes.word_bytes);
  }
  for (int axis = first; axis < layout.rank; ++axis) {
    add(layout.extent[axis], layout.stride[axis][written] * element, layout.stride[axis][read] * element);
  }
  const auto key = [&](int axis) { return stride_order(axes.stride[read][axis]); };
  std::sort(axes.order[read], axes.order[read] + axes.rank, [&](int a, int b) { return key(a) < key(b); });
  return axes;
}

// Makes each word of `axes` stand for a square, if its lines would be whole and aligned in both arrays.
Squares take_squares(const Move& move, Axes& axes) {
  constexpr Squares alone = {1, 0, {}};
  const int lines = line_bytes / axes.word_bytes;
  const int fastest[] = {axes.order[written][0], axes.order[read][0]};
  if (lines < 2 || fastest[written] == fastest[read]) return alone;
  Index bits = address_bits(move.layout) / axes.word_bytes;
  for (const int side : {written, read}) {
    if (axes.stride[side][fastest[side]] != 1) return alone;
    for (int axis = 0; axis < axes.rank; ++axis)
      bits |= axis == fastest[side] ? axes.extent[axis] : axes.stride[side][axis];
  }
  if (bits % lines != 0) return alone;

  const Squares squares = {
      lines, 0, {axes.stride[written][fastest[read]] / lines, axes.stride[read][fastest[written]] / lines}};
  axes.word_bytes = line_bytes;
  for (int axis = 0; axis < axes.rank; ++axis) {
    // Along these two, both a step and a word have grown by `lines`.
    if (axis == fastest[written] || axis == fastest[read]) {
      axes.extent[axis] /= lines;
    } else {
      for (const int side : {written, read}) axes.stride[side][axis] /= lines;
    }
  }
  return squares;
}

// Settling a carry saves instructions, but may leave threads idle. `divisors` are those of the carries.
void choose_sweep(const unsigned* divisors, unsigned threads, Walk& walk) {
  constexpr unsigned other_work = 4;  // for a word, counted in carries
  // Half of a block's time is taken to be its own, and half that of the blocks beside it.
  const auto cost = [&](int count, unsigned sweep) {
    return static_cast<float>((other_work + walk.carries - count) * (threads + sweep)) /
           static_cast<float>(sweep);
  };
  int settled = 0;
  walk.sweep = threads;
  for (int i = 0; i < walk.carries && divisors[i] <= threads; ++i) {
    unsigned unit = divisors[i];
    while (unit % gpu::warp_size != 0 && 8 * unit <= threads) unit *= 2;  // keeps warps on whole sectors
    const unsigned sweep = threads / unit * unit;
    if (cost(i + 1, sweep) < cost(settled, walk.sweep)) {
      settled = i + 1;
      walk.sweep = sweep;
    }
  }
  walk.per_sweep = {walk.sweep * walk.first.offset, walk.sweep * walk.first.slot};
  for (int i = 0; i < settled; ++i) {
    walk.per_sweep.offset += walk.sweep / divisors[i] * walk.carry[i].step.offset;
    walk.per_sweep.slot += walk.sweep / divisors[i] * walk.carry[i].step.slot;
  }
  std::rotate(walk.carry, walk.carry + settled, walk.carry + walk.carries);
  walk.unsettled = walk.carries - settled;
}

class Planner {
 public:
  Planner(const Axes& axes, const TileShape& tile) : axes_(axes), tile_(tile) {
    int splits = 0;
    for (int axis = 0; axis < axes.rank; ++axis) {
      tiles_[axis] = ceil_div(axes.extent[axis], tile_.extent[axis]);
      if (tile_.extent[axis] > 1 && tiles_[axis] > 1) split_[splits++] = axis;
    }
    for (const int side : {written, read}) order_tile(side);
    lay_out_slots();
  }

  void describe(unsigned threads, Tiling& tiling) const {
    tiling.volume = tile_.volume;
    tiling.squares.slots = slots_;
    tiling.shared_bytes = tiling.squares.lines * slots_ * axes_.word_bytes;
    describe_grid(tiling);
    for (const int side : {written, read}) describe_walk(side, threads, tiling.walk[side]);
  }

 private:
  static constexpr int none = -1;

  bool is_split(int axis) const { return axis == split_[0] || axis == split_[1]; }

  // The first split axis ends the array's run, so nothing is lost by putting the second one last.
  void order_tile(int side) {
    int* const begin = order_[side];
    int* const end = std::copy_if(axes_.order[side], axes_.order[side] + axes_.rank, begin,
                                  [&](int axis) { return tile_.extent[axis] > 1; });
    tile_rank_ = static_cast<int>(end - begin);
    if (split_[1] == none) return;
    int* const second = std::max(std::find(begin, end, split_[0]), std::find(begin, end, split_[1]));
    std::rotate(second, second + 1, end);
  }

  // Shared memory holds the tile in the input's order. The axes that neighbouring threads step along as they
  // write get odd strides, counted in runs that both orders share, to spread those threads over the banks.
  void lay_out_slots() {
    const int lanes = smaller(gpu::warp_size, bank_row_bytes / axes_.word_bytes);
    bool across_lanes[Axes::capacity] = {};
    for (int i = 0, words = 1; i < tile_rank_ && words < lanes; ++i) {
      across_lanes[order_[written][i]] = true;
      words *= tile_.extent[order_[written][i]];
    }
    const bool shared = tile_rank_ > 0 && order_[read][0] == order_[written][0];
    const int run = shared ? tile_.extent[order_[read][0]] : 1;
    for (int i = 0; i < tile_rank_; ++i) {
      const int axis = order_[read][i];
      // Shorter strides conflict little, and padding them all could add more than a quarter.
      if (across_lanes[axis] && slots_ >= 8 * run) slots_ = (slots_ / run | 1) * run;
      slot_stride_[axis] = slots_;
      slots_ *= tile_.extent[axis];
    }
  }

  void describe_walk(int side, unsigned threads, Walk& walk) const {
    walk.first = {};
    walk.carries = 0;
    walk.row_split = 0;
    walk.row = walk.short_row = 2 * max_tile_words;
    walk.short_volume = tile_.volume;
    bool row_ended = false;
    unsigned words = 1;
    unsigned divisors[max_tile_rank];
    Step span = {};  // of the axis before
    for (int i = 0; i < tile_rank_; ++i) {
      const int axis = order_[side][i];
      const unsigned extent = tile_.extent[axis];
      const Step step = {static_cast<unsigned>(axes_.stride[side][axis]), slot_stride_[axis]};
      if (i == 0) {
        walk.first = step;
      } else if (step.offset != span.offset || step.slot != span.slot) {
        divisors[walk.carries] = words;
        walk.carry[walk.carries++] = {Reciprocal::of(words),
                                      {step.offset - span.offset, step.slot - span.slot}};
      }
      if (is_split(axis)) {
        const auto rest = static_cast<unsigned>(axes_.extent[axis] - (tiles_[axis] - 1) * extent);
        if (std::exchange(row_ended, true)) {
          walk.short_volume = words * rest;
        } else {
          walk.row_split = axis == split_[0] ? 0 : 1;
          walk.row = words * extent;
          walk.short_row = words * rest;
        }
      }
      span = {step.offset * extent, step.slot * extent};
      words *= extent;
    }
    walk.by_row = Reciprocal::of(walk.row);
    choose_sweep(divisors, threads, walk);
  }

  // The share of the traffic that is added if tiles which are neighbours along an axis run too far apart to
  // meet in the L2 cache. What both read is fetched twice. What both write is read back and written twice,
  // and even a write that ends on a boundary likes to be continued.
  float loss_apart(const Tiling& tiling, int axis) const {
    float loss = 0;
    for (const int side : {written, read}) {
      const Index step = magnitude(axes_.stride[side][axis]) * axes_.word_bytes;
      if (step == 0) continue;
      const Index whole = step * axes_.extent[axis];
      const Index bits =
          reinterpret_cast<Index>(tiling.data[side]) | step * tile_.extent[axis] | whole | fetch_bytes;
      const Index shared = fetch_bytes - (bits & -bits);
      const Index bytes = side == read ? shared : fetch_bytes + 2 * shared;
      loss += static_cast<float>(bytes * (tiles_[axis] - 1)) / static_cast<float>(whole);
    }
    return loss;
  }

  // Blocks are numbered in the output's order, except that the few axes with the most to lose come first, in
  // their best order. Returns the number of axes.
  int order_grid(const Tiling& tiling, int* order) const {
    int rank = 0;
    float tiles = 1;
    for (int axis = 0; axis < axes_.rank; ++axis) {
      if (tiles_[axis] > 1) order[rank++] = axis;
      tiles *= static_cast<float>(tiles_[axis]);
    }
    if (tiles <= cached_tiles) return rank;
    float loss[Axes::capacity];
    for (int i = 0; i < rank; ++i) loss[order[i]] = loss_apart(tiling, order[i]);
    constexpr int most_tried = 4;
    const int tried = smaller(rank, most_tried);
    std::partial_sort(order, order + tried, order + rank, [&](int a, int b) { return loss[a] > loss[b]; });
    std::sort(order, order + tried);
    std::sort(order + tried, order + rank);
    int trial[most_tried];
    std::copy_n(order, tried, trial);
    float least = HUGE_VALF;
    do {
      float total = 0;
      float distance = 1;
      for (int i = 0; i < tried; ++i) {
        total += loss[trial[i]] * smaller(distance, cached_tiles);
        distance *= static_cast<float>(tiles_[trial[i]]);
      }
      if (total < least) {
        least = total;
        std::copy_n(trial, tried, order);
      }
    } while (std::next_permutation(trial, trial + tried));
    return rank;
  }

  void describe_grid(Tiling& tiling) const {
    int order[Axes::capacity];
    tiling.grid_rank = order_grid(tiling, order);
    Index blocks = 1;
    for (int i = 0; i < tiling.grid_rank; ++i) {
      const int axis = order[i];
      if ((blocks *= tiles_[axis]) > INT_MAX)
        refuse(Fault::shape, piece::name("out"), " has too many elements for a GPU");
      const Index tile_bytes = Index{tile_.extent[axis]} * axes_.word_bytes;
      tiling.grid[i] = {Divisor::of(tiles_[axis]),
                        (axis == split_[0] ? 1U : 0U) | (axis == split_[1] ? 2U : 0U),
                        {axes_.stride[written][axis] * tile_bytes, axes_.stride[read][axis] * tile_bytes}};
    }
    tiling.blocks = static_cast<unsigned>(blocks);
  }

  const Axes& axes_;
  const TileShape& tile_;
  Index tiles_[Axes::capacity];  // along each axis
  int split_[2] = {none, none};
  int tile_rank_ = 0;
  int order_[2][max_tile_rank];
  unsigned slot_stride_[Axes::capacity];
  int slots_ = 1;
};

}  // namespace

Tiling plan_tiling(const Move& move, int blocks_wanted) {
  Axes axes = axes_in_words(move);
  const Squares squares = take_squares(move, axes);
  const Index words = move.layout.size * move.layout.element_size[0] / axes.word_bytes;
  const int most_words = smaller(most_tile_bytes / axes.word_bytes, max_tile_words);
  Tiling tiling;
  std::copy_n(move.layout.data, 2, tiling.data);
  tiling.squares = squares;
  tiling.dtype = move.dtype;
  tiling.conj_sign = move.conj_sign;
  tiling.word_bytes = axes.word_bytes;
  tiling.aligned = address_bits(move.layout) % axes.word_bytes == 0;
  const Index tile_words =
      smaller<Index>(larger<Index>(words / blocks_wanted, fewest_tile_words), most_words);
  const bool large = words * axes.word_bytes > least_searched_bytes;
  const TileShape tile = choose_tile(axes, static_cast<int>(tile_words / squares.lines), large);
  Planner(axes, tile).describe(block_threads(move.exact), tiling);
  return tiling;
}

}  // namespace psk::permute
