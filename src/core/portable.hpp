// What g++, nvcc and NVRTC must all compile. NVRTC has no standard headers, so none is included.
#pragma once

#ifdef __CUDACC__
#define PSK_FN __host__ __device__ __forceinline__
#ifdef __CUDA_ARCH__
#define PSK_UNROLL _Pragma("unroll")
#else
#define PSK_UNROLL  // nvcc and its host compiler each reject the other's pragma
#endif
#else
// Always inlined, so that no copy compiled for one instruction set can be called from another.
#define PSK_FN inline __attribute__((always_inline))
#define PSK_UNROLL _Pragma("GCC unroll 64")
#endif

#ifdef __CUDA_ARCH__
#define PSK_NO_UNROLL _Pragma("unroll 1")
#else
#define PSK_NO_UNROLL
#endif

namespace psk {

using Index = long;  // std::int64_t
static_assert(sizeof(Index) == 8);

template <class T>
PSK_FN constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
PSK_FN constexpr T larger(T a, T b) {
  return a < b ? b : a;
}

template <class T>
PSK_FN constexpr T magnitude(T a) {
  return a < 0 ? -a : a;
}

template <class T, class U>
PSK_FN constexpr T ceil_div(T a, U b) {
  return static_cast<T>((a + b - 1) / b);
}

template <class T, class U>
PSK_FN constexpr T round_up(T a, U multiple) {
  return static_cast<T>(ceil_div(a, multiple) * multiple);
}

}  // namespace psk
