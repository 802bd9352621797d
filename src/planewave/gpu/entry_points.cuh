// The program that NVRTC compiles, after a definition of Config and of PSK_ENTRY, the name of an Entry.
#include "gpu/await.cuh"
#include "gpu/intrinsics.hpp"
#include "planewave/gpu/entries.hpp"

namespace psk::planewave {

struct DeviceBlock {
  template <class State>
  struct Registers {
    State state;
    PSK_FN State& operator[](int /*thread*/) { return state; }
  };

  template <class State>
  PSK_FN Registers<State> registers() const {
    return {};
  }

  template <class Body>
  PSK_FN void each(Body&& body) const {
    body(static_cast<int>(threadIdx.x));
  }

  template <class Body>
  PSK_FN void phase(Body&& body) const {
    each(body);
    __syncthreads();
  }

  __device__ __forceinline__ static void prefetch(const void* address) { gpu::prefetch_to_l2(address); }
};

extern __shared__ __align__(16) char shared[];

constexpr Occupancy occupancy = Config::shape().occupancy(Entry::PSK_ENTRY);

extern "C" __global__ void __launch_bounds__(occupancy.threads, occupancy.blocks)
    PSK_ENTRY(const PSK_GRID_CONSTANT ArgumentsOf<Entry::PSK_ENTRY> arguments) {
  constexpr unsigned threads = occupancy.threads;
  __builtin_assume(threadIdx.x < threads);
  gpu::await_earlier_kernels();
  DeviceBlock block;
  run_block<Config, Entry::PSK_ENTRY>(block, arguments, blockIdx.x, shared);
}

}  // namespace psk::planewave
