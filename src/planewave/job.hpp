// One checked call of an operator, as every path receives it.
#pragma once

#include <initializer_list>

#include "planewave/kernels.hpp"
#include "planewave/pairs.hpp"

namespace psk::planewave {

class Sphere;

// What can happen to a batch. Each pass reads the slabs that the one before it left.
enum class Pass {
  columns_in,   // from coefficients, along z
  planes,       // along y and x, the kernel's step in real space, and back
  columns_out,  // along z, to coefficients
  pairs_out,    // from the products of targets and sources, along x and y
  turn,         // along z, times the Coulomb kernel, and back
  pairs_in      // along y and x, times the sources, into the sums
};

class Passes {
 public:
  Passes(std::initializer_list<Pass> passes) {
    for (const Pass pass : passes) list_[count_++] = pass;
  }
  const Pass* begin() const { return list_; }
  const Pass* end() const { return list_ + count_; }
  bool has(Pass wanted) const {
    for (const Pass pass : *this) {
      if (pass == wanted) return true;
    }
    return false;
  }

 private:
  Pass list_[6] = {};
  int count_ = 0;
};

// How a path keeps the stacks of one kernel, and what it would like of the blocks that it is given.
struct StackFormat {
  Kernel kernel;
  bool general;  // on a GPU: whole boxes in their natural order, for cuFFT
  Index layer_points;
  Index coulomb_bytes;
  Index best_targets, best_sources;  // units in a batch
};

// Arrays of two have an element for each function that the kernel has.
struct Job {
  Job(Kernel step, Passes list, const Units& work) : kernel(step), passes(list), units(work) {}

  Kernel kernel;
  Passes passes;
  Units units;
  const Sphere* in_sphere[2] = {};
  Source in[2] = {};
  Field field = {};
  const Sphere* out_sphere = nullptr;
  Sink out[2] = {};

  // If this is given, `field` is a stack or the job has pairs.
  const StackFormat* format = nullptr;
  // With pairs a unit is a target, and has a slab for each source. The bands of `in` or `out` are then the
  // sources' pairs with the first target.
  Pairs pairs = {};
  Index target_stride = 0;
  const void* coulomb = nullptr;  // see Grid::lay_out

  Index slabs_per_unit() const {
    return traits_of(kernel).pairs() ? pairs.sources.count() : units.directions;
  }
};

// `count` dense fields, one for each unit, with the components and the precision of `model`.
constexpr Field dense_fields(void* data, Index nz, Index ny, Index nx, const Field& model, Index count) {
  const Index points = nz * ny * nx;
  return {data,           {ny * nx, nx, 1},       points, model.per_unit * points,
          model.per_unit, model.per_unit * count, 1,      model.wide,
          model.added_to};
}

// Sums are handed on at least this often, to bound their rounding error.
constexpr Index max_batch = 256;

}  // namespace psk::planewave
