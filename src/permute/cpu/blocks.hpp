// The inner loops of a Shuffle.
#pragma once

#include "cpu/isa.hpp"
#include "permute/cpu/lookahead.hpp"
#include "permute/cpu/tiling.hpp"

namespace psk::permute {

// Rows and columns, each flattened from as many axes as it takes to be long. A row is contiguous in the
// target and a column in the source:
//   to[row_to[i] + j * piece] = from[column_from[j] + i * piece]
struct Block {
  Index piece;  // bytes that stay together: a power of two, or more than square_bytes
  Index rows, columns;
  Loop repeat;  // of a single short row; otherwise its extent is 1
  Index row_to[max_tile_extent];
  Index column_from[max_tile_extent];
};

// Blocks are transposed in squares whose sides have this many bytes. Larger ones would not suit short axes.
constexpr int square_bytes = 16;

PSK_FN constexpr bool fills_squares(Index piece) {
  return piece <= square_bytes && (piece & (piece - 1)) == 0;
}

// A block that is transposed has at least this many rows, and a square's worth of columns. Any other has one
// row.
PSK_FN constexpr int rows_at_once(Index piece) { return larger(static_cast<int>(square_bytes / piece), 4); }

// Moves the block at each point of `corners`.
using BlockKernel = void(const Block& block, const Nest& corners, const char* from, char* to,
                         Lookahead& lookahead);

template <cpu::Isa>
BlockKernel* block_kernel(const Block& block);

}  // namespace psk::permute
