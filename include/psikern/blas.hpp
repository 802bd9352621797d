// Matrix products. See psikern/c/blas.h for shapes, types and overlap.
#pragma once

#include "psikern/c/blas.h"
#include "psikern/context.hpp"
#include "psikern/view.hpp"

namespace psikern {

// Generated from bindings/operations.toml by `make generate`.
// clang-format off

/// c = alpha * a b + beta * c. The adjoint of a is conjugated(transposed(a)).
inline void gemm(const context& ctx, scalar alpha, const input& a, const input& b, scalar beta,
                 const output& c) {
  detail::check(psikern_gemm(ctx.handle(), alpha, a.descriptor(), b.descriptor(), beta, c.descriptor()));
}

// clang-format on

}  // namespace psikern
