// Instruction sets. A CPU kernel is declared as `template <Isa, ...>`, defined in a file that is compiled
// once for each set and instantiates it for `this_isa` (cpu/target.hpp), and called through with_isa.
#pragma once

#include <type_traits>

#include "psikern/c/core.h"

namespace psk::cpu {

enum class Isa : int {
  baseline = PSIKERN_ISA_BASELINE,
  avx2 = PSIKERN_ISA_AVX2,
  avx512 = PSIKERN_ISA_AVX512
};

constexpr int vector_bytes(Isa isa) { return isa == Isa::avx512 ? 64 : isa == Isa::avx2 ? 32 : 16; }

// The set for a PSIKERN_ISA_* value. Fails if this processor lacks it.
Isa choose_isa(int requested);

// visit(tag), where decltype(tag)::value is `isa` as a constant.
template <class Visit>
void with_isa([[maybe_unused]] Isa isa, Visit&& visit) {
#ifdef __x86_64__
  if (isa == Isa::avx512) return visit(std::integral_constant<Isa, Isa::avx512>{});
  if (isa == Isa::avx2) return visit(std::integral_constant<Isa, Isa::avx2>{});
#endif
  visit(std::integral_constant<Isa, Isa::baseline>{});
}

}  // namespace psk::cpu
