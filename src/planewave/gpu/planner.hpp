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

// Up to the bound, or the whole axis.
Window window_of(const Box& box, int axis, const Bounds& bounds);

// What the kernels cover for a sphere that reaches so far: the grid's bounds, or one of a few steps beyond
// them, so that similar spheres share their kernels.
Bounds bounds_for(const Box& box, const Bounds& reach);

// False for the boxes that no device and no kernel can fuse.
bool may_fuse(const Box& box);

// The same for every kernel of a box, since a sphere's tables are cut into tiles.
int tile_columns_of(const Box& box);

// The bounds of each side's spheres. A side that has none follows the other.
struct Pruning {
  Bounds in, out;
};

inline Pruning unpruned(const Box& box) { return {box.extent, box.extent}; }

struct Candidate {
  Shape shape;
  double time;  // predicted
};

// Every shape that fits the device, best first. There is none if the box needs the general path.
std::vector<Candidate> candidate_shapes(const Box& box, Kernel kernel, Pruning pruning,
                                        const gpu::Limits& limits);

// The same for the turn of a shape whose folds are settled. Without pairs, that is the shape as it is.
std::vector<Candidate> candidate_turns(const Box& box, Shape shape, const gpu::Limits& limits);

// That of a transform that fills or empties the stacks of `pairs`, and so must have the same lines.
Shape stacked_shape(const Box& box, const Shape& pairs, Kernel transform, const Bounds& bounds);

}  // namespace psk::planewave
