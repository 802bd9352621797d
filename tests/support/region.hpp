// Arrays of any type and layout inside a block of bytes.
#pragma once

#include <vector>

#include "psikern/c/core.h"
#include "support/values.hpp"

namespace test {

struct Type {
  Index size, alignment;
  int parts;  // 0 where there is no arithmetic
};

Type type_of(int dtype);

// One array in a block of memory. `first` is the byte at which its element (0, 0, ...) lies.
struct Region {
  std::vector<Index> extents, strides;
  Index first = 0;
  Index bytes = 0;
};

// Dense, between guard bytes. With `random`, some of: another order of the axes, gaps, reversed axes and a
// misaligned start.
Region region(const std::vector<Index>& extents, Type type, Random* random = nullptr);

psikern_array descriptor(const Region& region, int dtype, const char* block);

std::vector<Index> first_indices(std::size_t count);

// Floating types are aligned to their real part.
inline Wide load(const char* at, Type type) {
  const auto part = [&](int k) -> double {
    if (k >= type.parts) return 0;
    return type.alignment == 4 ? reinterpret_cast<const float*>(at)[k]
                               : reinterpret_cast<const double*>(at)[k];
  };
  return {part(0), part(1)};
}

inline void store_part(char* at, Type type, double value) {
  if (type.alignment == 4) {
    *reinterpret_cast<float*>(at) = static_cast<float>(value);
  } else {
    *reinterpret_cast<double*>(at) = value;
  }
}

}  // namespace test
