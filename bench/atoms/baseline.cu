#include "baseline.hpp"

namespace bench::atoms {
namespace {

__global__ void build(const Builder b) {
  const Index g = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  if (g >= b.waves) return;
  const Number phase = b.phase(blockIdx.y, g);
  const Number* __restrict__ const forms = b.forms + g;
  Number* __restrict__ const to = b.projectors + blockIdx.y * b.channels * b.waves + g;
  for (Index i = 0; i < b.channels; ++i) to[i * b.waves] = forms[i * b.waves] * phase;
}

}  // namespace

void build_on_gpu(const Builder& builder) {
  build<<<dim3((builder.waves + 255) / 256, builder.atoms), 256>>>(builder);
}

}  // namespace bench::atoms
