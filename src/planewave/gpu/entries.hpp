// What one block of each entry does, on a device or in the tests' loops.
#pragma once

#include "planewave/gpu/column_kernels.hpp"
#include "planewave/gpu/line_kernel.hpp"
#include "planewave/gpu/pair_kernel.hpp"
#include "planewave/gpu/plane_kernel.hpp"
#include "planewave/gpu/turn_kernel.hpp"

namespace psk::planewave {

template <Entry E>
using ArgumentsOf =
    typename Choice<(E < Entry::planes), typename Choice<is_columns(E), ColumnArguments, LineArguments>::Type,
                    typename Choice<E == Entry::turn, TurnArguments, PlaneArguments>::Type>::Type;

template <class Config, Entry E, class Block>
PSK_FN void run_block(Block& block, const ArgumentsOf<E>& arguments, unsigned index, void* shared) {
  if constexpr (E == Entry::columns_in || E == Entry::scaled_columns_in) {
    ColumnTile<Config, inward, E == Entry::scaled_columns_in>(arguments, index, shared).run(block);
  } else if constexpr (E == Entry::columns_out || E == Entry::scaled_columns_out) {
    ColumnTile<Config, outward, E == Entry::scaled_columns_out>(arguments, index, shared).run(block);
  } else if constexpr (is_lines(E)) {
    LineTile<Config, E == Entry::lines_in ? inward : outward>(arguments, index, shared).run(block);
  } else if constexpr (E == Entry::planes) {
    Plane<Config>(arguments, index, shared).run(block);
  } else if constexpr (E == Entry::pairs_out) {
    PairPlane<Config>(arguments, index, shared).out(block);
  } else if constexpr (E == Entry::pairs_in || E == Entry::turned_pairs_in) {
    PairPlane<Config>(arguments, index, shared).template in<E == Entry::turned_pairs_in>(block);
  } else {
    static_assert(E == Entry::turn, "each entry needs a branch of its own");
    TurnTile<Config>(arguments, index, shared).run(block);
  }
}

}  // namespace psk::planewave
