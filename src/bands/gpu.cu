#include "bands/functors.hpp"
#include "gpu/kernels.cuh"

namespace psk {

PSK_BAND_MAPS(PSK_GPU_MAP)
PSK_BAND_REDUCTIONS(PSK_GPU_REDUCE)

}  // namespace psk
