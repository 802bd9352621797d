// The benchmark's own use of the GPU, on the default stream.
#pragma once

#include "random.hpp"

namespace bench::gpu {

// Code that calls CUDA is reached under `if constexpr (gpu::built)`.
constexpr bool built = BENCH_WITH_CUDA != 0;

// Throws if a launch or another CUDA call of this program has failed.
void check_errors();
void forget_errors();

void copy(const void* from, Index bytes, void* to);
void fill_random(int seed, Index count, float* values);
void fill_random(int seed, Index count, double* values);

}  // namespace bench::gpu
