// Random data as a function of position, so that a check can recompute any input on the host.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define BENCH_FN __host__ __device__ inline
#else
#define BENCH_FN inline
#endif

namespace bench {

using Index = std::int64_t;

// In [-1, 1). The mixing constants are those of SplitMix64.
BENCH_FN double random_real(int seed, Index position) {
  std::uint64_t bits = (static_cast<std::uint64_t>(seed) << 48) + static_cast<std::uint64_t>(position) + 1;
  bits *= 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return static_cast<double>(bits >> 11) * 0x1p-52 - 1;
}

}  // namespace bench
