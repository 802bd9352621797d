#include <cstdint>

#include "gpu/await.cuh"
#include "gpu/vendor.hpp"
#include "indexed/transfer.hpp"

namespace psk::indexed {
namespace {

constexpr int block_threads = 256;
constexpr int team_threads = gpu::warp_size * gpu::warp_size;  // of a block that has one group

__device__ Index thread_in_band() { return Index{blockIdx.x} * block_threads + threadIdx.x; }

// The band is blockIdx.y. Two or four terms a thread were up to 8% and 18% slower on an H100.
template <class T, bool Scatter, int Alignment, class Factor>
__global__ __launch_bounds__(block_threads) void distinct_kernel(Transfer job, Factor alpha) {
  gpu::await_earlier_kernels();
  if (thread_in_band() < job.count)
    add_single<T, Scatter, Alignment>(job, alpha, blockIdx.y, thread_in_band());
}

template <class T, class Factor>
__global__ __launch_bounds__(block_threads) void repeated_kernel(Transfer job, Factor alpha) {
  gpu::await_earlier_kernels();
  if (thread_in_band() < job.groups.for_threads()) add_group<T>(job, alpha, blockIdx.y, thread_in_band());
}

template <class T>
__device__ __forceinline__ T sum_over_warp(T value) {
  PSK_UNROLL
  for (int mask = gpu::warp_size / 2; mask > 0; mask /= 2) value += gpu::exchange_in_warp(value, mask);
  return value;
}

template <class T, class Factor>
__global__ __launch_bounds__(block_threads) void warp_kernel(Transfer job, Factor alpha) {
  gpu::await_earlier_kernels();
  const Index warp = thread_in_band() / gpu::warp_size;
  if (warp >= job.groups.for_warps) return;
  const Index group = job.groups.for_threads() + warp;
  const int lane = threadIdx.x % gpu::warp_size;
  const T sum = sum_over_warp(share_of_group<T>(job, alpha, blockIdx.y, group, lane, gpu::warp_size));
  if (lane == 0) *target_of_group<T>(job, blockIdx.y, group) += sum;
}

// Several blocks for one group would need scratch memory, which a first call cannot take while it is
// captured.
template <class T, class Factor>
__global__ __launch_bounds__(team_threads) void block_kernel(Transfer job, Factor alpha) {
  gpu::await_earlier_kernels();
  __shared__ T of_warp[gpu::warp_size];
  const Index group = job.groups.count - job.groups.for_blocks + blockIdx.x;
  const T mine = sum_over_warp(share_of_group<T>(job, alpha, blockIdx.y, group, threadIdx.x, team_threads));
  if (threadIdx.x % gpu::warp_size == 0) of_warp[threadIdx.x / gpu::warp_size] = mine;
  __syncthreads();
  if (threadIdx.x >= gpu::warp_size) return;
  const T sum = sum_over_warp(of_warp[threadIdx.x]);
  if (threadIdx.x == 0) *target_of_group<T>(job, blockIdx.y, group) += sum;
}

template <class T, bool Scatter, class Factor>
auto distinct_kernel_for(const Transfer& job) {
  const auto addresses =
      reinterpret_cast<std::uintptr_t>(job.x.data) | reinterpret_cast<std::uintptr_t>(job.y.data);
  return addresses % sizeof(T) == 0 ? distinct_kernel<T, Scatter, sizeof(T), Factor>
                                    : distinct_kernel<T, Scatter, alignof(T), Factor>;
}

template <class T, class Factor>
void launch(const gpu::Queue& queue, void (*kernel)(Transfer, Factor), Transfer job, Index threads_in_band,
            int threads = block_threads) {
  if (threads_in_band == 0) return;
  const Index blocks = ceil_div(threads_in_band, threads);
  constexpr Index most_bands = 65535;  // a grid's height
  const Transfer all = job;
  for (Index band = 0; band < all.bands; band += most_bands) {
    job.x.data = reinterpret_cast<char*>(all.x.at<T>(band, 0));
    job.y.data = reinterpret_cast<char*>(all.y.at<T>(band, 0));
    const gpu::Dim3 grid(blocks, smaller(all.bands - band, most_bands));
    gpu::launch_ahead(queue, kernel, {grid, gpu::Dim3(threads)}, job, from_scalar<Factor>(job.alpha));
  }
}

template <class T, class Factor>
void launch_all(const gpu::Queue& queue, const Transfer& job) {
  const Groups& groups = job.groups;
  if (groups.count == 0) {
    return launch<T, Factor>(
        queue,
        job.scatter ? distinct_kernel_for<T, true, Factor>(job) : distinct_kernel_for<T, false, Factor>(job),
        job, job.count);
  }
  launch<T, Factor>(queue, repeated_kernel<T, Factor>, job, groups.for_threads());
  launch<T, Factor>(queue, warp_kernel<T, Factor>, job, groups.for_warps * gpu::warp_size);
  launch<T, Factor>(queue, block_kernel<T, Factor>, job, groups.for_blocks * team_threads, team_threads);
}

}  // namespace

void run_on_gpu(const gpu::Queue& queue, const Transfer& job) {
  with_types(job,
             [&](auto value, auto factor) { launch_all<decltype(value), decltype(factor)>(queue, job); });
}

}  // namespace psk::indexed
