#include "elementwise/functors.hpp"
#include "gpu/kernels.cuh"

namespace psk {

PSK_ELEMENTWISE_MAPS(PSK_GPU_MAP)

}  // namespace psk
