#include "gpu/await.cuh"
#include "gpu/vendor.hpp"
#include "planewave/gpu/steps.hpp"

namespace psk::planewave {
namespace {

constexpr int most_threads = 256;

template <class Real, class Stored, class OneStep>
__global__ void __launch_bounds__(most_threads) run_step(const PSK_GRID_CONSTANT OneStep step, Index size) {
  gpu::await_earlier_kernels();
  const Index i = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < size) step.template at<Real, Stored>(i);
}

template <class OneStep>
void launch(const gpu::Queue& queue, const Box& box, const OneStep& step) {
  const Index size = step.size();
  if (size == 0) return;
  const auto kernel = box.stored_single ? run_step<float, float, OneStep>
                      : box.single      ? run_step<float, double, OneStep>
                                        : run_step<double, double, OneStep>;
  // Small blocks spread a small step over all multiprocessors.
  const unsigned threads = size < Index{4} * most_threads * queue.limits->multiprocessors ? 64 : most_threads;
  gpu::launch_ahead(queue, kernel, {static_cast<unsigned>(ceil_div(size, threads)), threads}, step, size);
}

}  // namespace

void launch_step(const gpu::Queue& queue, const Box& box, const Step& step) {
  std::visit([&](const auto& one) { launch(queue, box, one); }, step);
}

}  // namespace psk::planewave
