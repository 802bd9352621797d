// A move cut into tiles: all that a kernel is told.
//
// A tile is a part of the tensor, long in the axes that are fastest in the input and in those that are
// fastest in the output. A block reads its tile in the input's order into shared memory, and writes it in the
// output's. A tile takes its axes whole, except for at most two that it splits.
//
// Words of 1 or 2 bytes go in squares where they can: 4 x 4 or 2 x 2 of them, along the fastest axes of both
// arrays. A square is read as lines of 4 bytes, transposed in registers, and written as such lines again. To
// the tiling it is one word of 4 bytes, its first line.
#pragma once

#include <cstddef>

#include "core/divisor.hpp"
#include "gpu/intrinsics.hpp"
#include "permute/move.hpp"

namespace psk::permute {

// Indices of what exists once for each array, as in Move::layout.
constexpr int written = 0;
constexpr int read = 1;

constexpr int max_tile_rank = 13;
constexpr int max_tile_words = 1 << max_tile_rank;

// Four blocks of 512 fill a multiprocessor. Scaling needs twice the registers, and so has half the threads.
constexpr int resident_blocks = 4;
constexpr int block_threads(bool exact) { return exact ? 512 : 256; }

// Division of a number below 2^16, by one floating-point product: a GPU does twice as many of those as of
// integer ones, which set the pace at high ranks.
struct Reciprocal {
  float factor;

  // A little too large, so that a multiple of the divisor does not fall short.
  static Reciprocal of(unsigned divisor) { return {(1 + 0x1p-20F) / static_cast<float>(divisor)}; }

  PSK_FN unsigned quotient(unsigned n) const { return gpu::truncated_product(n, factor); }
};

// A distance in words, modulo 2^32, in an array and in shared memory.
struct Step {
  unsigned offset, slot;
};

// A tile in one array's order. Word n is at n * first + the sum of (n / divisor) * step over the carries.
//
// A thread takes every `sweep`-th word. That is a multiple of the divisors of all but the first `unsettled`
// carries, so a thread works those out once, and then only adds `per_sweep`.
struct Walk {
  struct Carry {
    Reciprocal divisor;
    Step step;
  };

  Step first;
  int carries, unsettled;
  unsigned sweep;  // at most the threads of a block
  Step per_sweep;
  // The last tile along a split axis is cut short. One split axis ends a row, and the other is the slowest.
  int row_split;
  unsigned row;
  Reciprocal by_row;
  unsigned short_row, short_volume;
  Carry carry[max_tile_rank - 1];
};

// One digit of a block's number.
struct GridAxis {
  Divisor count;
  unsigned split;   // bit k is set if this is split axis k
  Index stride[2];  // in bytes
};

struct Squares {
  int lines;        // 1 where words go alone
  unsigned slots;   // from one line to the next, in shared memory
  Index stride[2];  // and in the arrays, in words
};

struct Tiling {
  char* data[2];
  Dtype dtype;
  int conj_sign;
  int word_bytes;  // an exact move takes the widest words that it can, and any other takes elements
  bool aligned;    // to the size of a word
  unsigned volume;
  unsigned blocks;
  int shared_bytes;
  int grid_rank;
  Squares squares;
  Walk walk[2];
  GridAxis grid[max_rank];

  std::size_t bytes_in_use() const { return offsetof(Tiling, grid) + grid_rank * sizeof(GridAxis); }
};

// Tiles are made smaller, within reason, where there would be fewer than `blocks_wanted`.
Tiling plan_tiling(const Move& move, int blocks_wanted);

}  // namespace psk::permute
