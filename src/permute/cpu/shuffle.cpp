#include "permute/cpu/shuffle.hpp"

namespace psk::permute {
namespace {

constexpr Loop once = {1, 0, 0};

// Rows or columns of a block: axes that follow each other without a gap in one array.
struct Chain {
  Index Loop::*stride;
  int rank = 0;
  int axis[max_rank];
  Index count = 1;

  explicit Chain(Index Loop::*in_array) : stride(in_array) {}

  // Takes the next axis, unless the chain is long enough to hide the cost of starting a loop.
  bool extend(const Nest& tile, Index piece, unsigned& taken) {
    constexpr Index long_enough = 128;
    for (int k = 0; k < tile.rank && count < long_enough; ++k) {
      const Loop& loop = tile.loop[k];
      if ((taken >> k & 1) != 0 || loop.*stride != count * piece) continue;
      if (count * loop.extent > max_tile_extent) break;
      taken |= 1U << k;
      axis[rank++] = k;
      count *= loop.extent;
      return true;
    }
    return false;
  }

  // Where its points lie in the other array.
  void tabulate(const Nest& tile, Index Loop::*other, Index* offset) const {
    offset[0] = 0;
    Index known = 1;
    for (int k = 0; k < rank; ++k) {
      const Loop loop = tile.loop[axis[k]];
      const Index inner = known;
      for (Index i = 1; i < loop.extent; ++i) {
        for (Index j = 0; j < inner; ++j) offset[known++] = offset[j] + i * loop.*other;
      }
    }
  }
};

// Takes the leading axes along which both arrays are contiguous, where that gives a size with a kernel.
Index find_piece(const Nest& tile, Index element_size, unsigned& taken) {
  Index piece = element_size;
  for (int k = 0; k < tile.rank && tile.loop[k].from == piece && tile.loop[k].to == piece; ++k) {
    const Index longer = piece * tile.loop[k].extent;
    if (longer < square_bytes && !fills_squares(longer)) break;
    piece = longer;
    taken |= 1U << k;
  }
  return piece;
}

// Lengthens both chains in turn, since they may want the same axes. False if the block is not worth it.
bool find_rectangle(const Nest& tile, Index piece, Chain& rows, Chain& columns, unsigned& taken) {
  for (bool longer = true; longer;) {
    const bool rows_first = rows.count < columns.count;
    longer = (rows_first ? rows : columns).extend(tile, piece, taken) ||
             (rows_first ? columns : rows).extend(tile, piece, taken);
  }
  return columns.count * piece >= square_bytes && rows.count >= rows_at_once(piece);
}

// Takes the longest loop that is left, if that makes a better inner loop than the row.
Loop find_repeat(const Nest& tile, Index columns, unsigned& taken) {
  constexpr Index short_row = 16;
  int longest = -1;
  Index extent = 4 * columns;
  for (int k = 0; k < tile.rank && columns < short_row; ++k) {
    if ((taken >> k & 1) != 0 || tile.loop[k].extent <= extent) continue;
    longest = k;
    extent = tile.loop[k].extent;
  }
  if (longest < 0) return once;
  taken |= 1U << longest;
  return tile.loop[longest];
}

}  // namespace

void Shuffle::plan(const Nest& tile, Index element_size, cpu::Isa isa) {
  unsigned taken = 0;
  const Index piece = find_piece(tile, element_size, taken);
  const unsigned in_piece = taken;
  Chain rows(&Loop::from);
  Chain columns(&Loop::to);
  if (!fills_squares(piece) || !find_rectangle(tile, piece, rows, columns, taken)) {
    taken = in_piece;
    rows = Chain(&Loop::from);
    columns = Chain(&Loop::to);
    while (columns.extend(tile, piece, taken)) {
    }
  }

  block_.piece = piece;
  block_.repeat = rows.count == 1 && fills_squares(piece) ? find_repeat(tile, columns.count, taken) : once;
  block_.rows = rows.count;
  block_.columns = columns.count;
  rows.tabulate(tile, &Loop::to, block_.row_to);
  columns.tabulate(tile, &Loop::from, block_.column_from);

  // In the input's order, so that a line of it is used up while it is in the first-level cache.
  int order[max_rank];
  order_by_input(tile, order);
  corners_.rank = 0;
  for (int k = 0; k < tile.rank; ++k) {
    if ((taken >> order[k] & 1) == 0) corners_.add(tile.loop[order[k]]);
  }

  cpu::with_isa(isa, [&](auto set) { kernel_ = block_kernel<set.value>(block_); });
}

}  // namespace psk::permute
