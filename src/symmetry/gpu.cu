#include "gpu/vendor.hpp"
#include "symmetry/tile.hpp"

namespace psk::symmetry {
namespace {

template <class Form, int Depth>
__global__ void __launch_bounds__(max_tile_slots) tiles(const Form form, const TileShape shape) {
  extern __shared__ Natural<Complex<double>> shared[];
  TileThread<Form, Depth> thread(form, shape, shared, blockIdx.x, threadIdx.y, threadIdx.x);
  thread.gather();
  __syncthreads();
  thread.sum();
  __syncthreads();
  thread.spread();
  if constexpr (Form::phased) {
    __syncthreads();
    thread.merge();
  }
}

template <class Form>
__global__ void thread_per_class(const Form form) {
  const Index c = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  if (c < form.job.classes) form.run_class(c);
}

template <class Form, int Depth>
void launch_tiles(const Form& form, const gpu::Queue& queue) {
  const TileShape shape = TileShape::of(form.job.slots, Depth);
  const auto blocks = static_cast<unsigned>(ceil_div(form.job.classes, shape.classes));
  const gpu::Dim3 threads(shape.slots, shape.classes / Depth);
  gpu::launch(queue, tiles<Form, Depth>, {blocks, threads, shape.shared_bytes<Form>()}, form, shape);
}

}  // namespace

void run_on_gpu(const Job& job, const gpu::Queue& queue) {
  // Deep tiles keep more loads in flight, but only pay once there are enough to fill every multiprocessor.
  constexpr Index slots_per_multiprocessor = 4096;
  with_average(job, [&](const auto& form) {
    using Form = std::decay_t<decltype(form)>;
    if (job.slots > max_tile_slots) {
      const auto blocks = static_cast<unsigned>(ceil_div(job.classes, gpu::warp_size));
      gpu::launch(queue, thread_per_class<Form>, {blocks, gpu::warp_size}, form);
    } else if (job.classes * job.slots < slots_per_multiprocessor * queue.limits->multiprocessors ||
               TileShape::of(job.slots, max_depth<Form>).template shared_bytes<Form>() > max_tile_bytes) {
      launch_tiles<Form, 1>(form, queue);
    } else {
      launch_tiles<Form, max_depth<Form>>(form, queue);
    }
  });
}

}  // namespace psk::symmetry
