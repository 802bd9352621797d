#include "support/region.hpp"

#include <numeric>

namespace test {

// In the order of the type codes.
Type type_of(int dtype) {
  constexpr Type types[] = {{4, 4, 1}, {8, 8, 1}, {8, 4, 2}, {16, 8, 2}, {4, 4, 0}, {8, 8, 0},
                            {1, 1, 0}, {2, 2, 0}, {4, 4, 0}, {8, 4, 0},  {16, 8, 0}};
  return types[dtype - PSIKERN_FLOAT32];
}

std::vector<Index> first_indices(std::size_t count) {
  std::vector<Index> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

Region region(const std::vector<Index>& extents, Type type, Random* random) {
  constexpr Index guard_bytes = 64;
  const auto one_in = [&](Index odds) { return random != nullptr && random->integer(1, odds) == 1; };
  Region result = {extents, extents, guard_bytes, 0};
  std::vector<Index> order = first_indices(extents.size());
  if (one_in(4)) random->shuffle(order);
  const bool gaps = one_in(3);
  const bool reversals = one_in(4);
  const Index shift = one_in(3) ? random->integer(1, 3) * type.alignment : 0;
  Index step = one_in(8) ? 2 : 1;
  for (auto axis = order.rbegin(); axis != order.rend(); ++axis) {
    const Index extent = std::max<Index>(extents[*axis], 1);
    const bool reversed = reversals && one_in(2);
    result.strides[*axis] = reversed ? -step : step;
    if (reversed) result.first += (extent - 1) * step * type.size;
    step = step * extent + (gaps && one_in(2) ? random->integer(1, 4) : 0);
  }
  result.first += shift;
  result.bytes = 2 * guard_bytes + shift + step * type.size;
  return result;
}

psikern_array descriptor(const Region& region, int dtype, const char* block) {
  return psikern_make_array(block + region.first, dtype, static_cast<int>(region.extents.size()),
                            region.extents.data(), region.strides.data());
}

}  // namespace test
