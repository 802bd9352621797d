// Plane-wave operators. psikern/c/planewave.h gives the formulas, shapes and rules.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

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
  spinor_potential = PSIKERN_KERNEL_SPINOR_POTENTIAL,
  exchange = PSIKERN_KERNEL_EXCHANGE,
  gamma_exchange = PSIKERN_KERNEL_GAMMA_EXCHANGE,
  spinor_exchange = PSIKERN_KERNEL_SPINOR_EXCHANGE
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
  bool single_transforms = false;
  std::array<std::int32_t, 3> padded_extents = {};
};

/// A box of real-space points. Copies share one immutable plan.
class grid {
 public:
  grid(const context& ctx, const std::array<std::int64_t, 3>& extents, const grid_options& options = {}) {
    const auto& bound = options.miller_bound;
    const auto& padded = options.padded_extents;
    const psikern_grid_options raw = {sizeof raw,
                                      static_cast<std::int32_t>(options.precision),
                                      options.first_axis_fastest,
                                      {bound[0], bound[1], bound[2]},
                                      options.never_compile,
                                      options.single_transforms,
                                      {padded[0], padded[1], padded[2]}};
    handle_.reset(detail::created<psikern_grid>(psikern_grid_create, ctx.handle(), extents.data(), &raw),
                  psikern_grid_destroy);
  }

  /// Compiles a kernel now, and returns the path that spheres within the bound take.
  path prepare(kernel which) const {
    std::int32_t taken = 0;
    detail::check(psikern_grid_prepare(handle(), static_cast<std::int32_t>(which), &taken));
    return static_cast<path>(taken);
  }

  /// Starts to compile it on other threads, and returns at once.
  void prepare_in_background(kernel which) const {
    detail::check(psikern_grid_prepare_in_background(handle(), static_cast<std::int32_t>(which)));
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

  /// `offsets` is on the host: the place of each plane wave in a flat field, counted from `base`.
  static sphere from_offsets(const grid& box, const input& offsets, std::int32_t base = 0,
                             const sphere_options& options = {}) {
    const psikern_sphere_options raw = {sizeof raw, options.gamma};
    return sphere(detail::created<psikern_sphere>(psikern_sphere_create_from_offsets, box.handle(),
                                                  offsets.descriptor(), base, &raw));
  }

  /// Shares a sphere of the C interface with its owner.
  explicit sphere(std::shared_ptr<const psikern_sphere> shared) noexcept : handle_(std::move(shared)) {}

  /// Compiles a kernel now, and returns the path that this sphere takes.
  path prepare(kernel which) const {
    std::int32_t taken = 0;
    detail::check(psikern_sphere_prepare(handle(), static_cast<std::int32_t>(which), &taken));
    return static_cast<path>(taken);
  }

  /// Starts to compile it on other threads, and returns at once.
  void prepare_in_background(kernel which) const {
    detail::check(psikern_sphere_prepare_in_background(handle(), static_cast<std::int32_t>(which)));
  }

  const psikern_sphere* handle() const noexcept { return handle_.get(); }

 private:
  explicit sphere(psikern_sphere* made) : handle_(made, psikern_sphere_destroy) {}

  std::shared_ptr<const psikern_sphere> handle_;
};

/// The smallest extent from `at_least` on that has no prime factor above 5.
inline std::int64_t good_extent(std::int64_t at_least) {
  std::int64_t extent = 0;
  detail::check(psikern_good_extent(at_least, &extent));
  return extent;
}

/// The lattice vectors a1, a2, a3, one after the other, in Bohr.
using lattice = std::array<double, 9>;

/// The smallest good extents that hold every G with |G|^2 / 2 <= ratio cutoff.
inline std::array<std::int64_t, 3> good_box(const lattice& cell, double cutoff, double ratio = 4) {
  std::array<std::int64_t, 3> extents = {};
  detail::check(psikern_good_box(cell.data(), cutoff, ratio, extents.data()));
  return extents;
}

struct plane_waves {
  std::int64_t count = 0;
  std::vector<std::int32_t> miller;  ///< (count, 3)
  std::vector<double> wavevectors;   ///< (count, 3): the Cartesian k + G
};

/// Those with |k + G|^2 / 2 <= cutoff, for k in units of the reciprocal lattice vectors.
inline plane_waves list_plane_waves(const lattice& cell, const std::array<double, 3>& k, double cutoff,
                                    const sphere_options& options = {}) {
  plane_waves list;
  detail::check(
      psikern_list_plane_waves(cell.data(), k.data(), cutoff, options.gamma, nullptr, nullptr, &list.count));
  list.miller.resize(static_cast<std::size_t>(3 * list.count));
  list.wavevectors.resize(list.miller.size());
  const output miller = view(list.miller.data(), {list.count, 3});
  const output wavevectors = view(list.wavevectors.data(), {list.count, 3});
  detail::check(psikern_list_plane_waves(cell.data(), k.data(), cutoff, options.gamma, miller.descriptor(),
                                         wavevectors.descriptor(), &list.count));
  return list;
}

/// field(b, r) = sum_G psi(b, G) exp(+iG.r)
inline void to_grid(const context& ctx, const sphere& waves, const input& psi, const output& field) {
  detail::check(psikern_to_grid(ctx.handle(), waves.handle(), psi.descriptor(), field.descriptor()));
}

/// psi(b, G) = sum_r field(b, r) exp(-iG.r) / points
inline void to_sphere(const context& ctx, const sphere& waves, const input& field, const output& psi) {
  detail::check(psikern_to_sphere(ctx.handle(), waves.handle(), field.descriptor(), psi.descriptor()));
}

// These two have names of their own, since an overload would make `auto f = to_grid` ambiguous.
struct transform_options {
  scalar alpha = 1.0;
  scalar beta = 0.0;
  std::optional<input> diagonal = std::nullopt;  ///< a factor for each plane wave
};

/// field = beta field + alpha to_grid(diagonal psi)
inline void to_grid_scaled(const context& ctx, const sphere& waves, const input& psi, const output& field,
                           const transform_options& options) {
  detail::check(psikern_to_grid_scaled(ctx.handle(), waves.handle(), options.alpha,
                                       options.diagonal ? options.diagonal->descriptor() : nullptr,
                                       psi.descriptor(), options.beta, field.descriptor()));
}

/// psi = beta psi + alpha diagonal to_sphere(field)
inline void to_sphere_scaled(const context& ctx, const sphere& waves, const input& field, const output& psi,
                             const transform_options& options) {
  detail::check(psikern_to_sphere_scaled(ctx.handle(), waves.handle(), options.alpha,
                                         options.diagonal ? options.diagonal->descriptor() : nullptr,
                                         field.descriptor(), options.beta, psi.descriptor()));
}

/// rho(r) += sum_b weights(b) |psi_b(r)|^2
inline void accumulate_density(const context& ctx, const sphere& waves, const input& psi,
                               const input& weights, const output& rho) {
  detail::check(psikern_accumulate_density(ctx.handle(), waves.handle(), psi.descriptor(),
                                           weights.descriptor(), rho.descriptor()));
}

/// rho(r) += sum_b weights(b) psi_a(b, r) conj(psi_b(b, r))
inline void accumulate_pair_density(const context& ctx, const sphere& waves_a, const input& psi_a,
                                    const sphere& waves_b, const input& psi_b, const input& weights,
                                    const output& rho) {
  detail::check(psikern_accumulate_pair_density(ctx.handle(), waves_a.handle(), psi_a.descriptor(),
                                                waves_b.handle(), psi_b.descriptor(), weights.descriptor(),
                                                rho.descriptor()));
}

/// tau(r) += sum_b weights(b) |grad psi_b(r)|^2
inline void accumulate_kinetic_density(const context& ctx, const sphere& waves, const input& psi,
                                       const input& wavevectors, const input& weights, const output& tau) {
  detail::check(psikern_accumulate_kinetic_density(ctx.handle(), waves.handle(), psi.descriptor(),
                                                   wavevectors.descriptor(), weights.descriptor(),
                                                   tau.descriptor()));
}

struct potential_options {
  std::optional<input> kinetic = std::nullopt;  ///< the diagonal T(G)
  scalar beta = 0.0;
  std::optional<sphere> out_sphere = std::nullopt;  ///< by default, the sphere of psi
  scalar alpha = 1.0;
};

/// out = beta out + alpha (T + V) psi
inline void apply_potential(const context& ctx, const sphere& waves, const input& v, const input& psi,
                            const output& out, const potential_options& options = {}) {
  const psikern_array* const kinetic = options.kinetic ? options.kinetic->descriptor() : nullptr;
  const psikern_sphere* const out_sphere = options.out_sphere ? options.out_sphere->handle() : nullptr;
  detail::check(options.alpha.re == 1 && options.alpha.im == 0
                    ? psikern_apply_potential(ctx.handle(), waves.handle(), v.descriptor(), kinetic,
                                              psi.descriptor(), options.beta, out_sphere, out.descriptor())
                    : psikern_apply_potential_scaled(ctx.handle(), waves.handle(), options.alpha,
                                                     v.descriptor(), kinetic, psi.descriptor(), options.beta,
                                                     out_sphere, out.descriptor()));
}

/// Of an operator whose result is beta out + alpha (operator) psi.
struct factors {
  scalar alpha = 1.0;
  scalar beta = 0.0;
};

/// out = beta out - alpha div(V grad psi)
inline void apply_kinetic_potential(const context& ctx, const sphere& waves, const input& v,
                                    const input& wavevectors, const input& psi, const output& out,
                                    const factors& by = {}) {
  detail::check(psikern_apply_kinetic_potential(ctx.handle(), waves.handle(), by.alpha, v.descriptor(),
                                                wavevectors.descriptor(), psi.descriptor(), by.beta,
                                                out.descriptor()));
}

}  // namespace psikern
