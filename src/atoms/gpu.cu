// The kernels behind items.hpp.
#include "atoms/direct.hpp"
#include "atoms/multipoles.hpp"
#include "atoms/radial.hpp"
#include "atoms/written.hpp"
#include "gpu/kernels.cuh"

namespace psk::atoms {
namespace {

// Small blocks spread little work over many multiprocessors, and leave a thread all the registers it wants.
constexpr int item_threads = 128;

template <class Functor>
__global__ void __launch_bounds__(item_threads)
    each_item_kernel(const PSK_GRID_CONSTANT Functor functor, const Index items) {
  gpu::await_earlier_kernels();
  if (gpu::global_thread() < items) functor(gpu::global_thread());
}

// A warp has 2^bits items. Neighbouring lanes take neighbouring items, as the same member of their teams.
template <class Functor>
__global__ void __launch_bounds__(item_threads)
    sum_items_kernel(const PSK_GRID_CONSTANT Functor functor, const Index items, const int bits) {
  gpu::await_earlier_kernels();
  const int lane = static_cast<int>(threadIdx.x) % gpu::warp_size;
  const Index item = (gpu::global_thread() / gpu::warp_size << bits) + (lane & ((1 << bits) - 1));
  const int member = lane >> bits;
  typename Functor::Total total = {};
  if (item < items) total = functor.part(item, member, gpu::warp_size >> bits);
  PSK_NO_UNROLL
  for (int mask = gpu::warp_size / 2; mask >= 1 << bits; mask /= 2) {
    PSK_UNROLL
    for (auto& sum : total.of) sum += gpu::exchange_in_warp(sum, mask);
  }
  if (member == 0 && item < items) functor.finish(item, total);
}

}  // namespace

template <class Functor>
void each_item_on_gpu(const gpu::Queue& queue, const Functor& functor, Index items) {
  gpu::launch_ahead(queue, each_item_kernel<Functor>,
                    gpu::blocks_of_threads(ceil_div(items, item_threads), item_threads), functor, items);
}

template <class Functor>
void sum_items_on_gpu(const gpu::Queue& queue, const Functor& functor, Index items, int team) {
  const int bits = __builtin_ctz(gpu::warp_size / team);
  gpu::launch_ahead(queue, sum_items_kernel<Functor>,
                    gpu::blocks_of_threads(ceil_div(items * team, item_threads), item_threads), functor,
                    items, bits);
}

#define PSK_EACH_ITEM(...) template void each_item_on_gpu(const gpu::Queue&, const __VA_ARGS__&, Index);
#define PSK_SUM_ITEMS(...) template void sum_items_on_gpu(const gpu::Queue&, const __VA_ARGS__&, Index, int);
#define PSK_DIRECT(R, ROWS) PSK_SUM_ITEMS(ProjectDirectly<R, ROWS>) PSK_SUM_ITEMS(ExpandDirectly<R, ROWS>)
#define PSK_IN_PRECISION(R)          \
  PSK_DIRECT(R, 1)                   \
  PSK_DIRECT(R, 2)                   \
  PSK_DIRECT(R, 4)                   \
  PSK_SUM_ITEMS(AddSlices<R>)        \
  PSK_SUM_ITEMS(StructureFactors<R>) \
  PSK_SUM_ITEMS(AddForms<R>)         \
  PSK_EACH_ITEM(WriteProjectors<R>)  \
  PSK_EACH_ITEM(WritePhases<R>)      \
  PSK_EACH_ITEM(MultiplyForms<R>)    \
  PSK_EACH_ITEM(SortProjections<R>)  \
  PSK_EACH_ITEM(ApplyMatrices<R>)    \
  PSK_EACH_ITEM(AddStack<R>)         \
  PSK_EACH_ITEM(WriteMultipoles<R>)  \
  PSK_EACH_ITEM(ToMultipoles<R>)     \
  PSK_EACH_ITEM(FromMultipoles<R>)

PSK_IN_PRECISION(float)
PSK_IN_PRECISION(double)
PSK_SUM_ITEMS(AddDensityMatrices)
PSK_SUM_ITEMS(BesselTransform)
PSK_EACH_ITEM(ListHarmonics)
PSK_EACH_ITEM(FitSplines)
PSK_EACH_ITEM(Interpolate)
PSK_EACH_ITEM(FormFactors)

}  // namespace psk::atoms
