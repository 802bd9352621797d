#include "bands/functors.hpp"
#include "gpu/kernels.cuh"

namespace psk {

// A third block gains 6 to 9 points of copy speed on real bands.
template <class T>
constexpr int gpu::resident_blocks<DiagonalPreconditioner<T>> = is_complex_type<T> ? 0 : 3;

PSK_PRECONDITIONERS(PSK_GPU_MAP)

}  // namespace psk
