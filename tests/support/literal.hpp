// Small arrays whose values a test spells out.
#pragma once

#include <vector>

#include "psikern/buffer.hpp"
#include "support/values.hpp"

namespace test {

template <class T = double>
psikern::buffer<T> vector_of(psikern::context& ctx, const std::vector<T>& values) {
  return {ctx, values.size(), values};
}

// The first element of `values`, again and again.
template <class T>
psikern::view<T> repeated(psikern::buffer<T>& values, Index count) {
  return {values.data(), {count}, {0}};
}

}  // namespace test
