#include "bands/functors.hpp"
#include "gpu/kernels.cuh"

namespace psk {

PSK_PRECONDITIONERS(PSK_GPU_MAP)

}  // namespace psk
