// Scatter-add and gather-add. See psikern/c/indexed.h for shapes, types and overlap.
#pragma once

#include "psikern/c/indexed.h"
#include "psikern/context.hpp"
#include "psikern/view.hpp"

namespace psikern {

/// Checked indices, given on the host, into an axis of `length` places of which the first is `base`.
class index_map {
 public:
  index_map(const context& ctx, const input& indices, std::int64_t length, int base = 0)
      : handle_(detail::created<psikern_index_map>(psikern_index_map_create, ctx.handle(),
                                                   indices.descriptor(), length, base),
                psikern_index_map_destroy) {}

  const psikern_index_map* handle() const noexcept { return handle_.get(); }

 private:
  std::shared_ptr<psikern_index_map> handle_;
};

// Generated from bindings/operations.toml by `make generate`.
// clang-format off

/// y(band, index[i]) += alpha * weights[i] * x(band, i)
inline void scatter_add(const context& ctx, const index_map& map, scalar alpha, const input& x,
                        const input& weights, const output& y) {
  detail::check(psikern_scatter_add(ctx.handle(), map.handle(), alpha, x.descriptor(), weights.descriptor(),
      y.descriptor()));
}

/// The same without weights.
inline void scatter_add(const context& ctx, const index_map& map, scalar alpha, const input& x,
                        const output& y) {
  detail::check(psikern_scatter_add(ctx.handle(), map.handle(), alpha, x.descriptor(), nullptr,
      y.descriptor()));
}

/// y(band, i) += alpha * weights[i] * x(band, index[i])
inline void gather_add(const context& ctx, const index_map& map, scalar alpha, const input& x,
                       const input& weights, const output& y) {
  detail::check(psikern_gather_add(ctx.handle(), map.handle(), alpha, x.descriptor(), weights.descriptor(),
      y.descriptor()));
}

/// The same without weights.
inline void gather_add(const context& ctx, const index_map& map, scalar alpha, const input& x,
                       const output& y) {
  detail::check(psikern_gather_add(ctx.handle(), map.handle(), alpha, x.descriptor(), nullptr,
      y.descriptor()));
}

/// The indices are on the context's device, and are trusted to be in range and distinct.
inline void scatter_add_unchecked(const context& ctx, const input& indices, scalar alpha, const input& x,
                                  const input& weights, const output& y, int base = 0) {
  detail::check(psikern_scatter_add_unchecked(ctx.handle(), indices.descriptor(), base, alpha, x.descriptor(),
      weights.descriptor(), y.descriptor()));
}

/// The same without weights.
inline void scatter_add_unchecked(const context& ctx, const input& indices, scalar alpha, const input& x,
                                  const output& y, int base = 0) {
  detail::check(psikern_scatter_add_unchecked(ctx.handle(), indices.descriptor(), base, alpha, x.descriptor(),
      nullptr, y.descriptor()));
}

/// The indices are on the context's device, and are trusted to be in range.
inline void gather_add_unchecked(const context& ctx, const input& indices, scalar alpha, const input& x,
                                 const input& weights, const output& y, int base = 0) {
  detail::check(psikern_gather_add_unchecked(ctx.handle(), indices.descriptor(), base, alpha, x.descriptor(),
      weights.descriptor(), y.descriptor()));
}

/// The same without weights.
inline void gather_add_unchecked(const context& ctx, const input& indices, scalar alpha, const input& x,
                                 const output& y, int base = 0) {
  detail::check(psikern_gather_add_unchecked(ctx.handle(), indices.descriptor(), base, alpha, x.descriptor(),
      nullptr, y.descriptor()));
}

// clang-format on

}  // namespace psikern
