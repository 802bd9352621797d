// What the cuFFT baselines share: memory, plans, and the kernels between a sphere and its boxes.
#pragma once

#include <cufft.h>

#include "planewave/problem.hpp"
#include "toolkit.hpp"

namespace bench::planewave {

constexpr int threads = 256;

inline const gpu::Library& cufft() {
  static const gpu::Library library("libcufft.so." + std::to_string(CUFFT_VER_MAJOR));
  return library;
}

inline dim3 blocks(Index count, Index bands = 1) { return dim3((count + threads - 1) / threads, bands); }

__device__ inline Index thread_index() { return Index{blockIdx.x} * threads + threadIdx.x; }

static __global__ void scatter(const double2* psi, const int* slots, Index plane_waves, Index points,
                               double2* boxes) {
  const Index i = thread_index();
  if (i < plane_waves) boxes[blockIdx.y * points + slots[i]] = psi[blockIdx.y * plane_waves + i];
}

static __global__ void gather(const double2* boxes, const int* slots, Index plane_waves, Index points,
                              double scale, double2* out) {
  const Index i = thread_index();
  if (i >= plane_waves) return;
  const double2 value = boxes[blockIdx.y * points + slots[i]];
  out[blockIdx.y * plane_waves + i] = {scale * value.x, scale * value.y};
}

template <class T>
class DeviceArray {
 public:
  // Of zeros.
  explicit DeviceArray(Index count) {
    gpu::check_status(cudaMalloc(&data_, count * sizeof(T)), "cudaMalloc");
    cudaMemset(data_, 0, count * sizeof(T));
  }
  explicit DeviceArray(const std::vector<T>& values) : DeviceArray(static_cast<Index>(values.size())) {
    cudaMemcpy(data_, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  }
  ~DeviceArray() { cudaFree(data_); }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;

  operator T*() const { return data_; }

 private:
  T* data_ = nullptr;
};

class CufftPlan {
 public:
  CufftPlan(const Extents& n, int batch) {
    int sizes[] = {static_cast<int>(n[0]), static_cast<int>(n[1]), static_cast<int>(n[2])};
    BENCH_CALL(cufft(), cufftPlanMany, &plan_, 3, sizes, nullptr, 1, 0, nullptr, 1, 0, CUFFT_Z2Z, batch);
  }
  enum class Lines { contiguous, interleaved };
  CufftPlan(int length, int count, Lines lines) {
    const int stride = lines == Lines::contiguous ? 1 : count;
    const int distance = lines == Lines::contiguous ? length : 1;
    BENCH_CALL(cufft(), cufftPlanMany, &plan_, 1, &length, &length, stride, distance, &length, stride,
               distance, CUFFT_Z2Z, count);
  }
  ~CufftPlan() { cufft().function<decltype(cufftDestroy)>("cufftDestroy")(plan_); }
  CufftPlan(const CufftPlan&) = delete;
  CufftPlan& operator=(const CufftPlan&) = delete;

  // Out of place, it leaves `from` as it is.
  void run(const double2* from, double2* to, int direction) const {
    BENCH_CALL(cufft(), cufftExecZ2Z, plan_, const_cast<double2*>(from), to, direction);
  }
  void run(const double2* from, double2* to, int direction, cudaStream_t stream) const {
    BENCH_CALL(cufft(), cufftSetStream, plan_, stream);
    run(from, to, direction);
  }

 private:
  cufftHandle plan_ = 0;
};

}  // namespace bench::planewave
