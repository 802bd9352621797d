// Chooses the shape of the fused kernels. Plain host code.
#pragma once

#include <vector>

#include "gpu/runtime.hpp"
#include "planewave/box.hpp"
#include "planewave/gpu/shape.hpp"

namespace psk::planewave {

// The indices first ... first + width - 1 of one axis.
struct Window {
  int first, width;
};

// Up to the grid's bound if pruned, and otherwise the whole axis.
Window window_of(const Box& box, int axis, bool pruned);

// False for the boxes that no device and no kernel can fuse.
bool may_fuse(const Box& box);

// The same for every kernel of a box, since a sphere's tables are cut into tiles.
int tile_columns_of(const Box& box);

// Whether the spheres of each side are within the grid's bound. A side that has none follows the other.
struct Pruning {
  bool in, out;
};

struct Candidate {
  Shape shape;
  double time;  // predicted
};

// Every shape that fits the device, best first. There is none if the box needs the general path.
std::vector<Candidate> candidate_shapes(const Box& box, Kernel kernel, Pruning pruning,
                                        const gpu::Limits& limits);

// That of a transform that fills or empties the stacks of `pairs`, and so must have the same lines.
Shape stacked_shape(const Box& box, const Shape& pairs, Kernel transform, bool pruned);

}  // namespace psk::planewave
