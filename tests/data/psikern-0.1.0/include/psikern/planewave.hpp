// Plane-wave operators. psikern/c/planewave.h gives the formulas, shapes and rules.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "psikern/c/planewave.h"
#include "psikern/context.hpp"
#include "psikern/view.hpp"

namespace psikern {

enum class precision : std::int32_t { float32 = PSIKERN_FLOAT32, float64 = PSIKERN_FLOAT64 };

enum class kernel : std::int32_t {
  to_grid = PSIKERN_KERNEL_TO_GRID,
  to_sphere = PSIKERN_KERNEL_TO_SPHERE,
  density = PSIKERN_KERNEL_DENSITY,
  spinor_density = PSIKERN_KERNEL_SPINOR_DENSITY,
  pair_density = PSIKERN_KERNEL_PAIR_DENSITY,
  potential = PSIKERN_KERNEL_POTENTIAL,
  complex_potential = PSIKERN_KERNEL_COMPLEX_POTENTIAL,
  spinor_potential = PSIKERN_KERNEL_SPINOR_POTENTIAL
};

enum class path : std::int32_t {
  pruned = PSIKERN_PATH_PRUNED,
  unpruned = PSIKERN_PATH_UNPRUNED,
  general = PSIKERN_PATH_GENERAL
};

/// See psikern_grid_options.
struct grid_options {
  psikern::precision precision = psikern::precision::float64;
  bool first_axis_fastest = false;
  std::array<std::int32_t, 3> miller_bound = {};
  bool never_compile = false;
};

/// A box of real-space points. Copies share one immutable plan.
class grid {
 public:
  grid(context& ctx, const std::array<std::int64_t, 3>& extents, const grid_options& options = {}) {
    const auto& bound = options.miller_bound;
    const psikern_grid_options raw = {sizeof raw,
                                      static_cast<std::int32_t>(options.precision),
                                      options.first_axis_fastest,
                                      {bound[0], bound[1], bound[2]},
                                      options.never_compile};
    handle_.reset(detail::created<psikern_grid>(psikern_grid_create, ctx.handle(), extents.data(), &raw),
                  psikern_grid_destroy);
  }

  /// Compiles a kernel now, and returns the path that spheres within the bound take.
  path prepare(kernel which) const {
    std::int32_t taken = 0;
    detail::check(psikern_grid_prepare(handle(), static_cast<std::int32_t>(which), &taken));
    return static_cast<path>(taken);
  }

  const psikern_grid* handle() const noexcept { return handle_.get(); }

 private:
  std::shared_ptr<psikern_grid> handle_;
};

/// See psikern_sphere_options.
struct sphere_options {
  bool gamma = false;
};

/// The plane waves of one k-point. Copies share one immutable plan.
class sphere {
 public:
  /// `miller` is on the host: (plane waves, 3) of int32 or int64.
  sphere(const grid& box, const input& miller, const sphere_options& options = {}) {
    const psikern_sphere_options raw = {sizeof raw, options.gamma};
    handle_.reset(
        detail::created<psikern_sphere>(psikern_sphere_create, box.handle(), miller.descriptor(), &raw),
        psikern_sphere_destroy);
  }

  /// Compiles a kernel now, and returns the path that this sphere takes.
  path prepare(kernel which) const {
    std::int32_t taken = 0;
    detail::check(psikern_sphere_prepare(handle(), static_cast<std::int32_t>(which), &taken));
    return static_cast<path>(taken);
  }

  const psikern_sphere* handle() const noexcept { return handle_.get(); }

 private:
  std::shared_ptr<psikern_sphere> handle_;
};

/// The smallest extent from `at_least` on that has no prime factor above 5.
inline std::int64_t good_extent(std::int64_t at_least) {
  std::int64_t extent = 0;
  detail::check(psikern_good_extent(at_least, &extent));
  return extent;
}

/// field(b, r) = sum_G psi(b, G) exp(+iG.r)
inline void to_grid(context& ctx, const sphere& waves, const input& psi, const output& field) {
  detail::check(psikern_to_grid(ctx.handle(), waves.handle(), psi.descriptor(), field.descriptor()));
}

/// psi(b, G) = sum_r field(b, r) exp(-iG.r) / points
inline void to_sphere(context& ctx, const sphere& waves, const input& field, const output& psi) {
  detail::check(psikern_to_sphere(ctx.handle(), waves.handle(), field.descriptor(), psi.descriptor()));
}

/// rho(r) += sum_b weights(b) |psi_b(r)|^2
inline void accumulate_density(context& ctx, const sphere& waves, const input& psi, const input& weights,
                               const output& rho) {
  detail::check(psikern_accumulate_density(ctx.handle(), waves.handle(), psi.descriptor(),
                                           weights.descriptor(), rho.descriptor()));
}

/// rho(r) += sum_b weights(b) psi_a(b, r) conj(psi_b(b, r))
inline void accumulate_pair_density(context& ctx, const sphere& waves_a, const input& psi_a,
                                    const sphere& waves_b, const input& psi_b, const input& weights,
                                    const output& rho) {
  detail::check(psikern_accumulate_pair_density(ctx.handle(), waves_a.handle(), psi_a.descriptor(),
                                                waves_b.handle(), psi_b.descriptor(), weights.descriptor(),
                                                rho.descriptor()));
}

struct potential_options {
  std::optional<input> kinetic = std::nullopt;  ///< the diagonal T(G)
  scalar beta = 0.0;
  std::optional<sphere> out_sphere = std::nullopt;  ///< by default, the sphere of psi
};

/// out = beta out + (T + V) psi
inline void apply_potential(context& ctx, const sphere& waves, const input& v, const input& psi,
                            const output& out, const potential_options& options = {}) {
  detail::check(psikern_apply_potential(
      ctx.handle(), waves.handle(), v.descriptor(), options.kinetic ? options.kinetic->descriptor() : nullptr,
      psi.descriptor(), options.beta, options.out_sphere ? options.out_sphere->handle() : nullptr,
      out.descriptor()));
}

}  // namespace psikern
