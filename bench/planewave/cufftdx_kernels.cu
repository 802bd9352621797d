#include <algorithm>
#include <cufftdx.hpp>
#include <map>

#include "planewave/cufftdx_kernels.hpp"

namespace bench::planewave {
namespace {

// A thread's part of a line: element i has the index threadIdx.x + i stride.
template <int Length, int Elements>
class BlockLine {
 public:
  static constexpr int stride = Length / Elements;
  // Long parts need all the registers that a thread can have.
  static constexpr int most_lines = (Elements <= 12 ? 512 : 256) / stride;
  static constexpr int filled = Length / 2 / stride + 1;  // the elements that the sparse side can hold
  static constexpr int pitch = (filled * stride) | 1;     // of staged lines; odd, to avoid bank conflicts

  // A launch may have fewer lines, since a transform finds its shared memory by threadIdx.y alone.
  template <cufftdx::fft_direction Direction>
  using Fft = decltype(cufftdx::Block() + cufftdx::Size<Length>() + cufftdx::Type<cufftdx::fft_type::c2c>() +
                       cufftdx::Direction<Direction>() + cufftdx::Precision<double>() +
                       cufftdx::ElementsPerThread<Elements>() + cufftdx::FFTsPerBlock<most_lines>() +
                       cufftdx::SM<10 * BENCH_CUFFTDX_ARCHITECTURE>());
  using In = Fft<cufftdx::fft_direction::inverse>;
  using Out = Fft<cufftdx::fft_direction::forward>;
  static_assert(In::storage_size == Elements && In::stride == stride && !In::requires_workspace);

  __device__ BlockLine(const BlockPass& pass, double2* shared) : pass_(pass), shared_(shared) {
    const int thread = threadIdx.y * stride + threadIdx.x;
    const int row = pass.staged ? thread % blockDim.y : threadIdx.y;
    const int index = pass.staged ? thread / blockDim.y : threadIdx.x;
    staged_at_ = row * pitch + index;
    const int line = blockIdx.x * blockDim.y + row;
    const Span span = line < pass.lines ? pass.spans[line / pass.inner] : Span{};
#pragma unroll
    for (int i = 0; i < filled; ++i) {
      const int item = span.item(index + i * stride);
      places_[i] = item < 0                ? -1
                   : pass.waves != nullptr ? pass.waves[item]
                                           : item * pass.inner + line % pass.inner;
    }
  }

  // visit(element, its place on the dense side)
  template <class Visit>
  __device__ void for_dense(int band, Visit visit) const {
    const int line = blockIdx.x * blockDim.y + threadIdx.y;
    if (line >= pass_.lines) return;
    const Index first = (Index{band} * pass_.lines + line) * Length + threadIdx.x;
#pragma unroll
    for (int i = 0; i < Elements; ++i) visit(i, first + i * stride);
  }

  __device__ void from_sparse(int band) {
    const double2* const sparse = pass_.sparse + band * pass_.sparse_pitch;
#pragma unroll
    for (int i = 0; i < Elements; ++i) values[i] = {};
#pragma unroll
    for (int i = 0; i < filled; ++i) {
      if (places_[i] >= 0) values[i] = sparse[places_[i]];
    }
    if (pass_.staged) swap(staged_at_, own_at());
    In().execute(values, shared_);
  }

  __device__ void to_sparse(int band) {
    Out().execute(values, shared_);
    if (pass_.staged) swap(own_at(), staged_at_);
    double2* const sparse = pass_.sparse + band * pass_.sparse_pitch;
#pragma unroll
    for (int i = 0; i < filled; ++i) {
      if (places_[i] >= 0) sparse[places_[i]] = values[i];
    }
  }

  double2 values[Elements] = {};

 private:
  __device__ static int own_at() { return threadIdx.y * pitch + threadIdx.x; }

  // cuFFTDx's transforms begin their own use of shared memory with a barrier.
  __device__ void swap(int to, int from) {
    __syncthreads();
#pragma unroll
    for (int i = 0; i < filled; ++i) shared_[to + i * stride] = values[i];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < filled; ++i) values[i] = shared_[from + i * stride];
  }

  const BlockPass& pass_;
  double2* shared_;
  int staged_at_;
  int places_[filled];
};

template <class Line, BlockStep Step>
__global__ void __launch_bounds__(Line::stride* Line::most_lines) run_block_pass(const BlockPass pass) {
  extern __shared__ double2 shared[];
  Line line(pass, shared);
  auto& psi = line.values;
  double sums[sizeof(psi) / sizeof(psi[0])] = {};
  for (int band = blockIdx.y; band < pass.bands; band += gridDim.y) {
    if constexpr (Step == to_sparse) {
      line.for_dense(band, [&](int i, Index at) { psi[i] = pass.dense[at]; });
    } else {
      line.from_sparse(band);
    }
    if constexpr (Step == to_dense) {
      line.for_dense(band, [&](int i, Index at) { pass.dense[at] = psi[i]; });
    } else if constexpr (Step == add_to_density) {
      const double weight = pass.weights[band];
      line.for_dense(0,
                     [&](int i, Index) { sums[i] += weight * (psi[i].x * psi[i].x + psi[i].y * psi[i].y); });
    } else {
      if constexpr (Step == times_potential) {
        line.for_dense(0, [&](int i, Index at) {
          const double factor = pass.scale * __ldg(pass.v + at);
          psi[i] = {factor * psi[i].x, factor * psi[i].y};
        });
      }
      line.to_sparse(band);
    }
  }
  if constexpr (Step == add_to_density)
    line.for_dense(0, [&](int i, Index at) { atomicAdd(pass.rho + at, sums[i]); });
}

template <class Line>
BlockKernels kernels_of() {
  constexpr int shared_bytes = Line::In::shared_memory_size / Line::most_lines;
  return {Line::stride,
          Line::most_lines,
          shared_bytes,
          std::max<int>(shared_bytes, Line::pitch * sizeof(double2)),
          {run_block_pass<Line, to_dense>, run_block_pass<Line, to_sparse>,
           run_block_pass<Line, add_to_density>, run_block_pass<Line, times_potential>}};
}

template <int Length, int... Elements>
std::pair<const Index, std::vector<BlockKernels>> with() {
  return {Length, {kernels_of<BlockLine<Length, Elements>>()...}};
}

}  // namespace

// The lengths of the benchmark's boxes, each with those numbers of elements in a thread that cuFFTDx has and
// that fit the registers. It lacks 45, 250 and 270, but for Bluestein's algorithm.
std::vector<BlockKernels> block_kernels(Index length) {
  static const std::map<Index, std::vector<BlockKernels>> all = {
      with<10, 10>(),         with<12, 12>(),      with<18, 18>(),        with<48, 6, 12>(),
      with<64, 4, 8, 16>(),   with<72, 6, 12>(),   with<96, 6, 12, 24>(), with<100, 10>(),
      with<108, 6, 12, 18>(), with<120, 30>(),     with<125, 5, 25>(),    with<128, 4, 8, 16>(),
      with<144, 12>(),        with<160, 10, 20>(), with<180, 30>(),       with<192, 6, 12, 24>(),
      with<200, 10, 20>(),    with<216, 6>(),      with<256, 8, 16>(),    with<360, 30>(),
      with<384, 12, 24>(),    with<432, 12, 18>(), with<500, 10, 20>(),   with<512, 8, 16>()};
  const auto found = all.find(length);
  return found == all.end() ? std::vector<BlockKernels>{} : found->second;
}

}  // namespace bench::planewave
