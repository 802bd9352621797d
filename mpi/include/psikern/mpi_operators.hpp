// All of psikern/mpi.hpp that needs no mpi.h. psikern/c/mpi.h gives the formulas, shapes and rules.
#pragma once

#include "psikern/c/mpi.h"
#include "psikern/exchange.hpp"

namespace psikern::mpi {

/// See psikern_mpi_context_options.
struct context_options {
  std::int64_t buffer_limit = 0;
};

/// A context, a communicator, and buffers. Whatever takes one is collective.
class context {
 public:
  /// Takes over a context of the C interface.
  explicit context(psikern_mpi_context* handle) noexcept : handle_(handle) {}

  /// `local` must outlive the result. A null `transport` stands for a single process.
  context(const psikern::context& local, const psikern_mpi_transport* transport,
          const context_options& options = {}) {
    const psikern_mpi_context_options raw = {sizeof raw, 0, options.buffer_limit};
    handle_.reset(detail::created<psikern_mpi_context>(psikern_mpi_context_create_from_transport,
                                                       local.handle(), transport, &raw));
  }

  psikern_mpi_context* handle() const noexcept { return handle_.get(); }

 private:
  detail::owner<psikern_mpi_context, psikern_mpi_context_destroy> handle_;
};

/// Throws on all ranks if one passes a status other than PSIKERN_SUCCESS, such as that of an error it caught.
inline void agree(const context& ctx, psikern_status status = PSIKERN_SUCCESS) {
  detail::check(psikern_mpi_agree(ctx.handle(), status));
}

/// The plane waves of one k-point, and which rank has which. Copies share one immutable plan.
class sphere {
 public:
  /// `miller` is on the host, and lists this rank's plane waves.
  sphere(const context& ctx, const grid& box, const input& miller, const sphere_options& options = {}) {
    const psikern_sphere_options raw = {sizeof raw, options.gamma};
    handle_.reset(detail::created<psikern_mpi_sphere>(psikern_mpi_sphere_create, ctx.handle(), box.handle(),
                                                      miller.descriptor(), &raw),
                  psikern_mpi_sphere_destroy);
    detail::check(psikern_mpi_sphere_get_whole(handle(), &whole_, &count_, &offset_));
  }

  /// The sphere of whole bands, which has the plane waves of the ranks one after the other.
  psikern::sphere whole() const {
    return psikern::sphere(std::shared_ptr<const psikern_sphere>(handle_, whole_));
  }
  /// The plane waves of all ranks, and those before this rank's.
  std::int64_t count() const noexcept { return count_; }
  std::int64_t offset() const noexcept { return offset_; }

  const psikern_mpi_sphere* handle() const noexcept { return handle_.get(); }

 private:
  std::shared_ptr<psikern_mpi_sphere> handle_;
  const psikern_sphere* whole_ = nullptr;
  std::int64_t count_ = 0, offset_ = 0;
};

/// whole(b) = psi(first + b)
inline void gather_bands(const context& ctx, const sphere& waves, const input& psi, std::int64_t first,
                         const output& whole) {
  detail::check(
      psikern_mpi_gather_bands(ctx.handle(), waves.handle(), psi.descriptor(), first, whole.descriptor()));
}

/// out(b) = beta out(b) + the sum of whole(b - first) over the ranks that hold the band b
inline void scatter_bands(const context& ctx, const sphere& waves, std::int64_t first, const input& whole,
                          const output& out, scalar beta = 0.0) {
  detail::check(psikern_mpi_scatter_bands(ctx.handle(), waves.handle(), first, whole.descriptor(), beta,
                                          out.descriptor()));
}

/// x = the sum of x over the ranks
inline void sum(const context& ctx, const output& x) {
  detail::check(psikern_mpi_sum(ctx.handle(), x.descriptor()));
}

/// Adds this rank's share of sum_b weights(b) |psi_b(r)|^2; `sum` completes the density.
inline void accumulate_density(const context& ctx, const sphere& waves, const input& psi,
                               const input& weights, const output& rho) {
  detail::check(psikern_mpi_accumulate_density(ctx.handle(), waves.handle(), psi.descriptor(),
                                               weights.descriptor(), rho.descriptor()));
}

/// The same for sum_b weights(b) |grad psi_b(r)|^2.
inline void accumulate_kinetic_density(const context& ctx, const sphere& waves, const input& psi,
                                       const input& wavevectors, const input& weights, const output& tau) {
  detail::check(psikern_mpi_accumulate_kinetic_density(ctx.handle(), waves.handle(), psi.descriptor(),
                                                       wavevectors.descriptor(), weights.descriptor(),
                                                       tau.descriptor()));
}

struct potential_options {
  std::optional<input> kinetic = std::nullopt;  ///< the diagonal T(G), for this rank's plane waves
  scalar beta = 0.0;
  scalar alpha = 1.0;
};

/// out = beta out + alpha (T + V) psi
inline void apply_potential(const context& ctx, const sphere& waves, const input& v, const input& psi,
                            const output& out, const potential_options& options = {}) {
  detail::check(psikern_mpi_apply_potential(ctx.handle(), waves.handle(), options.alpha, v.descriptor(),
                                            options.kinetic ? options.kinetic->descriptor() : nullptr,
                                            psi.descriptor(), options.beta, out.descriptor()));
}

/// out = beta out - alpha div(V grad psi)
inline void apply_kinetic_potential(const context& ctx, const sphere& waves, const input& v,
                                    const input& wavevectors, const input& psi, const output& out,
                                    const factors& by = {}) {
  detail::check(psikern_mpi_apply_kinetic_potential(ctx.handle(), waves.handle(), by.alpha, v.descriptor(),
                                                    wavevectors.descriptor(), psi.descriptor(), by.beta,
                                                    out.descriptor()));
}

/// Where sources are: spread over the ranks, or `on_grid` and whole on each. It serves as an argument only.
class basis {
 public:
  basis(const sphere& waves) : handle_(waves.handle()) {}
  basis(on_grid_t /*tag*/) {}

  const psikern_mpi_sphere* handle() const noexcept { return handle_; }

 private:
  const psikern_mpi_sphere* handle_ = nullptr;
};

/// out_i = beta out_i + alpha to_sphere[sum_j weights(j) phi_j IFFT[kernel FFT[conj(phi_j) psi_i]]]
inline void apply_exchange(const context& ctx, const sphere& waves, const input& psi, basis sources,
                           const input& phi, const input& weights, const input& kernel, const output& out,
                           const factors& by = {}) {
  detail::check(psikern_mpi_apply_exchange(ctx.handle(), waves.handle(), psi.descriptor(), sources.handle(),
                                           phi.descriptor(), weights.descriptor(), kernel.descriptor(),
                                           by.alpha, by.beta, out.descriptor()));
}

}  // namespace psikern::mpi
