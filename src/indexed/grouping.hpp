// Sorting a list of indices into the groups that share one.
#pragma once

#include <vector>

#include "core/portable.hpp"

namespace psk::indexed {

// The tables behind Groups. They are empty if no index repeats.
struct Grouping {
  std::vector<Index> starts, members;
  Index for_warps = 0, for_blocks = 0;

  Index count() const { return starts.empty() ? 0 : static_cast<Index>(starts.size()) - 1; }
};

// Without `teams`, every group is left to one thread.
Grouping group_repeats(const std::vector<Index>& places, bool teams);

}  // namespace psk::indexed
