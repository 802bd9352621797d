// The geometry of a grid and of a sphere on it, in the kernels' axes.
//
// Transforms run along z first, on the occupied columns, then along y, then along x. The axis x is the
// fastest of the caller's fields, and z the longer of the other two, which keeps the planes small.
#pragma once

#include <array>
#include <vector>

#include "core/array.hpp"
#include "psikern/c/planewave.h"

namespace psk::planewave {

constexpr Index max_extent = Index{1} << 20;

enum Axis : int { z_axis, y_axis, x_axis };

struct Box {
  std::array<int, 3> extent;
  std::array<int, 3> bound;
  std::array<int, 3> caller_axis;
  std::array<Index, 3> padded;  // the extents of the caller's fields, in the caller's order
  bool first_axis_fastest;
  bool single;         // the transforms
  bool stored_single;  // the caller's arrays

  Index points() const { return Index{extent[0]} * extent[1] * extent[2]; }
  Index padded_points() const { return padded[0] * padded[1] * padded[2]; }
  // Along one of the caller's axes.
  Index caller_extent(int axis) const;
  Index flat_stride(int axis) const;

  bool mixed() const { return single != stored_single; }
  int real_bytes() const { return single ? 4 : 8; }
  int stored_bytes() const { return stored_single ? 4 : 8; }
  Dtype stored_type() const { return stored_single ? Dtype::f32 : Dtype::f64; }
  // No extent has a prime factor above 13.
  bool smooth() const;
  std::string text() const;
};

// visit(Real{}, Stored{}) with the types of the transforms and of the caller's arrays.
template <class Visit>
void with_precisions(const Box& box, Visit&& visit) {
  if (box.stored_single) return visit(float{}, float{});
  if (box.single) return visit(float{}, double{});
  visit(double{}, double{});
}

Box checked_box(const Index* extents, const psikern_grid_options& options);

// The smallest extent from `at_least` on that has no prime factor above 5.
Index good_extent(Index at_least);

// A slot of the box that a sphere occupies.
struct Site {
  std::array<int, 3> h;  // wrapped into -n/2 ... (n-1)/2
  int entry;
};

// The largest |h| along each axis.
using Bounds = std::array<int, 3>;

constexpr Bounds wider(const Bounds& a, const Bounds& b) {
  return {larger(a[0], b[0]), larger(a[1], b[1]), larger(a[2], b[2])};
}

struct Sites {
  std::vector<Site> list;  // by x, then y, then z
  int count;               // of plane waves
  int origin;              // see Bands
  bool gamma;
  Bounds reach;
};

Sites checked_sites(const Box& box, const Array& miller, bool gamma);
// From places in a flat field, counted from `base`.
Sites sites_at_offsets(const Box& box, const Array& offsets, int base, bool gamma);

constexpr int slot_of(Index h, int extent) { return static_cast<int>((h % extent + extent) % extent); }

// What is left of n after dividing out the primes up to `largest`.
Index rough_part(Index n, int largest);

}  // namespace psk::planewave
