// Densities from bands that are already on a grid. Shapes, types and rules are in psikern/c/density.h.
// Each call has a second form without weights, in which they are all 1.
#pragma once

#include "psikern/c/density.h"
#include "psikern/context.hpp"
#include "psikern/view.hpp"

namespace psikern {

// Generated from bindings/operations.toml by `make generate`.
// clang-format off

/// rho += factor sum_b weights[b] |psi(b)|^2
inline void accumulate_grid_density(const context& ctx, const input& psi, const input& weights, double factor,
                                    const output& rho) {
  detail::check(psikern_accumulate_grid_density(ctx.handle(), psi.descriptor(), weights.descriptor(), factor,
      rho.descriptor()));
}

/// The same without weights.
inline void accumulate_grid_density(const context& ctx, const input& psi, double factor, const output& rho) {
  detail::check(psikern_accumulate_grid_density(ctx.handle(), psi.descriptor(), nullptr, factor,
      rho.descriptor()));
}

/// p += re_factor Re z and q += im_factor Im z, with z = sum_b weights[b] up(b) conj(down(b))
inline void accumulate_grid_off_diagonal(const context& ctx, const input& up, const input& down,
                                         const input& weights, double re_factor, double im_factor,
                                         const output& p, const output& q) {
  detail::check(psikern_accumulate_grid_off_diagonal(ctx.handle(), up.descriptor(), down.descriptor(),
      weights.descriptor(), re_factor, im_factor, p.descriptor(), q.descriptor()));
}

/// The same without weights.
inline void accumulate_grid_off_diagonal(const context& ctx, const input& up, const input& down,
                                         double re_factor, double im_factor, const output& p,
                                         const output& q) {
  detail::check(psikern_accumulate_grid_off_diagonal(ctx.handle(), up.descriptor(), down.descriptor(),
      nullptr, re_factor, im_factor, p.descriptor(), q.descriptor()));
}

/// pq += re_factor Re z + i im_factor Im z
inline void accumulate_grid_off_diagonal_complex(const context& ctx, const input& up, const input& down,
                                                 const input& weights, double re_factor, double im_factor,
                                                 const output& pq) {
  detail::check(psikern_accumulate_grid_off_diagonal_complex(ctx.handle(), up.descriptor(), down.descriptor(),
      weights.descriptor(), re_factor, im_factor, pq.descriptor()));
}

/// The same without weights.
inline void accumulate_grid_off_diagonal_complex(const context& ctx, const input& up, const input& down,
                                                 double re_factor, double im_factor, const output& pq) {
  detail::check(psikern_accumulate_grid_off_diagonal_complex(ctx.handle(), up.descriptor(), down.descriptor(),
      nullptr, re_factor, im_factor, pq.descriptor()));
}

/// Adds (n, mx, my, mz) of the spinors psi(band, 2, grid axes...) to rho(4, grid axes...).
inline void accumulate_grid_spinor_density(const context& ctx, const input& psi, const input& weights,
                                           double factor, const output& rho) {
  detail::check(psikern_accumulate_grid_spinor_density(ctx.handle(), psi.descriptor(), weights.descriptor(),
      factor, rho.descriptor()));
}

/// The same without weights.
inline void accumulate_grid_spinor_density(const context& ctx, const input& psi, double factor,
                                           const output& rho) {
  detail::check(psikern_accumulate_grid_spinor_density(ctx.handle(), psi.descriptor(), nullptr, factor,
      rho.descriptor()));
}

// clang-format on

}  // namespace psikern
