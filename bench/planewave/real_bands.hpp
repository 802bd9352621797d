#pragma once

#include "planewave/problem.hpp"
#include "psikern/elementwise.hpp"

namespace bench::planewave {

// Makes dense bands on one of the ellipsoids real, and returns the half that a gamma sphere holds.
inline psikern::view<Complex> make_real(psikern::context& ctx, const psikern::view<Complex>& psi) {
  const Index origin = psi.extent(1) / 2;
  const psikern::view half = psi.slice(1, origin, origin + 1);
  psikern::fill(ctx, half.select(1, 0), 0.5);
  psikern::copy(ctx, half.slice(1, 1, origin).conjugated(),
                psikern::view(psi.data() + origin - 1, {psi.extent(0), origin}, {psi.extent(1), -1}));
  return half;
}

}  // namespace bench::planewave
