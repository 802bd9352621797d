#include "cpu/loops.hpp"

#include "bands/functors.hpp"

namespace psk {

PSK_BAND_MAPS(PSK_CPU_MAP)
PSK_PRECONDITIONERS(PSK_CPU_MAP)
PSK_BAND_REDUCTIONS(PSK_CPU_REDUCE)

}  // namespace psk
