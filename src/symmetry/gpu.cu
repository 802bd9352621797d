#include "gpu/vendor.hpp"
#include "symmetry/tile.hpp"

namespace psk::symmetry {
namespace {

template <class Form>
__global__ void __launch_bounds__(max_tile_slots) thread_per_slot(const Form form, const TileShape shape) {
  extern __shared__ Natural<Complex<double>> shared[];
  TileThread<Form> thread(form, shape, shared, blockIdx.x, threadIdx.y, threadIdx.x);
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

}  // namespace

void run_on_gpu(const Job& job, const gpu::Queue& queue) {
  const auto blocks_of = [&](int classes) { return static_cast<unsigned>(ceil_div(job.classes, classes)); };
  with_average(job, [&](const auto& form) {
    using Form = std::decay_t<decltype(form)>;
    if (job.slots > max_tile_slots) {
      return gpu::launch(queue, thread_per_class<Form>, {blocks_of(gpu::warp_size), gpu::warp_size}, form);
    }
    const TileShape shape = TileShape::of(job.slots);
    const gpu::Dim3 threads(shape.slots, shape.classes);
    const int shared_bytes = shape.shared_bytes(sizeof(typename Form::Values));
    gpu::launch(queue, thread_per_slot<Form>, {blocks_of(shape.classes), threads, shared_bytes}, form, shape);
  });
}

}  // namespace psk::symmetry
