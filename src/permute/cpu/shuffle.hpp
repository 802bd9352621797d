// Moves one tile bit for bit, within the cache.
#pragma once

#include "permute/cpu/blocks.hpp"

namespace psk::permute {

class Shuffle {
 public:
  // The tile's loops are in the target's order.
  void plan(const Nest& tile, Index element_size, cpu::Isa isa);

  void run(const char* from, char* to, Lookahead& lookahead) const {
    kernel_(block_, corners_, from, to, lookahead);
  }

 private:
  BlockKernel* kernel_;
  Nest corners_;
  Block block_;
};

}  // namespace psk::permute
