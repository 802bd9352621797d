// The density and the local potential for many k-points in one call; see c/sphere_set.h.
#pragma once

#include "psikern/c/sphere_set.h"
#include "psikern/planewave.hpp"

namespace psikern {

/// The plane waves of several k-points. Copies share one immutable plan.
class sphere_set {
 public:
  /// On the host, `miller` is (k, G, 3), and `counts` says how many of its rows each k-point has.
  sphere_set(const grid& box, const input& miller, const input& counts)
      : handle_(detail::created<psikern_sphere_set>(psikern_sphere_set_create, box.handle(),
                                                    miller.descriptor(), counts.descriptor()),
                psikern_sphere_set_destroy) {}

  const psikern_sphere_set* handle() const noexcept { return handle_.get(); }

 private:
  std::shared_ptr<const psikern_sphere_set> handle_;
};

/// rho(r) += sum_k sum_b weights(k, b) |psi_kb(r)|^2
inline void accumulate_density_on_set(const context& ctx, const sphere_set& spheres, const input& psi,
                                      const input& weights, const output& rho) {
  detail::check(psikern_accumulate_density_on_set(ctx.handle(), spheres.handle(), psi.descriptor(),
                                                  weights.descriptor(), rho.descriptor()));
}

/// In the order of potential_options.
struct set_potential_options {
  std::optional<input> kinetic = std::nullopt;  ///< the diagonals T(k, G)
  scalar beta = 0.0;
  scalar alpha = 1.0;
};

/// out = beta out + alpha (T + V) psi, at every k-point
inline void apply_potential_on_set(const context& ctx, const sphere_set& spheres, const input& v,
                                   const input& psi, const output& out,
                                   const set_potential_options& options = {}) {
  detail::check(psikern_apply_potential_on_set(ctx.handle(), spheres.handle(), options.alpha, v.descriptor(),
                                               options.kinetic ? options.kinetic->descriptor() : nullptr,
                                               psi.descriptor(), options.beta, out.descriptor()));
}

}  // namespace psikern
