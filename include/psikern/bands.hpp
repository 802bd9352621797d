// The band-wise steps of an eigensolver. psikern/c/bands.h gives the shapes, types and rules.
#pragma once

#include <cstdint>
#include <string>

#include "psikern/c/bands.h"
#include "psikern/context.hpp"
#include "psikern/view.hpp"

namespace psikern {

/// Whether only one of each pair G, -G is stored, and where G = 0 is.
class gamma_origin {
 public:
  /// Every plane wave is stored.
  static gamma_origin none() { return gamma_origin(PSIKERN_GAMMA_NONE); }

  /// Half are stored, and another rank holds G = 0.
  static gamma_origin absent() { return gamma_origin(PSIKERN_GAMMA_ABSENT); }

  /// Half are stored, with G = 0 at this position.
  static gamma_origin at(std::int64_t position) {
    if (position < 0) {
      throw error(PSIKERN_INVALID_ARGUMENT, "psikern::gamma_origin: position is " + std::to_string(position));
    }
    return gamma_origin(position);
  }

  std::int64_t code() const noexcept { return code_; }

 private:
  explicit gamma_origin(std::int64_t code) : code_(code) {}

  std::int64_t code_;
};

// Generated from bindings/operations.toml by `make generate`.
// clang-format off

/// results(b) = sum of conj(x(b)) * y(b)
inline void band_dot(const context& ctx, const input& x, const input& y, const output& results,
                     gamma_origin origin = gamma_origin::none()) {
  detail::check(psikern_band_dot(ctx.handle(), x.descriptor(), y.descriptor(), origin.code(),
      results.descriptor()));
}

/// norms(b) = sqrt(sum of |psi(b)|^2)
inline void band_norm(const context& ctx, const input& psi, const output& norms,
                      gamma_origin origin = gamma_origin::none()) {
  detail::check(psikern_band_norm(ctx.handle(), psi.descriptor(), origin.code(), norms.descriptor()));
}

/// As band_norm, and then psi(b) /= norms(b)
inline void band_normalize(const context& ctx, const output& psi, const output& norms,
                           gamma_origin origin = gamma_origin::none()) {
  detail::check(psikern_band_normalize(ctx.handle(), psi.descriptor(), origin.code(), norms.descriptor()));
}

/// y(b) = alpha(b) * x(b) + beta(b) * y(b)
inline void band_axpby(const context& ctx, const input& alpha, const input& x, const input& beta,
                       const output& y) {
  detail::check(psikern_band_axpby(ctx.handle(), alpha.descriptor(), x.descriptor(), beta.descriptor(),
      y.descriptor()));
}

/// hpsi(b, G) = kinetic(G) * psi(b, G) + beta * hpsi(b, G)
inline void band_apply_kinetic(const context& ctx, const input& kinetic, const input& psi, double beta,
                               const output& hpsi) {
  detail::check(psikern_band_apply_kinetic(ctx.handle(), kinetic.descriptor(), psi.descriptor(), beta,
      hpsi.descriptor()));
}

/// energies(b) = sum of kinetic(G) * |psi(b, G)|^2
inline void band_kinetic_energy(const context& ctx, const input& kinetic, const input& psi,
                                const output& energies, gamma_origin origin = gamma_origin::none()) {
  detail::check(psikern_band_kinetic_energy(ctx.handle(), kinetic.descriptor(), psi.descriptor(),
      origin.code(), energies.descriptor()));
}

/// residuals(b) = hpsi(b) - energies(b) * spsi(b), and its norm
inline void band_residual(const context& ctx, const input& hpsi, const input& spsi, const input& energies,
                          const output& residuals, const output& norms,
                          gamma_origin origin = gamma_origin::none()) {
  detail::check(psikern_band_residual(ctx.handle(), hpsi.descriptor(), spsi.descriptor(),
      energies.descriptor(), origin.code(), residuals.descriptor(), norms.descriptor()));
}

/// residuals(b, G) *= p / (p + 16 x^4), with p = 27 + 18 x + 12 x^2 + 8 x^3 and x = kinetic(G) / energies(b)
inline void band_precondition_teter(const context& ctx, const output& residuals, const input& kinetic,
                                    const input& energies) {
  detail::check(psikern_band_precondition_teter(ctx.handle(), residuals.descriptor(), kinetic.descriptor(),
      energies.descriptor()));
}

/// residuals(b, G) *= energies(b) / (energies(b) + kinetic(G))
inline void band_precondition_kinetic(const context& ctx, const output& residuals, const input& kinetic,
                                      const input& energies) {
  detail::check(psikern_band_precondition_kinetic(ctx.handle(), residuals.descriptor(), kinetic.descriptor(),
      energies.descriptor()));
}

/// residuals(b, G) /= (1 + x + sqrt(1 + (x - 1)^2)) / 2, with x = h_diagonal(G) - energies(b) * s_diagonal(G)
inline void band_precondition_diagonal(const context& ctx, const output& residuals, const input& h_diagonal,
                                       const input& s_diagonal, const input& energies) {
  detail::check(psikern_band_precondition_diagonal(ctx.handle(), residuals.descriptor(),
      h_diagonal.descriptor(), s_diagonal.descriptor(), energies.descriptor()));
}

/// The same without s_diagonal.
inline void band_precondition_diagonal(const context& ctx, const output& residuals, const input& h_diagonal,
                                       const input& energies) {
  detail::check(psikern_band_precondition_diagonal(ctx.handle(), residuals.descriptor(),
      h_diagonal.descriptor(), nullptr, energies.descriptor()));
}

// clang-format on

}  // namespace psikern
