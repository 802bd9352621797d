// Test arrays whose first axis, that of the bands, is the fastest, while the others keep their order.
#pragma once

#include "support/placed.hpp"

namespace test {

// As Placed, with `layout` applied to the array whose first axis has been moved to the end.
template <class T>
class Interleaved {
 public:
  Interleaved(psikern::context& ctx, const std::vector<Index>& extents, const std::vector<T>& values,
              Layout layout)
      : extents_(extents), placed_(ctx, rolled(extents), transposed(values, extents[0]), layout) {}

  psikern::view<T> view() {
    const psikern_array array = placed_.view().descriptor();
    std::vector<Index> strides(array.strides, array.strides + array.rank);
    std::rotate(strides.begin(), strides.end() - 1, strides.end());
    return {static_cast<T*>(array.data), extents_, strides};
  }

  std::vector<T> read() const {
    const std::vector<T> values = placed_.read();
    return transposed(values, static_cast<Index>(values.size()) / extents_[0]);
  }

 private:
  static std::vector<Index> rolled(std::vector<Index> extents) {
    std::rotate(extents.begin(), extents.begin() + 1, extents.end());
    return extents;
  }

  static std::vector<T> transposed(const std::vector<T>& values, std::size_t rows) {
    std::vector<T> result(values.size());
    const std::size_t columns = values.size() / rows;
    for (std::size_t i = 0; i < values.size(); ++i) result[i % columns * rows + i / columns] = values[i];
    return result;
  }

  std::vector<Index> extents_;
  Placed<T> placed_;
};

}  // namespace test
