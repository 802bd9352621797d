// The arrays of one map or reduction, as its launcher walks them.
#pragma once

#include "core/layout.hpp"

namespace psk {

struct Traversal {
  // The arrays have one shape. With `per_result`, axis 0 counts the results and `layout` covers the rest.
  Traversal(std::initializer_list<const Array*> arrays, bool per_result);

  // What all the operands together hold.
  Index bytes() const;

  Layout layout;
  Index results;
  Index result_step[max_operands];  // in bytes
  int conj_sign[max_operands];
};

}  // namespace psk
