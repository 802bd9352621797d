#include "planewave/box.hpp"

#include <algorithm>

namespace psk::planewave {
namespace {

constexpr Index max_points = (Index{1} << 31) - 1;

}  // namespace

Index rough_part(Index n, int largest) {
  for (int factor = 2; factor <= largest; ++factor) {
    while (n % factor == 0) n /= factor;
  }
  return n;
}

Index good_extent(Index at_least) {
  Index n = larger<Index>(at_least, 1);
  while (rough_part(n, 5) != 1) ++n;
  return n;
}

Index Box::caller_extent(int axis) const {
  return extent[std::find(caller_axis.begin(), caller_axis.end(), axis) - caller_axis.begin()];
}

Index Box::flat_stride(int axis) const {
  Index stride = 1;
  for (int other = 0; other < 3; ++other) {
    if (first_axis_fastest ? other < axis : other > axis) stride *= padded[other];
  }
  return stride;
}

std::string Box::text() const {
  return std::to_string(caller_extent(0)) + "x" + std::to_string(caller_extent(1)) + "x" +
         std::to_string(caller_extent(2));
}

bool Box::smooth() const { return rough_part(points(), 13) == 1; }

Box checked_box(const Index* extents, const psikern_grid_options& options) {
  dereference(extents, "extents");
  for (int axis = 0; axis < 3; ++axis) {
    if (extents[axis] < 1 || extents[axis] > max_extent) {
      refuse(piece::entry("extents", axis), " is ", extents[axis], ", expected 1 to ", max_extent);
    }
    if (options.miller_bound[axis] < 0)
      refuse(piece::entry("options.miller_bound", axis), " is ", options.miller_bound[axis]);
    if (const Index padded = options.padded_extents[axis];
        padded != 0 && (padded < extents[axis] || padded > max_extent)) {
      refuse(piece::entry("options.padded_extents", axis), " is ", padded, ", expected ", extents[axis],
             " to ", max_extent);
    }
  }
  if (extents[0] * extents[1] * extents[2] > max_points) {
    refuse("the ", piece::name("extents"), " ", tuple_text(3, extents), " give more than ", max_points,
           " points");
  }
  if (options.precision != 0 && options.precision != PSIKERN_FLOAT32 &&
      options.precision != PSIKERN_FLOAT64) {
    refuse(piece::name("options.precision"), " is ", options.precision,
           ", expected PSIKERN_FLOAT32 or PSIKERN_FLOAT64");
  }

  Box box = {};
  box.stored_single = options.precision == PSIKERN_FLOAT32;
  box.single = box.stored_single || options.single_transforms != 0;
  box.first_axis_fastest = options.first_axis_fastest != 0;
  box.caller_axis = box.first_axis_fastest ? std::array{2, 1, 0} : std::array{0, 1, 2};
  if (extents[1] > extents[box.caller_axis[z_axis]])
    std::swap(box.caller_axis[z_axis], box.caller_axis[y_axis]);
  for (int axis = 0; axis < 3; ++axis) {
    const int n = box.extent[axis] = static_cast<int>(extents[box.caller_axis[axis]]);
    const int given = options.miller_bound[box.caller_axis[axis]];
    box.bound[axis] = given == 0 ? n / 4 + 1 : smaller(given, n);
    box.padded[axis] = larger<Index>(options.padded_extents[axis], extents[axis]);
  }
  return box;
}

}  // namespace psk::planewave
