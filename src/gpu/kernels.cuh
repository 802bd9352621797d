// The kernels behind gpu/tiling.hpp. A family's GPU file includes this and names its functors in PSK_GPU_MAP
// and PSK_GPU_REDUCE.
#pragma once

#include "gpu/await.cuh"
#include "gpu/tile.hpp"
#include "gpu/vendor.hpp"

namespace psk::gpu {

__device__ __forceinline__ Index global_thread() { return Index{blockIdx.x} * blockDim.x + threadIdx.x; }

inline LaunchShape blocks_of_threads(Index blocks, int threads = block_threads) {
  return {Dim3(static_cast<unsigned>(blocks)), Dim3(threads)};
}

// Blocks that a multiprocessor must hold, which limits a map's registers. Zero leaves it to the compiler.
template <class Map>
constexpr int resident_blocks = 0;

template <class Map>
__global__ void __launch_bounds__(block_threads, resident_blocks<Map>)
    map_kernel(const Map functor, const PSK_GRID_CONSTANT Piece<typename Map::Operands> piece) {
  await_earlier_kernels();
  piece.map_thread(functor, global_thread());
}

// Leaves the total of each 2^bits neighbouring threads in the first of them. The whole block must call it,
// and a team of several warps is the whole block.
template <class Total>
__device__ __forceinline__ void merge_team(Total& total, int bits) {
  PSK_NO_UNROLL
  for (int mask = 1; mask < warp_size && mask < (1 << bits); mask *= 2)
    total.merge(exchange_in_warp(total, mask));
  if ((1 << bits) <= warp_size) return;
  __shared__ Total of_warp[block_threads / warp_size];
  if (threadIdx.x % warp_size == 0) of_warp[threadIdx.x / warp_size] = total;
  __syncthreads();
  if (threadIdx.x > 0) return;
  PSK_UNROLL
  for (int warp = 1; warp < block_threads / warp_size; ++warp) {
    if (warp * warp_size < (1 << bits)) total.merge(of_warp[warp]);
  }
}

// Hands in this block's total. The block that does so last gets true, and the total of all in its first
// thread.
template <class Total>
__device__ __forceinline__ bool merge_teams(Total& total, const Teams& teams, Index result, int team) {
  Total* const partials = static_cast<Total*>(teams.partials) + result * teams.per_result;
  bool last = false;
  if (threadIdx.x == 0) {
    partials[teams.piece * teams.per_piece + team] = total;
    __threadfence();
    const unsigned final_ticket = teams.per_result - 1;
    last = atomicInc(&teams.tickets[result], final_ticket) == final_ticket;  // which wraps to zero
    if (last) __threadfence();
  }
  if (__syncthreads_or(last) == 0) return false;
  total = Total::start();
  for (int i = threadIdx.x; i < teams.per_result; i += block_threads) total.merge(partials[i]);
  merge_team(total, block_bits);
  return true;
}

template <class Reduction>
__global__ void __launch_bounds__(block_threads)
    reduce_kernel(const Reduction functor, const PSK_GRID_CONSTANT Piece<typename Reduction::Operands> piece,
                  const Teams teams) {
  await_earlier_kernels();
  const bool shared = teams.per_result > 1;
  // Neighbouring blocks take the same part of different results, and so share any operand common to all.
  const auto results = static_cast<unsigned>(teams.results);
  const Index result = shared ? blockIdx.x % results : global_thread() >> teams.team_bits;
  const int team = shared ? blockIdx.x / results : 0;
  const int member = threadIdx.x & ((1 << teams.team_bits) - 1);

  auto total = Reduction::Total::start();
  if (result < teams.results)
    piece.reduce_thread(Accumulate<Reduction>{functor, total}, teams, result, team, member);
  __syncwarp();  // finish may read what another lane wrote
  merge_team(total, teams.team_bits);
  if (shared && !merge_teams(total, teams, result, team)) return;
  if (member == 0 && result < teams.results) functor.finish(total, result);
}

template <class Map>
void map(const Queue& queue, const Map& functor, const Traversal& traversal, const Tiling& tiling) {
  // Little work gets smaller blocks, so that its accesses do not queue on a few multiprocessors.
  const Index lanes = tiling.tiles << tiling.group_bits;
  int threads = block_threads;
  while (threads > warp_size && lanes < Index{threads} * queue.limits->multiprocessors) threads /= 2;
  const LaunchShape shape = blocks_of_threads(ceil_div(lanes, threads), threads);
  for (Index piece = 0; piece < tiling.pieces; ++piece) {
    launch_ahead(queue, map_kernel<Map>, shape, functor,
                 Piece<typename Map::Operands>(traversal, tiling, piece));
  }
}

template <class Reduction>
void reduce(const Queue& queue, const Reduction& functor, const Traversal& traversal, const Tiling& tiling,
            Teams teams) {
  for (teams.piece = 0; teams.piece < tiling.pieces; ++teams.piece) {
    launch_ahead(queue, reduce_kernel<Reduction>, blocks_of_threads(teams.blocks()), functor,
                 Piece<typename Reduction::Operands>(traversal, tiling, teams.piece), teams);
  }
}

}  // namespace psk::gpu

#define PSK_GPU_MAP(...) \
  template void gpu::map(const gpu::Queue&, const __VA_ARGS__&, const Traversal&, const gpu::Tiling&);
#define PSK_GPU_REDUCE(...)                                                                              \
  template void gpu::reduce(const gpu::Queue&, const __VA_ARGS__&, const Traversal&, const gpu::Tiling&, \
                            gpu::Teams);
