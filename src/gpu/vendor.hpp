// The CUDA runtime as kernels and their launchers see it. Other runtime calls are in runtime.cpp.
#pragma once

#include <cuda_runtime_api.h>

#include "gpu/runtime.hpp"
#include "gpu/shortage.hpp"

namespace psk::gpu {

using Stream = cudaStream_t;
using Dim3 = dim3;

// Every driver for CUDA 13 takes 32 KiB of a kernel's arguments; the first ones for CUDA 12 take 4 KiB.
constexpr int most_argument_bytes = CUDART_VERSION >= 13000 ? 32 << 10 : 4 << 10;

// Null would mean another stream in the files that a parent project compiles for per-thread default streams.
inline Stream stream_of(const Queue& queue) {
  return queue.stream == nullptr ? cudaStreamLegacy : static_cast<Stream>(queue.stream);
}

[[noreturn]] void fail_with(cudaError_t error, const char* action);

inline void check(cudaError_t error, const char* action) {
  if (error != cudaSuccess) fail_with(error, action);
}

// While it lives, this thread may allocate and free, even if another thread is capturing a graph.
class RelaxedCapture {
 public:
  RelaxedCapture() { (void)cudaThreadExchangeStreamCaptureMode(&mode_); }
  ~RelaxedCapture() { (void)cudaThreadExchangeStreamCaptureMode(&mode_); }
  RelaxedCapture(const RelaxedCapture&) = delete;
  RelaxedCapture& operator=(const RelaxedCapture&) = delete;

 private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

// A kernel that does nothing: if it loads, this build has code for the current device.
const void* probe_kernel();

struct LaunchShape {
  Dim3 blocks;
  Dim3 threads;
  int shared_bytes = 0;  // with the static part, at most the 48 KiB that every GPU gives unasked
};

// The arguments have exactly the types of the kernel's parameters.
template <class... Parameters>
void launch(const Queue& queue, void (*kernel)(Parameters...), const LaunchShape& shape,
            const Parameters&... arguments) {
  void* pointers[] = {const_cast<void*>(static_cast<const void*>(&arguments))...};
  require_room_to_load(queue.device, reinterpret_cast<const void*>(kernel));
  check(cudaLaunchKernel(reinterpret_cast<const void*>(kernel), shape.blocks, shape.threads, pointers,
                         shape.shared_bytes, stream_of(queue)),
        "launching a kernel");
}

bool may_launch_ahead(const Queue& queue);

// As launch, for a kernel that starts with await_earlier_kernels(), and so may be set up while the one before
// it ends. CUDA calls this a programmatic dependent launch. It is also quicker for the host.
template <class... Parameters>
void launch_ahead(const Queue& queue, void (*kernel)(Parameters...), const LaunchShape& shape,
                  const Parameters&... arguments) {
  void* pointers[] = {const_cast<void*>(static_cast<const void*>(&arguments))...};
  cudaLaunchAttribute ahead = {};
  ahead.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  ahead.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config = {shape.blocks,     shape.threads, static_cast<size_t>(shape.shared_bytes),
                                     stream_of(queue), &ahead,        may_launch_ahead(queue) ? 1U : 0U};
  require_room_to_load(queue.device, reinterpret_cast<const void*>(kernel));
  check(cudaLaunchKernelExC(&config, reinterpret_cast<const void*>(kernel), pointers), "launching a kernel");
}

#if PSK_DEVICE_COMPILER
// The value held by lane (this lane xor mask). The whole warp must call it.
template <class T>
__device__ __forceinline__ T exchange_in_warp(T value, int mask) {
  static_assert(sizeof(T) % sizeof(unsigned) == 0);
  unsigned words[sizeof(T) / sizeof(unsigned)];
  memcpy(words, &value, sizeof value);
  PSK_UNROLL
  for (unsigned& word : words) word = __shfl_xor_sync(~0U, word, mask);
  memcpy(&value, words, sizeof value);
  return value;
}
#endif

}  // namespace psk::gpu
