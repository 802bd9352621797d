// Plane waves by their definition, in the caller's axes with the last one fastest.
#pragma once

#include <array>
#include <vector>

#include "support/values.hpp"

namespace test {

using Triple = std::array<Index, 3>;
using Values = std::vector<Wide>;

struct Waves {
  Triple box;
  std::vector<Triple> miller;
  bool gamma = false;

  Index count() const { return static_cast<Index>(miller.size()); }
  Index points() const { return box[0] * box[1] * box[2]; }
};

// The Fourier sums of each band in turn, one axis at a time and with no fast algorithm.
Values sum_waves(const Waves& waves, const Values& coefficients);
Values project_on_waves(const Waves& waves, const Values& fields);

// The three indices of a point, or of a slot.
inline Triple point_of(const Triple& box, Index at) {
  return {at / (box[1] * box[2]), at / box[2] % box[1], at % box[2]};
}

// Where sign times h falls in the box.
Index slot(const Triple& box, const Triple& h, Index sign);

Values conjugate(Values values);

// A gamma sphere ignores the imaginary part at G = 0.
Values real_at_origin(const Waves& waves, Values coefficients);

enum class Outline {
  ball,        // an ellipsoid spanning half of each axis, shifted a little as by a k-point
  half_box,    // every index up to a quarter of each axis, either way
  ragged,      // a random part of the same, with holes
  off_centre,  // a random part of a block away from the origin, with indices beyond the box
  whole_box
};

// In random order. A gamma list has a random one of each pair.
Waves make_waves(const Triple& box, Outline outline, bool gamma, Random& random);

}  // namespace test
