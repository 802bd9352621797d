// Symmetrisation of densities. The formulas and rules are in psikern/c/symmetry.h.
#pragma once

#include <cstdint>
#include <memory>

#include "psikern/c/symmetry.h"
#include "psikern/context.hpp"
#include "psikern/view.hpp"

namespace psikern {

enum class spin_basis : std::int32_t {
  pauli = PSIKERN_SPIN_BASIS_PAULI,     ///< (n, mz) or (n, mx, my, mz)
  up_down = PSIKERN_SPIN_BASIS_UP_DOWN  ///< (up-up, down-down[, Re up-down, Im up-down])
};

/// The operations x' = R x + t of a space group, planned for a list of Miller indices, from host arrays.
/// Copies share one immutable plan.
class symmetry {
 public:
  symmetry(const context& ctx, const input& cell, const input& rotations, const input& translations,
           const input& time_reversal, const input& miller)
      : handle_(create(ctx, cell, rotations, translations, time_reversal.descriptor(), miller)) {}

  /// No operation reverses time.
  symmetry(const context& ctx, const input& cell, const input& rotations, const input& translations,
           const input& miller)
      : handle_(create(ctx, cell, rotations, translations, nullptr, miller)) {}

  const psikern_symmetry* handle() const noexcept { return handle_.get(); }

 private:
  using owner = detail::owner<psikern_symmetry, psikern_symmetry_destroy>;

  static owner create(const context& ctx, const input& cell, const input& rotations,
                      const input& translations, const psikern_array* time_reversal, const input& miller) {
    return owner(detail::created<psikern_symmetry>(psikern_symmetry_create, ctx.handle(), cell.descriptor(),
                                                   rotations.descriptor(), translations.descriptor(),
                                                   time_reversal, miller.descriptor()));
  }

  std::shared_ptr<const psikern_symmetry> handle_;
};

/// Averages complex coefficients, (npw) or (components, npw), over the group.
inline void symmetrize(const context& ctx, const symmetry& plan, const output& coefficients,
                       spin_basis basis = spin_basis::pauli) {
  detail::check(psikern_symmetrize(ctx.handle(), plan.handle(), static_cast<std::int32_t>(basis),
                                   coefficients.descriptor()));
}

/// Gives every position that a row of `indices` names the row's average.
inline void symmetrize_classes(const context& ctx, const input& indices, const output& x, int base = 0) {
  detail::check(psikern_symmetrize_classes(ctx.handle(), indices.descriptor(), base, x.descriptor()));
}

/// The average with a phase for each slot.
inline void symmetrize_classes_phased(const context& ctx, const input& indices, const input& multiplicities,
                                      const input& phases, const output& x, int base = 0) {
  detail::check(psikern_symmetrize_classes_phased(ctx.handle(), indices.descriptor(), base,
                                                  multiplicities.descriptor(), phases.descriptor(),
                                                  x.descriptor()));
}

/// The average of four spin components, with a phase and a spin rotation for each slot.
inline void symmetrize_classes_spinor(const context& ctx, const input& indices, const input& multiplicities,
                                      const input& phases, const input& spin_rotations, const output& x0,
                                      const output& x1, const output& x2, const output& x3,
                                      spin_basis basis = spin_basis::pauli, int base = 0) {
  detail::check(psikern_symmetrize_classes_spinor(
      ctx.handle(), indices.descriptor(), base, multiplicities.descriptor(), phases.descriptor(),
      spin_rotations.descriptor(), static_cast<std::int32_t>(basis), x0.descriptor(), x1.descriptor(),
      x2.descriptor(), x3.descriptor()));
}

}  // namespace psikern
