// How each compiler spells what portable code needs. It includes nothing, since src/core builds on it.
//
//   PSK_DEVICE_COMPILER  1 in a file that may hold kernels, otherwise 0
//   PSK_ON_DEVICE        1 while such a file is being compiled for the device, otherwise 0
//   PSK_FN               on a function for the host and the device
//   PSK_INLINED          on a lambda that must not be called out of line
//   PSK_UNROLL           before a loop; PSK_NO_UNROLL is its opposite
//   PSK_GRID_CONSTANT    on a kernel's parameter that is read in place, even if its address is taken
#pragma once

#if defined(__NVCC__) || defined(__CUDACC_RTC__) || (defined(__clang__) && defined(__CUDA__))

#define PSK_DEVICE_COMPILER 1
#define PSK_FN __host__ __device__ __forceinline__
#define PSK_INLINED
#define PSK_GRID_CONSTANT __grid_constant__
#ifdef __CUDA_ARCH__
#define PSK_ON_DEVICE 1
#define PSK_UNROLL _Pragma("unroll")
#define PSK_NO_UNROLL _Pragma("unroll 1")
#else
#define PSK_ON_DEVICE 0
#define PSK_UNROLL  // nvcc and its host compiler each reject the other's pragma
#define PSK_NO_UNROLL
#endif

#elif defined(__CUDACC__) || defined(__HIP__) || defined(__HIPCC__) || defined(__HIPCC_RTC__) ||       \
    defined(__SYCL_DEVICE_ONLY__) || defined(__NVPTX__) || defined(__AMDGPU__) || defined(__SPIR__) || \
    defined(__SPIRV__)

// It would take the host's branches, which are not atomic. One that this list lacks fails too, at the first
// kernel: it may not call the host's PSK_FN.
#error "This device compiler needs a branch of its own in gpu/dialect.hpp and gpu/intrinsics.hpp."

#else

#define PSK_DEVICE_COMPILER 0
// Always inlined, so that no copy compiled for one instruction set can be called from another.
#define PSK_FN inline __attribute__((always_inline))
// g++ stops inlining lambdas once a file has grown, and a butterfly with a call in it is three times slower.
#define PSK_INLINED __attribute__((always_inline))
#define PSK_ON_DEVICE 0
#define PSK_UNROLL _Pragma("GCC unroll 64")
#define PSK_NO_UNROLL

#endif
