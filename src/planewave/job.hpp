// One checked call of an operator, as every path receives it.
#pragma once

#include "planewave/operands.hpp"
#include "planewave/pointwise.hpp"

namespace psk::planewave {

class Sphere;

// Arrays of two have an element for each wave that the kernel has.
struct Job {
  Kernel kernel;
  Units units;
  const Sphere* in_sphere[2];
  Bands in[2];
  Field field;
  const Sphere* out_sphere;
  Sink out[2];
};

// `count` dense fields, one for each unit, with the components and the precision of `model`.
constexpr Field dense_fields(void* data, Index nz, Index ny, Index nx, const Field& model, Index count) {
  const Index points = nz * ny * nx;
  return {data,           {ny * nx, nx, 1},       points, model.per_unit * points,
          model.per_unit, model.per_unit * count, 1,      model.wide};
}

// A run of units that are in scratch memory together.
struct Batch {
  Index first, count;
};

// The size of the fewest, most even batches of at most `most` units.
constexpr Index even_batch(Index units, Index most) { return ceil_div(units, ceil_div(units, most)); }

// Sums in single precision are handed to the density at least this often, to bound their rounding error.
constexpr Index max_batch = 256;

template <Kernel K>
struct KernelTag {
  static constexpr Kernel value = K;
};

// visit(tag), where decltype(tag)::value is `kernel` as a constant.
template <int First = 0, class Visit>
void with_kernel(Kernel kernel, Visit&& visit) {
  if constexpr (First < kernel_count) {
    if (kernel == static_cast<Kernel>(First)) return visit(KernelTag<static_cast<Kernel>(First)>{});
    with_kernel<First + 1>(kernel, visit);
  }
}

}  // namespace psk::planewave
