#include "core/traversal.hpp"

namespace psk {

Traversal::Traversal(std::initializer_list<const Array*> arrays, bool per_result)
    : layout(simplify(arrays, per_result ? 1 : 0)), results(per_result ? (*arrays.begin())->extent[0] : 1) {
  int k = 0;
  for (const Array* array : arrays) {
    result_step[k] = per_result ? array->stride[0] * array->element_size() : 0;
    conj_sign[k++] = array->conj_sign();
  }
}

Index Traversal::bytes() const {
  Index total = 0;
  for (int k = 0; k < layout.operands; ++k) total += results * layout.size * layout.element_size[k];
  return total;
}

}  // namespace psk
