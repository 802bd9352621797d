#include "cpu/rows.hpp"

namespace psk::cpu {

Rows::Rows(const Traversal& traversal, Index result, Range elements)
    : traversal_(&traversal), result_(result), left_(elements.end - elements.begin) {
  const Layout& layout = traversal.layout;
  for (int k = 0; k < layout.operands; ++k)
    contiguous &= layout.stride[0][k] == 0 || layout.stride[0][k] == 1;
  Index rest = left_ > 0 ? elements.begin : 0;
  for (int axis = 0; axis < layout.rank; ++axis) {
    index_[axis] = rest > 0 ? rest % layout.extent[axis] : 0;
    if (rest > 0) rest /= layout.extent[axis];
  }
}

bool Rows::next() {
  if (left_ == 0) return false;
  const Layout& layout = traversal_->layout;
  for (int k = 0; k < layout.operands; ++k) {
    Index offset = 0;
    for (int axis = 0; axis < layout.rank; ++axis) offset += index_[axis] * layout.stride[axis][k];
    data[k] = layout.data[k] + result_ * traversal_->result_step[k] + offset * layout.element_size[k];
  }
  length = smaller(left_, layout.extent[0] - index_[0]);
  left_ -= length;
  index_[0] = 0;
  for (int axis = 1; axis < layout.rank && ++index_[axis] == layout.extent[axis]; ++axis) index_[axis] = 0;
  return true;
}

}  // namespace psk::cpu
