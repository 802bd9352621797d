// Checks that the build gives each instruction set its compiler flags.
#include "cpu/target.hpp"

#ifndef __AVX2__
static_assert(psk::cpu::this_isa == psk::cpu::Isa::baseline);
#endif
#ifndef __AVX512F__
static_assert(psk::cpu::this_isa != psk::cpu::Isa::avx512);
#endif
