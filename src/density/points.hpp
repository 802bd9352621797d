// Where the values of a grid point are.
#pragma once

#include "density/job.hpp"

namespace psk::density {

template <class Term>
struct Point {
  typename Term::Sum* out[Term::outputs];
  const typename Term::Band* in[Term::inputs];  // in the first band

  // Point `number`, counted along the layout's loops.
  PSK_FN static Point at(const Layout& layout, Index number) {
    Point point = {};
    PSK_UNROLL
    for (int k = 0; k < Term::outputs; ++k)
      point.out[k] = reinterpret_cast<typename Term::Sum*>(layout.data[k]);
    PSK_UNROLL
    for (int k = 0; k < Term::inputs; ++k) {
      point.in[k] = reinterpret_cast<const typename Term::Band*>(layout.data[Term::outputs + k]);
    }
    for (int axis = 0; axis < layout.rank; ++axis) {
      const Index outer = axis + 1 < layout.rank ? number / layout.extent[axis] : 0;
      point.advance(layout.stride[axis], number - outer * layout.extent[axis]);
      number = outer;
    }
    return point;
  }

  // `stride` has an entry for each operand.
  PSK_FN void advance(const Index* stride, Index steps) {
    PSK_UNROLL
    for (int k = 0; k < Term::outputs; ++k) out[k] += steps * stride[k];
    PSK_UNROLL
    for (int k = 0; k < Term::inputs; ++k) in[k] += steps * stride[Term::outputs + k];
  }
};

// How the points of the innermost loop lie in memory.
enum class Packing {
  dense,
  paired,  // dense, with the two outputs as the parts of one complex array
  strided
};

template <class Term>
PSK_FN Packing packing_of(const Layout& layout) {
  const bool paired = Term::outputs == 2 && layout.stride[0][0] == 2 &&
                      layout.data[1] == layout.data[0] + sizeof(typename Term::Sum);
  for (int k = 0; k < Term::outputs + Term::inputs; ++k) {
    if (layout.stride[0][k] != (paired && k < Term::outputs ? 2 : 1)) return Packing::strided;
  }
  return paired ? Packing::paired : Packing::dense;
}

}  // namespace psk::density
