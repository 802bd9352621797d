// The list of kernels: what the plane pass does in real space.
#pragma once

#include "core/portable.hpp"

// X(name, PSIKERN_KERNEL_ suffix, functions, components, from_sphere, to_sphere, use), in the order of the
// public values. plans_api.cpp checks the list against them, and pointwise.hpp has the arithmetic.
#define PSK_KERNELS(X)                                              \
  X(to_grid, TO_GRID, 1, 2, true, false, per_unit)                  \
  X(to_sphere, TO_SPHERE, 1, 2, false, true, per_unit)              \
  X(density, DENSITY, 1, 1, true, false, shared)                    \
  X(spinor_density, SPINOR_DENSITY, 2, 4, true, false, shared)      \
  X(pair_density, PAIR_DENSITY, 2, 2, true, false, shared)          \
  X(potential, POTENTIAL, 1, 1, true, true, shared)                 \
  X(complex_potential, COMPLEX_POTENTIAL, 1, 2, true, true, shared) \
  X(spinor_potential, SPINOR_POTENTIAL, 2, 4, true, true, shared)   \
  X(exchange, EXCHANGE, 1, 2, true, true, stacks)                   \
  X(gamma_exchange, GAMMA_EXCHANGE, 1, 1, true, true, stacks)       \
  X(spinor_exchange, SPINOR_EXCHANGE, 1, 4, true, true, stacks)

namespace psk::planewave {

#define PSK_NAME(name, ...) name,
enum class Kernel : int { PSK_KERNELS(PSK_NAME) };
#undef PSK_NAME

// What a kernel meets in real space: one field for all units, a field for each, or the bands of pairs.hpp.
enum class FieldUse { shared, per_unit, stacks };

struct KernelTraits {
  const char* name;
  int functions;     // complex ones that are transformed for a point
  int components;    // real numbers of the field there
  bool from_sphere;  // otherwise the function comes from the field
  bool to_sphere;    // and the field is read; otherwise it is written
  FieldUse use;

  PSK_FN constexpr bool per_unit() const { return use == FieldUse::per_unit; }
  PSK_FN constexpr bool pairs() const { return use == FieldUse::stacks; }
  PSK_FN constexpr bool accumulates() const { return !to_sphere && use == FieldUse::shared; }
};

#define PSK_ONE(...) +1  // NOLINT(bugprone-macro-parentheses)
constexpr int kernel_count = 0 PSK_KERNELS(PSK_ONE);
#undef PSK_ONE

PSK_FN constexpr KernelTraits traits_of(Kernel kernel) {
#define PSK_CASE(name, suffix, functions, components, from_sphere, to_sphere, use) \
  case Kernel::name:                                                               \
    return {#name, functions, components, from_sphere, to_sphere, FieldUse::use};
  switch (kernel) { PSK_KERNELS(PSK_CASE) }
#undef PSK_CASE
  __builtin_unreachable();
}

template <Kernel K>
struct KernelTag {
  static constexpr Kernel value = K;
};

// visit(tag), where decltype(tag)::value is `kernel` as a constant. Only the kernels that have pairs, or only
// those that have none, are instantiated.
template <bool Pairs, int First = 0, class Visit>
void with_kernel(Kernel kernel, Visit&& visit) {
  if constexpr (First < kernel_count) {
    if constexpr (traits_of(static_cast<Kernel>(First)).pairs() == Pairs) {
      if (kernel == static_cast<Kernel>(First)) return visit(KernelTag<static_cast<Kernel>(First)>{});
    }
    with_kernel<Pairs, First + 1>(kernel, visit);
  }
}

}  // namespace psk::planewave
