// Operations that treat each element by itself. psikern/c/elementwise.h gives the shapes, types and rules.
#pragma once

#include "psikern/c/elementwise.h"
#include "psikern/context.hpp"
#include "psikern/view.hpp"

namespace psikern {

// Generated from bindings/operations.toml by `make generate`.
// clang-format off

/// x = value
inline void fill(const context& ctx, const output& x, scalar value) {
  detail::check(psikern_fill(ctx.handle(), x.descriptor(), value));
}

/// out = x
inline void copy(const context& ctx, const input& x, const output& out) {
  detail::check(psikern_copy(ctx.handle(), x.descriptor(), out.descriptor()));
}

/// x *= factor
inline void scale(const context& ctx, const output& x, scalar factor) {
  detail::check(psikern_scale(ctx.handle(), x.descriptor(), factor));
}

/// matrix(i, j) *= factors(i)
inline void scale_rows(const context& ctx, const output& matrix, const input& factors) {
  detail::check(psikern_scale_rows(ctx.handle(), matrix.descriptor(), factors.descriptor()));
}

/// matrix(i, j) *= factors(j)
inline void scale_columns(const context& ctx, const output& matrix, const input& factors) {
  detail::check(psikern_scale_columns(ctx.handle(), matrix.descriptor(), factors.descriptor()));
}

/// diagonals(..., i) = matrices(..., i, i)
inline void get_diagonals(const context& ctx, const input& matrices, const output& diagonals) {
  detail::check(psikern_get_diagonals(ctx.handle(), matrices.descriptor(), diagonals.descriptor()));
}

/// matrices(..., i, i) += diagonals(..., i)
inline void add_to_diagonals(const context& ctx, const input& diagonals, const output& matrices) {
  detail::check(psikern_add_to_diagonals(ctx.handle(), diagonals.descriptor(), matrices.descriptor()));
}

/// out = x * y
inline void multiply(const context& ctx, const input& x, const input& y, const output& out) {
  detail::check(psikern_multiply(ctx.handle(), x.descriptor(), y.descriptor(), out.descriptor()));
}

/// out = x / y
inline void divide(const context& ctx, const input& x, const input& y, const output& out) {
  detail::check(psikern_divide(ctx.handle(), x.descriptor(), y.descriptor(), out.descriptor()));
}

/// out = a * x + b * y; both x and y are always read
inline void linear_combination(const context& ctx, scalar a, const input& x, scalar b, const input& y,
                               const output& out) {
  detail::check(psikern_linear_combination(ctx.handle(), a, x.descriptor(), b, y.descriptor(),
      out.descriptor()));
}

/// y += alpha * x
inline void axpy(const context& ctx, scalar alpha, const input& x, const output& y) {
  detail::check(psikern_axpy(ctx.handle(), alpha, x.descriptor(), y.descriptor()));
}

/// y = alpha * x + beta * y; a beta of zero never reads y
inline void axpby(const context& ctx, scalar alpha, const input& x, scalar beta, const output& y) {
  detail::check(psikern_axpby(ctx.handle(), alpha, x.descriptor(), beta, y.descriptor()));
}

// clang-format on

}  // namespace psikern
