#include "cpu/loops.hpp"

#include "elementwise/functors.hpp"

namespace psk {

PSK_ELEMENTWISE_MAPS(PSK_CPU_MAP)

}  // namespace psk
