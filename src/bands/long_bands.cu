// Normalises bands that are too long for one block, and reads them only once. Each block keeps a chunk in its
// registers and shared memory until the last block of the band has merged their sums.
//
// Nothing guarantees that a band's blocks run together, so no wait is unbounded. A block that gives up leaves
// its chunk to a second kernel, which yields the same bits.
#include "bands/functors.hpp"
#include "bands/norms.hpp"
#include "gpu/intrinsics.hpp"
#include "gpu/kernels.cuh"

namespace psk {
namespace {

using gpu::block_threads;

// For each thread. The more a multiprocessor holds, the more it can load while other blocks wait.
constexpr int shared_packs = 8;
constexpr int register_packs = 8;
constexpr int thread_packs = shared_packs + register_packs;
constexpr int chunk_packs = thread_packs * block_threads;
constexpr int holding_blocks = 4;  // on a multiprocessor, if its shared memory allows
// In flight for each multiprocessor: enough to keep the memory busy.
constexpr Index loading_bytes = Index{80} << 10;  // with no limit, 16 MiB bands lose an eighth on an H100

template <class R>
struct alignas(16) Pack {
  static constexpr int size = 16 / sizeof(R);
  R value[size];
};

// Zero when the first kernel starts.
struct Progress {
  unsigned chunks_left;
  unsigned crowded;  // a wait has timed out, and so would the others
  // Apart from the flag, which other blocks poll.
  alignas(64) unsigned chunks_loaded;
};

struct Chunking {
  char* data;
  Index band_step, row_step;  // in bytes
  Index row_reals;
  unsigned per_row;
  unsigned per_band;
  unsigned first_held;    // the chunks before it do not fit the GPU together with the rest of their band
  unsigned most_loading;  // chunks at a time
  Progress* progress;
  double* lengths;  // of the bands, with the sign bit set once they are known
  unsigned* left;   // the chunks for the second kernel
};

// One thread's share of a chunk. Packs start at a cache line; the first chunk of a row also has the reals
// before and after them.
template <class R>
class Share {
 public:
  __device__ Share(const Chunking& chunking, unsigned chunk) {
    constexpr unsigned line_bytes = 128;
    const unsigned in_row = chunk % chunking.per_row;
    R* const row = reinterpret_cast<R*>(chunking.data + chunk / chunking.per_band * chunking.band_step +
                                        chunk % chunking.per_band / chunking.per_row * chunking.row_step);
    const Index head = smaller<Index>((0 - reinterpret_cast<std::uintptr_t>(row)) % line_bytes / sizeof(R),
                                      chunking.row_reals);
    const Index packs = (chunking.row_reals - head) / Pack<R>::size;
    const Index first = Index{in_row} * chunk_packs + threadIdx.x;
    first_ = reinterpret_cast<Pack<R>*>(row + head) + first;
    packs_left_ = static_cast<int>(smaller<Index>(packs - first, chunk_packs));
    const Index loose = threadIdx.x < head ? threadIdx.x : threadIdx.x + packs * Pack<R>::size;
    loose_ = in_row == 0 && loose < chunking.row_reals ? row + loose : nullptr;
  }

  __device__ Pack<R> load(int j) const {
    Pack<R> pack = {};
    if (j * block_threads < packs_left_) pack = first_[j * block_threads];
    return pack;
  }

  __device__ void store(int j, Pack<R> pack, const Rescale<R>& rescale) const {
    PSK_UNROLL
    for (R& value : pack.value) rescale(value);
    if (j * block_threads < packs_left_) first_[j * block_threads] = pack;
  }

  __device__ R loose() const { return loose_ != nullptr ? *loose_ : 0; }

  __device__ void store_loose(R value, const Rescale<R>& rescale) const {
    rescale(value);
    if (loose_ != nullptr) *loose_ = value;
  }

 private:
  Pack<R>* first_;
  int packs_left_;
  R* loose_;
};

template <class Total, class R>
__device__ void add_squares(Total& total, const Pack<R> pack) {
  PSK_UNROLL
  for (const R value : pack.value) add_square(total, value);
}

constexpr int most_polls = 256;  // each takes about a microsecond

// If all blocks loaded as soon as they could, a band's last chunks would arrive with those of the next band.
// Both bands would then wait for their norms together, with nothing left to keep the memory busy.
__device__ void await_turn(const Chunking& chunking) {
  const volatile unsigned& loaded = chunking.progress->chunks_loaded;
  if (threadIdx.x == 0 && blockIdx.x >= chunking.most_loading) {
    for (int poll = 0; poll < most_polls && loaded <= blockIdx.x - chunking.most_loading; ++poll)
      gpu::sleep_nanoseconds(100);
  }
  __syncthreads();
}

// The band's entry in chunking.lengths, which is still zero if this block has given up.
__device__ double await_length(const Chunking& chunking, unsigned band) {
  const volatile double& entry = chunking.lengths[band];
  volatile unsigned& crowded = chunking.progress->crowded;
  if (blockIdx.x % chunking.per_band < chunking.first_held) return entry;
  for (int poll = 0; poll < most_polls; ++poll) {
    const bool hopeless = crowded != 0;
    const double length = entry;
    if (signbit(length) || hopeless) return length;
    gpu::sleep_nanoseconds(100);
  }
  crowded = 1;
  return 0;
}

// A plain sum that shows no sign of overflow or underflow spares the thread Blue's method.
template <class R>
__device__ auto checked_total(Sums<1> squares, const Share<R>& share) {
  if constexpr (std::is_same_v<R, float>) {
    return squares;
  } else {
    if (is_ordinary(squares)) return Sums<3>{{0, squares.part[0], 0}};
    Sums<3> total = {};
    PSK_NO_UNROLL
    for (int j = 0; j < thread_packs; ++j) add_squares(total, share.load(j));
    add_square(total, share.loose());
    return total;
  }
}

template <class T>
__global__ void __launch_bounds__(block_threads, holding_blocks)
    hold_kernel(const Norm<T> norm, const Chunking chunking, const gpu::Teams teams) {
  using R = RealOf<T>;
  __shared__ Pack<R> in_shared[shared_packs][block_threads];
  __shared__ Rescale<R> of_band;
  Pack<R> in_registers[register_packs];
  const Share<R> share(chunking, blockIdx.x);
  await_turn(chunking);
  const R loose = share.loose();
  Sums<1> squares[2] = {};  // two chains of additions
  PSK_UNROLL
  for (int j = 0; j < shared_packs; ++j) {
    const Pack<R> pack = share.load(j);
    in_shared[j][threadIdx.x] = pack;
    add_squares(squares[j % 2], pack);
  }
  PSK_UNROLL
  for (int j = 0; j < register_packs; ++j) in_registers[j] = share.load(shared_packs + j);
  PSK_UNROLL
  for (int j = 0; j < register_packs; ++j) add_squares(squares[j % 2], in_registers[j]);
  add_square(squares[0], loose);
  squares[0].merge(squares[1]);
  auto total = checked_total(squares[0], share);

  const unsigned band = blockIdx.x / chunking.per_band;
  gpu::merge_team(total, gpu::block_bits);
  if (threadIdx.x == 0) gpu::count_atomically(&chunking.progress->chunks_loaded);
  const bool last = gpu::merge_teams(total, teams, band, blockIdx.x % chunking.per_band);
  bool known = false;
  if (threadIdx.x == 0) {
    double entry = 0;
    if (last) {
      const double length = norm.length(total, band);
      entry = copysign(length, -1.0);
      *static_cast<volatile double*>(chunking.lengths + band) = entry;
      norm.results.store(band, length);
    } else {
      entry = await_length(chunking, band);
    }
    known = signbit(entry);
    of_band = Rescale<R>::by(fabs(entry));
    if (!known) chunking.left[gpu::count_atomically(&chunking.progress->chunks_left)] = blockIdx.x;
  }
  if (__syncthreads_or(known) == 0) return;

  const Rescale<R> rescale = of_band;
  PSK_UNROLL
  for (int j = 0; j < register_packs; ++j) share.store(shared_packs + j, in_registers[j], rescale);
  PSK_UNROLL
  for (int j = 0; j < shared_packs; ++j) share.store(j, in_shared[j][threadIdx.x], rescale);
  share.store_loose(loose, rescale);
}

template <class R>
__global__ void __launch_bounds__(block_threads) leftover_kernel(const Chunking chunking) {
  constexpr int together = 4;
  const unsigned count = chunking.progress->chunks_left;
  for (unsigned i = blockIdx.x; i < count; i += gridDim.x) {
    const unsigned chunk = chunking.left[i];
    const Share<R> share(chunking, chunk);
    const auto rescale = Rescale<R>::by(fabs(chunking.lengths[chunk / chunking.per_band]));
    for (int first = 0; first < thread_packs; first += together) {
      Pack<R> packs[together];
      PSK_UNROLL
      for (int j = 0; j < together; ++j) packs[j] = share.load(first + j);
      PSK_UNROLL
      for (int j = 0; j < together; ++j) share.store(first + j, packs[j], rescale);
    }
    share.store_loose(share.loose(), rescale);
  }
}

}  // namespace

template <class T>
bool normalize_long_bands(Context& context, const Norm<T>& norm, const Traversal& bands) {
  using R = RealOf<T>;
  using Total = typename Norm<T>::Total;
  const Layout& layout = bands.layout;
  const Index row_bytes = layout.extent[0] * Index{sizeof(T)};
  constexpr Index most_bytes_to_read_twice = Index{32} << 10;  // which the L2 cache makes cheap
  if (row_bytes <= most_bytes_to_read_twice) return false;
  const Index per_row = ceil_div(row_bytes, chunk_packs * Index{sizeof(Pack<R>)});
  const Index per_band = per_row * (layout.size / layout.extent[0]);
  const Index chunks = per_band * bands.results;
  const Index zeroed_bytes =
      round_up(sizeof(Progress) + bands.results * (sizeof(double) + sizeof(unsigned)), alignof(Total));
  const Index bytes = chunks * (sizeof(Total) + sizeof(unsigned)) + zeroed_bytes;
  if (bytes > context.scratch_budget(0)) return false;

  const gpu::Queue& queue = context.queue();
  const gpu::Limits& limits = *queue.limits;
  constexpr int block_shared_bytes = shared_packs * block_threads * sizeof(Pack<R>) + 2048;  // with the rest
  const int resident =
      limits.multiprocessors * smaller(holding_blocks, limits.shared_per_multiprocessor / block_shared_bytes);
  Chunking chunking = {};
  chunking.data = layout.data[0];
  chunking.band_step = bands.result_step[0];
  chunking.row_step = layout.rank == 2 ? layout.stride[1][0] * Index{sizeof(T)} : 0;
  chunking.row_reals = row_bytes / Index{sizeof(R)};
  chunking.per_row = static_cast<unsigned>(per_row);
  chunking.per_band = static_cast<unsigned>(per_band);
  // A tenth of the GPU may be busy with other work before anyone waits in vain.
  chunking.first_held = static_cast<unsigned>(larger<Index>(0, per_band - resident * 9 / 10));
  chunking.most_loading =
      static_cast<unsigned>(ceil_div(limits.multiprocessors * loading_bytes * per_row, row_bytes));

  // The scratch memory, with the zeroed part first.
  gpu::Teams teams(gpu::Tiling(layout, gpu::lane_shape(typename Norm<T>::Operands{})), bands.results,
                   limits.multiprocessors, 0);
  teams.per_piece = teams.per_result = static_cast<int>(per_band);
  chunking.progress = static_cast<Progress*>(context.scratch(bytes));
  chunking.lengths = reinterpret_cast<double*>(chunking.progress + 1);
  teams.tickets = reinterpret_cast<unsigned*>(chunking.lengths + bands.results);
  teams.partials = reinterpret_cast<char*>(chunking.progress) + zeroed_bytes;
  chunking.left = reinterpret_cast<unsigned*>(static_cast<Total*>(teams.partials) + chunks);

  gpu::clear(queue, zeroed_bytes, chunking.progress);
  gpu::launch(queue, hold_kernel<T>, gpu::blocks_of_threads(chunks), norm, chunking, teams);
  gpu::launch(queue, leftover_kernel<R>, gpu::blocks_of_threads(smaller<Index>(chunks, resident)), chunking);
  return true;
}

#define PSK_LONG_BANDS(...) \
  template bool normalize_long_bands(Context&, const __VA_ARGS__&, const Traversal&);
PSK_EACH_TYPE(PSK_LONG_BANDS, Norm)

}  // namespace psk
