#include "bands/functors.hpp"
#include "bands/norms.hpp"
#include "gpu/kernels.cuh"

namespace psk {
namespace {

template <class Functor>
using PieceOf = gpu::Piece<typename Functor::Operands>;

// One team sums a band and then rescales it.
template <class T>
__global__ void __launch_bounds__(gpu::block_threads)
    normalize_kernel(const Norm<T> norm, const PSK_GRID_CONSTANT PieceOf<Norm<T>> to_sum,
                     const PSK_GRID_CONSTANT PieceOf<Rescale<T>> to_rescale, const gpu::Teams teams) {
  __shared__ Rescale<T> of_team[gpu::block_threads];
  Rescale<T>& rescale = of_team[threadIdx.x >> teams.team_bits];
  const Index band = gpu::global_thread() >> teams.team_bits;
  const int member = threadIdx.x & ((1 << teams.team_bits) - 1);
  const bool has_band = band < teams.results;

  auto total = Norm<T>::Total::start();
  if (has_band) to_sum.reduce_thread(Accumulate<Norm<T>>{norm, total}, teams, band, 0, member);
  gpu::merge_team(total, teams.team_bits);
  if (has_band && member == 0) {
    const double length = norm.length(total, band);
    norm.results.store(band, length);
    rescale = Rescale<T>::by(length);
  }
  __syncthreads();
  if (has_band) to_rescale.reduce_thread(Rescale<T>(rescale), teams, band, 0, member);
}

}  // namespace

template <class T>
void normalize_on_gpu(const gpu::Queue& queue, const Norm<T>& norm, const Traversal& bands) {
  const gpu::Tiling tiling(bands.layout, gpu::lane_shape(typename Norm<T>::Operands{}));
  constexpr Index no_partials = 0;  // and so one team for each band
  gpu::Teams teams(tiling, bands.results, queue.limits->multiprocessors, no_partials);
  // With a longer band in each warp, those in flight would not stay in the L2 cache until they are rescaled.
  constexpr Index most_bytes_for_a_warp = 4096;
  if (bands.layout.size * Index{sizeof(T)} > most_bytes_for_a_warp) teams.team_bits = gpu::block_bits;
  gpu::LaunchShape shape = gpu::blocks_of_threads(teams.blocks());
  if (teams.team_bits == gpu::block_bits) {
    // Idle warps would keep other bands off the multiprocessor.
    const Index lanes = larger<Index>(tiling.tiles << tiling.group_bits, 2 * gpu::warp_size);
    while (2 * lanes <= 1 << teams.team_bits) --teams.team_bits;
    shape.threads.x = 1U << teams.team_bits;
  }
  gpu::launch(queue, normalize_kernel<T>, shape, norm, PieceOf<Norm<T>>(bands, tiling, 0),
              PieceOf<Rescale<T>>(bands, tiling, 0), teams);
}

#define PSK_NORMALIZE(...) \
  template void normalize_on_gpu(const gpu::Queue&, const __VA_ARGS__&, const Traversal&);
PSK_EACH_TYPE(PSK_NORMALIZE, Norm)

}  // namespace psk
