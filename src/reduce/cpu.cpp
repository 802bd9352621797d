#include "cpu/loops.hpp"

#include "reduce/functors.hpp"

namespace psk {

PSK_REDUCTIONS(PSK_CPU_REDUCE)

}  // namespace psk
