// Functions centred on atoms. psikern/c/atoms.h gives the formulas, shapes and rules.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "psikern/c/atoms.h"
#include "psikern/planewave.hpp"

namespace psikern {

enum class interpolation : std::int32_t {
  cubic = PSIKERN_INTERPOLATION_CUBIC,  ///< as in Quantum ESPRESSO
  spline = PSIKERN_INTERPOLATION_SPLINE
};

/// harmonics(l^2 + l + m, G) = Y_lm of the direction of vectors(G)
inline void spherical_harmonics(const context& ctx, const input& vectors, const output& harmonics) {
  detail::check(psikern_spherical_harmonics(ctx.handle(), vectors.descriptor(), harmonics.descriptor()));
}

/// tables(n, j) = sum_r weights(r) functions(n, r) j_degree(j step radii(r))
inline void bessel_transform(const context& ctx, int degree, const input& radii, const input& weights,
                             const input& functions, double step, const output& tables) {
  detail::check(psikern_bessel_transform(ctx.handle(), degree, radii.descriptor(), weights.descriptor(),
                                         functions.descriptor(), step, tables.descriptor()));
}

/// values(n, G) = tables(n, .) at q(G), for tables at 0, step, 2 step, ...
inline void interpolate(const context& ctx, const input& tables, double step, const input& q,
                        const output& values, interpolation kind = interpolation::cubic) {
  detail::check(psikern_interpolate(ctx.handle(), tables.descriptor(), step, static_cast<std::int32_t>(kind),
                                    q.descriptor(), values.descriptor()));
}

/// forms(n (2 l + 1) + l + m, G) = alpha (-i)^l Y_lm(q) tables(n, .) at |q|, with q = wavevectors(G)
inline void form_factors(const context& ctx, int degree, const input& tables, double step,
                         const input& wavevectors, const output& forms, scalar alpha = 1.0,
                         interpolation kind = interpolation::cubic) {
  detail::check(psikern_form_factors(ctx.handle(), degree, tables.descriptor(), step,
                                     static_cast<std::int32_t>(kind), wavevectors.descriptor(), alpha,
                                     forms.descriptor()));
}

/// See psikern_atoms_create and psikern_atoms_options.
struct atoms_options {
  std::array<double, 3> k = {};  ///< in units of the reciprocal lattice vectors
  bool gamma = false;
  bool by_species = false;
  std::int32_t base = 0;  ///< of `species`
};

/// Atoms, as one list of plane waves sees them. Copies share one immutable plan.
class atoms {
 public:
  /// On the host: fractional positions (atom, 3), species (atom), channels (species) and miller (G, 3).
  atoms(const context& ctx, const input& positions, const input& species, const input& channels,
        const input& miller, const atoms_options& options = {}) {
    const psikern_atoms_options raw = {sizeof raw, options.gamma, options.by_species};
    handle_.reset(detail::created<psikern_atoms>(psikern_atoms_create, ctx.handle(), positions.descriptor(),
                                                 species.descriptor(), options.base, channels.descriptor(),
                                                 miller.descriptor(), options.k.data(), &raw),
                  psikern_atoms_destroy);
  }

  const psikern_atoms* handle() const noexcept { return handle_.get(); }

 private:
  std::shared_ptr<psikern_atoms> handle_;
};

/// out(s, G) = sum of exp(-i (k + G).tau) over the atoms of the species s
inline void structure_factors(const context& ctx, const atoms& plan, const output& out) {
  detail::check(psikern_structure_factors(ctx.handle(), plan.handle(), out.descriptor()));
}

/// projections(b, ai) = beta projections(b, ai) + alpha sum_G conj(f(a, i, G)) psi(b, G)
inline void project(const context& ctx, const atoms& plan, const input& forms, const input& psi,
                    const output& projections, const factors& by = {}) {
  detail::check(psikern_project(ctx.handle(), plan.handle(), forms.descriptor(), psi.descriptor(), by.alpha,
                                by.beta, projections.descriptor()));
}

/// out(b, G) = beta out(b, G) + alpha sum_ai f(a, i, G) projections(b, ai)
inline void expand(const context& ctx, const atoms& plan, const input& forms, const input& projections,
                   const output& out, const factors& by = {}) {
  detail::check(psikern_expand(ctx.handle(), plan.handle(), forms.descriptor(), projections.descriptor(),
                               by.alpha, by.beta, out.descriptor()));
}

/// out(b, s, ai) = beta out(b, s, ai) + alpha sum_tj matrices(s, t, a, i, j) projections(b, t, aj)
inline void apply_atom_matrices(const context& ctx, const atoms& plan, const input& matrices,
                                const input& projections, const output& out, const factors& by = {}) {
  detail::check(psikern_apply_atom_matrices(ctx.handle(), plan.handle(), matrices.descriptor(),
                                            projections.descriptor(), by.alpha, by.beta, out.descriptor()));
}

/// matrices(s, t, a, i, j) += sum_b weights(b) conj(projections(b, s, ai)) projections(b, t, aj)
inline void accumulate_density_matrices(const context& ctx, const atoms& plan, const input& projections,
                                        const input& weights, const output& matrices) {
  detail::check(psikern_accumulate_density_matrices(ctx.handle(), plan.handle(), projections.descriptor(),
                                                    weights.descriptor(), matrices.descriptor()));
}

/// out = beta out + alpha sum_aij |f_ai> matrices(a, i, j) <f_aj|psi>. Give beta = 1 to add it to H psi.
inline void apply_nonlocal(const context& ctx, const atoms& plan, const input& forms, const input& matrices,
                           const input& psi, const output& out, const factors& by = {}) {
  detail::check(psikern_apply_nonlocal(ctx.handle(), plan.handle(), forms.descriptor(), matrices.descriptor(),
                                       psi.descriptor(), by.alpha, by.beta, out.descriptor()));
}

/// out = beta out + alpha (psi + sum_aij |f_ai> matrices(a, i, j) <f_aj|psi>)
inline void apply_overlap(const context& ctx, const atoms& plan, const input& forms, const input& matrices,
                          const input& psi, const output& out, const factors& by = {}) {
  detail::check(psikern_apply_overlap(ctx.handle(), plan.handle(), forms.descriptor(), matrices.descriptor(),
                                      psi.descriptor(), by.alpha, by.beta, out.descriptor()));
}

/// See psikern_augmentation_create.
struct augmentation_options {
  psikern::interpolation interpolation = psikern::interpolation::cubic;
  std::optional<input> signs = std::nullopt;  ///< of the caller's harmonics, for each channel
  std::int32_t base = 0;                      ///< of the radial functions in `labels`
};

/// The augmentation functions of some atoms, on their list of plane waves. Copies share one immutable plan.
class augmentation {
 public:
  /// On the host: labels (channel, 3), each (n, l, m), and tables (species, L, pair, point).
  augmentation(const atoms& plan, const lattice& cell, const input& labels, const input& tables, double step,
               const augmentation_options& options = {}) {
    handle_.reset(detail::created<psikern_augmentation>(
                      psikern_augmentation_create, plan.handle(), cell.data(), labels.descriptor(),
                      options.base, options.signs ? options.signs->descriptor() : nullptr,
                      tables.descriptor(), step, static_cast<std::int32_t>(options.interpolation)),
                  psikern_augmentation_destroy);
  }

  const psikern_augmentation* handle() const noexcept { return handle_.get(); }

 private:
  std::shared_ptr<psikern_augmentation> handle_;
};

/// rho(c, G) += alpha sum_aij matrices(c, a, i, j) Q(a, i, j, G)
inline void accumulate_augmentation(const context& ctx, const augmentation& plan, const input& matrices,
                                    const output& rho, scalar alpha = 1.0) {
  detail::check(psikern_accumulate_augmentation(ctx.handle(), plan.handle(), matrices.descriptor(), alpha,
                                                rho.descriptor()));
}

/// matrices(c, a, i, j) = beta matrices(c, a, i, j) + alpha sum_G conj(Q(a, i, j, G)) v(c, G)
inline void integrate_augmentation(const context& ctx, const augmentation& plan, const input& v,
                                   const output& matrices, const factors& by = {}) {
  detail::check(psikern_integrate_augmentation(ctx.handle(), plan.handle(), v.descriptor(), by.alpha, by.beta,
                                               matrices.descriptor()));
}

}  // namespace psikern
