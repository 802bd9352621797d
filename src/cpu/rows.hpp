// The walk over the outer axes of a map or reduction.
#pragma once

#include "core/traversal.hpp"
#include "cpu/threads.hpp"

namespace psk::cpu {

// A range of the elements of one result, as runs along the innermost axis.
class Rows {
 public:
  Rows(const Traversal& traversal, Index result, Range elements);

  // Moves to the next run, if there is one.
  bool next();

  Index length = 0;
  char* data[max_operands];
  bool contiguous = true;  // every stride along a run is 0 or 1

 private:
  const Traversal* traversal_;
  Index result_;
  Index left_;
  Index index_[max_rank];
};

}  // namespace psk::cpu
