// Copies from global to shared memory that hold no register while they are in flight.
#pragma once

#include <cuda_pipeline_primitives.h>

namespace psk::gpu {

// Is an ordinary copy for a word that is small or not aligned to its size, and on GPUs before Ampere.
template <class Word>
__device__ __forceinline__ void start_copy_to_shared(Word* slot, const Word* word) {
  if constexpr (alignof(Word) == sizeof(Word) && sizeof(Word) >= 4) {
    __pipeline_memcpy_async(slot, word, sizeof(Word));
  } else {
    *slot = *word;
  }
}

// The same address, hidden from the compiler, which would work it out anew for each predicated copy. The
// whole warp must call it.
__device__ __forceinline__ void* kept_in_register(void* shared) {
  return __cvta_shared_to_generic(
      __shfl_sync(~0U, static_cast<unsigned>(__cvta_generic_to_shared(shared)), 0));
}

// Waits for the copies that this thread has started.
__device__ __forceinline__ void finish_copies_to_shared() {
  __pipeline_commit();
  __pipeline_wait_prior(0);
}

}  // namespace psk::gpu
