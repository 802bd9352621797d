// Tensor permutation. See psikern/c/permute.h for types and overlap.
#pragma once

#include <memory>
#include <vector>

#include "psikern/c/permute.h"
#include "psikern/context.hpp"
#include "psikern/view.hpp"

namespace psikern {

/// out = alpha * transpose(x, axes) + beta * out, where axis k of out is axis axes[k] of x.
inline void permute(const context& ctx, const input& x, const shape& axes, const output& out,
                    scalar alpha = 1, scalar beta = 0) {
  detail::check(
      psikern_permute(ctx.handle(), x.descriptor(), axes.size(), axes.data(), alpha, beta, out.descriptor()));
}

/// The types, extents, strides and conjugation of a permute. The pointers are ignored and may be null.
class permutation {
 public:
  permutation(const input& x, const shape& axes, const output& out)
      : handle_(detail::created<psikern_permutation>(psikern_permutation_create, x.descriptor(), axes.size(),
                                                     axes.data(), out.descriptor()),
                psikern_permutation_destroy) {}

  const psikern_permutation* handle() const noexcept { return handle_.get(); }

 private:
  std::shared_ptr<psikern_permutation> handle_;
};

/// Runs a plan on the arrays whose elements (0, 0, ...) are at `x` and `out`.
inline void permute_planned(const context& ctx, const permutation& plan, const void* x, void* out,
                            scalar alpha = 1, scalar beta = 0) {
  detail::check(psikern_permute_planned(ctx.handle(), plan.handle(), x, alpha, beta, out));
}

/// {permutation.handle(), x, out}
using permute_item = psikern_permute_item;

/// Runs many plans, in no set order; on a GPU, in a few launches.
inline void permute_grouped(const context& ctx, const std::vector<permute_item>& items, scalar alpha = 1,
                            scalar beta = 0) {
  detail::check(psikern_permute_grouped(ctx.handle(), static_cast<std::int64_t>(items.size()), items.data(),
                                        alpha, beta));
}

}  // namespace psikern
