#include "gpu/vendor.hpp"

namespace psk::gpu {
namespace {

__global__ void probe() {}

}  // namespace

const void* probe_kernel() { return reinterpret_cast<const void*>(probe); }

}  // namespace psk::gpu
