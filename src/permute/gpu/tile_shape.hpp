// The choice of a tile's extents.
#pragma once

#include "permute/gpu/tiling.hpp"

namespace psk::permute {

// A move in words. Splitting an element into words may add an axis.
struct Axes {
  static constexpr int capacity = max_rank + 1;

  int rank;
  int word_bytes;
  Index extent[capacity];
  Index stride[2][capacity];
  int order[2][capacity];  // each array's axes, fastest first; the output's are 0, 1, ...
};

struct TileShape {
  int volume;
  int extent[Axes::capacity];
};

// At most `most_words` words, less than 2^31 words apart in either array, and with at most two axes that are
// neither whole nor of extent 1. `search` tries several proportions, which only a large move repays.
TileShape choose_tile(const Axes& axes, int most_words, bool search);

}  // namespace psk::permute
