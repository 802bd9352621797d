// Nested loops over two arrays, with strides in bytes.
#pragma once

#include "core/layout.hpp"

namespace psk::permute {

constexpr Index cache_line = 64;

struct Loop {
  Index extent;
  Index from, to;
};

// Loop 0 is the innermost. With no loops there is one point.
struct Nest {
  int rank = 0;
  Loop loop[max_rank];

  PSK_FN void add(const Loop& outer) { loop[rank++] = outer; }
};

// The loops' numbers, by how far they step through the input. Those along which it repeats come last.
PSK_FN void order_by_input(const Nest& nest, int* order) {
  const auto key = [&](int k) { return stride_order(nest.loop[k].from); };
  for (int k = 0; k < nest.rank; ++k) {
    int at = k;
    for (; at > 0 && key(k) < key(order[at - 1]); --at) order[at] = order[at - 1];
    order[at] = k;
  }
}

// A point of a nest, and its offsets in the two arrays.
class NestWalk {
 public:
  PSK_FN explicit NestWalk(const Nest& nest) : nest_(&nest) { restart(); }

  PSK_FN void restart() {
    from = to = 0;
    for (int k = 0; k < nest_->rank; ++k) index[k] = 0;
  }

  // From the first point to the one with this number.
  PSK_FN void skip(Index points) {
    for (int k = 0; points > 0; ++k) {
      const Loop& loop = nest_->loop[k];
      index[k] = points % loop.extent;
      points /= loop.extent;
      from += index[k] * loop.from;
      to += index[k] * loop.to;
    }
  }

  // After the last point, returns false and starts again.
  PSK_FN bool next() {
    for (int k = 0; k < nest_->rank; ++k) {
      const Loop& loop = nest_->loop[k];
      if (++index[k] < loop.extent) {
        from += loop.from;
        to += loop.to;
        return true;
      }
      index[k] = 0;
      from -= (loop.extent - 1) * loop.from;
      to -= (loop.extent - 1) * loop.to;
    }
    return false;
  }

  Index from, to;
  Index index[max_rank];

 private:
  const Nest* nest_;
};

}  // namespace psk::permute
