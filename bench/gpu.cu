#include <stdexcept>

#include "gpu.hpp"
#include "libraries.hpp"

namespace bench::gpu {
namespace {

const BuiltIn runtime("CUDA runtime " BENCH_CUDA_VERSION);

template <class Real>
__global__ void fill(int seed, Index count, Real* values) {
  for (Index i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    values[i] = static_cast<Real>(random_real(seed, i));
  }
}

}  // namespace

void check_errors() {
  const cudaError_t error = cudaGetLastError();
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

void forget_errors() { cudaGetLastError(); }

void copy(const void* from, Index bytes, void* to) {
  cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice);
}
void fill_random(int seed, Index count, float* values) { fill<<<2048, 256>>>(seed, count, values); }
void fill_random(int seed, Index count, double* values) { fill<<<2048, 256>>>(seed, count, values); }

}  // namespace bench::gpu
