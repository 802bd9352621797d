#include "elementwise/diagonals.hpp"
#include "elementwise/functors.hpp"
#include "gpu/intrinsics.hpp"
#include "gpu/kernels.cuh"

namespace psk {
namespace {

template <class R>
struct Reals {
  R* data;
  Index stride, row_stride;

  __device__ R* at(Index row, Index column) const { return data + row * row_stride + column * stride; }
};

// A thread for each real number, so that complex ones need no more alignment than their parts.
template <class R, int Parts>
__global__ void __launch_bounds__(gpu::block_threads)
    diagonals_kernel(const Reals<R> from, const Reals<R> to, const Index size, const gpu::WideDivisor columns,
                     const R conj_sign) {
  gpu::await_earlier_kernels();
  Index column = gpu::global_thread() / Parts;
  if (column >= size) return;
  const Index row = columns.take(column);
  const unsigned part = threadIdx.x % Parts;
  // The rest of its cache line is of no use, so that is marked as the first to go.
  const R value = gpu::load_once(from.at(row, column) + part);
  to.at(row, column)[part] = part == 0 ? value : conj_sign * value;
}

}  // namespace

bool copy_diagonals_on_gpu(const gpu::Queue& queue, const Array& diagonals, const Array& out) {
  const Layout layout = simplify({&out, &diagonals});
  if (layout.size == 0 || layout.rank > 2) return false;
  with_floating(out.dtype, [&](auto value) {
    using R = RealOf<decltype(value)>;
    constexpr int parts = sizeof value / sizeof(R);
    const auto reals = [&](int k) {
      return Reals<R>{reinterpret_cast<R*>(layout.data[k]), parts * layout.stride[0][k],
                      layout.rank == 2 ? parts * layout.stride[1][k] : 0};
    };
    gpu::launch_ahead(queue, diagonals_kernel<R, parts>,
                      gpu::blocks_of_threads(ceil_div(parts * layout.size, gpu::block_threads)), reals(1),
                      reals(0), layout.size, gpu::WideDivisor::of(layout.extent[0]),
                      static_cast<R>(diagonals.conj_sign()));
  });
  return true;
}

PSK_ELEMENTWISE_MAPS(PSK_GPU_MAP)

}  // namespace psk
