#include "cpu/isa.hpp"

#include <cstdlib>
#include <string_view>

#include "core/error.hpp"

namespace psk::cpu {
namespace {

// Each set includes the ones before it.
int best_isa() {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return PSIKERN_ISA_BASELINE;
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
  return avx512 ? PSIKERN_ISA_AVX512 : PSIKERN_ISA_AVX2;
#else
  return PSIKERN_ISA_BASELINE;
#endif
}

int default_isa() {
  const char* forced = std::getenv("PSIKERN_ISA");
  if (forced == nullptr || *forced == '\0') return best_isa();
  for (int isa = PSIKERN_ISA_BASELINE; isa <= PSIKERN_ISA_AVX512; ++isa) {
    if (std::string_view(forced) == psikern_isa_name(isa)) return isa;
  }
  refuse("PSIKERN_ISA is \"", forced, "\", expected baseline, avx2 or avx512");
}

}  // namespace

Isa choose_isa(int requested) {
  const int isa = requested == PSIKERN_ISA_AUTO ? default_isa() : requested;
  if (psikern_isa_name(isa) == nullptr) refuse(piece::name("options.isa"), " has the unknown value ", isa);
  if (isa > best_isa()) fail(PSIKERN_UNAVAILABLE, "this processor lacks ", psikern_isa_name(isa));
  return static_cast<Isa>(isa);
}

}  // namespace psk::cpu

const char* psikern_isa_name(int32_t isa) {
  constexpr const char* names[] = {"baseline", "avx2", "avx512"};
  return isa < PSIKERN_ISA_BASELINE || isa > PSIKERN_ISA_AVX512 ? nullptr : names[isa - PSIKERN_ISA_BASELINE];
}
