// Exact exchange. psikern/c/exchange.h gives the formulas, shapes and rules.
#pragma once

#include "psikern/c/exchange.h"
#include "psikern/planewave.hpp"

namespace psikern {

/// In place of a sphere: the bands are fields on the grid.
inline constexpr struct on_grid_t {
} on_grid;

/// Where bands are: on a sphere, or `on_grid`. It refers to the sphere, so it serves as an argument only.
class basis {
 public:
  basis(const sphere& waves) : handle_(waves.handle()) {}
  basis(on_grid_t /*tag*/) {}

  const psikern_sphere* handle() const noexcept { return handle_; }

 private:
  const psikern_sphere* handle_ = nullptr;
};

/// out_i = beta out_i + alpha to_sphere[sum_j weights(j) phi_j IFFT[kernel FFT[conj(phi_j) psi_i]]]
inline void apply_exchange(const context& ctx, const sphere& waves, const input& psi, basis sources,
                           const input& phi, const input& weights, const input& kernel, const output& out,
                           const factors& by = {}) {
  detail::check(psikern_apply_exchange(ctx.handle(), waves.handle(), psi.descriptor(), sources.handle(),
                                       phi.descriptor(), weights.descriptor(), kernel.descriptor(), by.alpha,
                                       by.beta, out.descriptor()));
}

/// Adds alpha times the same sum to fields on the grid.
inline void accumulate_exchange(const context& ctx, const sphere& waves, const input& psi, basis sources,
                                const input& phi, const input& weights, const input& kernel,
                                const output& field, scalar alpha = 1.0) {
  detail::check(psikern_accumulate_exchange(ctx.handle(), waves.handle(), psi.descriptor(), sources.handle(),
                                            phi.descriptor(), weights.descriptor(), kernel.descriptor(),
                                            alpha, field.descriptor()));
}

/// apply_exchange with the bands as their own sources. Each pair is transformed once.
inline void apply_symmetric_exchange(const context& ctx, const sphere& waves, const input& psi,
                                     const input& weights, const input& kernel, const output& out,
                                     const factors& by = {}) {
  detail::check(psikern_apply_symmetric_exchange(ctx.handle(), waves.handle(), psi.descriptor(),
                                                 weights.descriptor(), kernel.descriptor(), by.alpha, by.beta,
                                                 out.descriptor()));
}

/// The exchange of the bands a with the sources b, and of b with a. Each pair is transformed once.
inline void apply_mutual_exchange(const context& ctx, const sphere& waves_a, const input& psi_a,
                                  const input& weights_a, const sphere& waves_b, const input& psi_b,
                                  const input& weights_b, const input& kernel, const output& out_a,
                                  const output& out_b, const factors& by = {}) {
  detail::check(psikern_apply_mutual_exchange(ctx.handle(), waves_a.handle(), psi_a.descriptor(),
                                              weights_a.descriptor(), waves_b.handle(), psi_b.descriptor(),
                                              weights_b.descriptor(), kernel.descriptor(), by.alpha, by.beta,
                                              out_a.descriptor(), out_b.descriptor()));
}

/// pairs(i, j, G) = to_sphere(conj(phi_j) psi_i)
inline void to_pair_densities(const context& ctx, basis targets, const input& psi, basis sources,
                              const input& phi, const sphere& pair_waves, const output& pairs) {
  detail::check(psikern_to_pair_densities(ctx.handle(), targets.handle(), psi.descriptor(), sources.handle(),
                                          phi.descriptor(), pair_waves.handle(), pairs.descriptor()));
}

/// out_i = beta out_i + alpha to_sphere[sum_j weights(j) phi_j to_grid(pairs(i, j))]
inline void apply_pair_potentials(const context& ctx, const sphere& pair_waves, const input& pairs,
                                  basis sources, const input& phi, const input& weights, basis targets,
                                  const output& out, const factors& by = {}) {
  detail::check(psikern_apply_pair_potentials(ctx.handle(), pair_waves.handle(), pairs.descriptor(),
                                              sources.handle(), phi.descriptor(), weights.descriptor(),
                                              by.alpha, by.beta, targets.handle(), out.descriptor()));
}

}  // namespace psikern
