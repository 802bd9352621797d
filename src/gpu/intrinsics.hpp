// Single instructions of the device. Those that the phases of a kernel use have a form for the host too,
// where the tests run a block's threads one after the other. NVRTC can compile this.
#pragma once

#include "gpu/dialect.hpp"

namespace psk::gpu {

// Stores `value` and returns what was there, atomically among the threads of a kernel.
PSK_FN int exchange_atomically(int& place, int value) {
#if PSK_ON_DEVICE
  return atomicExch(&place, value);
#else
  const int old = place;
  place = value;
  return old;
#endif
}

// Swaps the odd parts of `a` with the even parts of `b`.
template <int PartBytes>
PSK_FN void swap_parts(unsigned& a, unsigned& b) {
#if PSK_ON_DEVICE
  const unsigned evens = __byte_perm(a, b, PartBytes == 1 ? 0x6240 : 0x5410);
  b = __byte_perm(a, b, PartBytes == 1 ? 0x7351 : 0x7632);
  a = evens;
#else
  const unsigned changes = ((a >> (8 * PartBytes)) ^ b) & (PartBytes == 1 ? 0x00FF00FF : 0x0000FFFF);
  a ^= changes << (8 * PartBytes);
  b ^= changes;
#endif
}

// floor(n * factor), for n < 2^23 and 0 < factor < 2.
PSK_FN unsigned truncated_product(unsigned n, float factor) {
#if PSK_ON_DEVICE
  // As a float, n's bits mean the subnormal number n * 2^-149. An intrinsic would obey -ftz and lose it.
  float product;
  asm("mul.rz.f32 %0, %1, %2;" : "=f"(product) : "f"(__uint_as_float(n)), "f"(factor));
  return __float_as_uint(product);
#else
  return static_cast<unsigned>(n * static_cast<double>(factor));
#endif
}

// Tells the compiler that this is not an address in shared or local memory.
PSK_FN void assume_global([[maybe_unused]] const void* address) {
#if PSK_ON_DEVICE
  __builtin_assume(__isGlobal(address));
#endif
}

#if PSK_DEVICE_COMPILER

// 1 / x and 1 / sqrt(x) to 20 bits. Subnormal numbers count as zero.
__device__ __forceinline__ double rough_inverse(double x) {
  double estimate;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(x));
  return estimate;
}

__device__ __forceinline__ double rough_inverse_root(double x) {
  double estimate;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(x));
  return estimate;
}

// Adds one, and returns the count before.
__device__ __forceinline__ unsigned count_atomically(unsigned* counter) { return atomicAdd(counter, 1); }

__device__ __forceinline__ void sleep_nanoseconds(unsigned about) { __nanosleep(about); }

// A load whose cache line is the first to go.
template <class T>
__device__ __forceinline__ T load_once(const T* address) {
  return __ldcs(address);
}

__device__ __forceinline__ void prefetch_to_l2(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

#endif

}  // namespace psk::gpu
