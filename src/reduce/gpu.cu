#include "gpu/kernels.cuh"
#include "reduce/functors.hpp"

namespace psk {

PSK_REDUCTIONS(PSK_GPU_REDUCE)

}  // namespace psk
