#include <cstdint>

#include "gpu/vendor.hpp"
#include "indexed/gpu_thread.hpp"

namespace psk::indexed {
namespace {

// The band is blockIdx.y.
template <class T, int Alignment, class Factor>
__global__ __launch_bounds__(block_threads) void distinct_kernel(Transfer job, Factor alpha) {
  add_terms<T, Alignment>(job, alpha, blockIdx.y, blockIdx.x, threadIdx.x);
}

template <class T, class Factor>
__global__ __launch_bounds__(block_threads) void repeated_kernel(Transfer job, Factor alpha) {
  const Index group = Index{blockIdx.x} * block_threads + threadIdx.x;
  if (group < job.groups.count) add_group<T>(job, alpha, blockIdx.y, group);
}

template <class T, class Factor>
void launch(const gpu::Queue& queue, Transfer job) {
  const auto addresses =
      reinterpret_cast<std::uintptr_t>(job.x.data) | reinterpret_cast<std::uintptr_t>(job.y.data);
  auto kernel = addresses % sizeof(T) == 0 ? distinct_kernel<T, sizeof(T), Factor>
                                           : distinct_kernel<T, alignof(T), Factor>;
  Index blocks = blocks_per_band<T>(job.count);
  if (job.groups.count > 0) {
    kernel = repeated_kernel<T, Factor>;
    blocks = ceil_div(job.groups.count, block_threads);
  }
  constexpr Index most_bands = 65535;  // a grid's height
  const Transfer all = job;
  for (Index band = 0; band < all.bands; band += most_bands) {
    job.x.data = reinterpret_cast<char*>(all.x.at<T>(band, 0));
    job.y.data = reinterpret_cast<char*>(all.y.at<T>(band, 0));
    const gpu::Dim3 grid(blocks, smaller(all.bands - band, most_bands));
    gpu::launch(queue, kernel, {grid, block_threads}, job, from_scalar<Factor>(job.alpha));
  }
}

}  // namespace

void run_on_gpu(const gpu::Queue& queue, const Transfer& job) {
  with_types(job, [&](auto value, auto factor) { launch<decltype(value), decltype(factor)>(queue, job); });
}

}  // namespace psk::indexed
