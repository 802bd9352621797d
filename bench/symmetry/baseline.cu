#include "baseline.hpp"

namespace bench::symmetry {
namespace {

template <Form What>
__global__ void average(const Classes classes) {
  const int c = blockIdx.x * blockDim.x + threadIdx.x;
  if (c < classes.count) classes.average<What>(c);
}

}  // namespace

template <Form What>
void average_on_gpu(const Classes& classes, int block_threads) {
  average<What><<<(classes.count + block_threads - 1) / block_threads, block_threads>>>(classes);
}

template void average_on_gpu<Form::plain>(const Classes&, int);
template void average_on_gpu<Form::phased>(const Classes&, int);
template void average_on_gpu<Form::spinor>(const Classes&, int);

}  // namespace bench::symmetry
