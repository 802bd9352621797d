#include "vector/formulas.hpp"

namespace bench::vector {
namespace {

__global__ void nothing() {}

template <class F>
__global__ void map_elements(Problem p, unsigned blocks_per_row) {
  const Index column = Index{blockIdx.x % blocks_per_row} * plain_block + threadIdx.x;
  if (column < p.columns) F::map(p, blockIdx.x / blocks_per_row, column);
}

template <class F>
__device__ Term merge_block(Term mine) {
  __shared__ Term terms[plain_block];
  terms[threadIdx.x] = mine;
#pragma unroll 1
  for (unsigned half = plain_block / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) terms[threadIdx.x] = mine = F::merge(mine, terms[threadIdx.x + half]);
  }
  return mine;
}

template <class F>
__global__ void reduce_elements(Problem p, unsigned blocks_per_row) {
  const Index column = Index{blockIdx.x % blocks_per_row} * plain_block + threadIdx.x;
  const Term total =
      merge_block<F>(column < p.columns ? F::term(p, blockIdx.x / blocks_per_row, column) : F::start());
  if (threadIdx.x == 0) static_cast<Term*>(p.workspace)[blockIdx.x] = total;
}

template <class F>
__global__ void reduce_blocks(Problem p, unsigned blocks_per_row) {
  const Term* const totals = static_cast<Term*>(p.workspace) + blockIdx.x * blocks_per_row;
  Term total = F::start();
  for (unsigned i = threadIdx.x; i < blocks_per_row; i += plain_block) total = F::merge(total, totals[i]);
  total = merge_block<F>(total);
  if (threadIdx.x == 0) F::finish(p, blockIdx.x, total);
}

template <class F>
struct Launch {
  static void run(const Problem& p) {
    const auto rows = static_cast<unsigned>(p.rows);
    const auto per_row = static_cast<unsigned>((p.columns + plain_block - 1) / plain_block);
    if constexpr (F::reduces) {
      reduce_elements<F><<<rows * per_row, plain_block>>>(p, per_row);
      reduce_blocks<F><<<rows, plain_block>>>(p, per_row);
    }
    if constexpr (!F::reduces || F::op == Op::normalize)
      map_elements<F><<<rows * per_row, plain_block>>>(p, per_row);
  }
};

}  // namespace

void plain_kernel(const Problem& problem) { runner_for<Launch>(problem)(problem); }

void empty_kernel() { nothing<<<1, 1>>>(); }

}  // namespace bench::vector
