#include "density/block.hpp"
#include "density/terms.hpp"
#include "gpu/await.cuh"
#include "gpu/vendor.hpp"

namespace psk::density {
namespace {

// At 128 bytes each, these hide the latency of memory. More only shorten each team's share of the bands.
constexpr int wanted_threads_per_multiprocessor = 256;

template <class Term, class Tune>
__global__ void __launch_bounds__(block_threads)
    accumulate(const PSK_GRID_CONSTANT Job job,
               const PSK_GRID_CONSTANT typename BlockThread<Term, Tune>::Grid grid, const BlockShape shape) {
  using Thread = BlockThread<Term, Tune>;
  gpu::await_earlier_kernels();
  Thread thread(job, grid, shape, blockIdx.x, threadIdx.x, threadIdx.y);
  if constexpr (Tune::shared) {
    __shared__ typename Term::Sum partial[Thread::sums_per_thread * block_threads];
    thread.sum_share(shape.bands_per_team, partial);
    if (shape.teams > 1) __syncthreads();
    thread.join(shape.teams, partial);
  } else {
    thread.run_alone();
  }
}

}  // namespace

void run_on_gpu(const Job& job, const Layout& layout, const gpu::Queue& queue) {
  const Index wanted_threads = Index{wanted_threads_per_multiprocessor} * queue.limits->multiprocessors;
  with_term(job, [&](auto term) {
    using Term = decltype(term);
    with_blocks<Term>(job, layout, (narrow<Term> ? 4 : 1) * wanted_threads,
                      [&](auto tuning, const auto& grid, const BlockShape& shape, Index blocks) {
                        const gpu::Dim3 threads(shape.lanes, shape.teams);
                        gpu::launch_ahead(queue, accumulate<Term, decltype(tuning)>,
                                          {static_cast<unsigned>(blocks), threads}, job, grid, shape);
                      });
  });
}

}  // namespace psk::density
