#include <memory>

#include "gpu/async_copy.cuh"
#include "gpu/vendor.hpp"
#include "permute/gpu/batch.hpp"
#include "permute/gpu/block.hpp"
#include "permute/gpu/launch.hpp"

namespace psk::permute {
namespace {

using GroupBatch = Batch<gpu::most_argument_bytes - 256>;

template <class Operation>
constexpr int threads_of = block_threads(std::is_same_v<Operation, Unchanged>);

// An asynchronous copy holds no register, so a block has its whole tile in flight.
struct CopyToShared {
  template <class Word>
  __device__ void operator()(Word* slot, const Word* word) const {
    gpu::start_copy_to_shared(slot, word);
  }
};

struct MoveWords {
  Mover mover;

  template <class Word, class Operation>
  __device__ void operator()(Word /*type*/, const Operation& operation) const {
    extern __shared__ __align__(128) char shared[];
    Word* const slots = reinterpret_cast<Word*>(shared);
    mover.load(static_cast<Word*>(gpu::kept_in_register(shared)), operation, CopyToShared{});
    gpu::finish_copies_to_shared();
    __syncthreads();
    mover.store(slots, operation);
  }
};

template <class Operation>
__device__ __forceinline__ void move_tile(const Tiling& tiling, unsigned block, const Operation& operation) {
  __shared__ Tile tile;
  if (threadIdx.x == 0) tile = Tile::of(tiling, block);
  __syncthreads();
  with_word(tiling, operation, MoveWords{{tiling, tile, threadIdx.x}});
}

template <class Operation>
__global__ __launch_bounds__(threads_of<Operation>,
                             resident_blocks) void permute_kernel(const PSK_GRID_CONSTANT Tiling tiling,
                                                                  const Operation operation) {
  move_tile(tiling, blockIdx.x, operation);
}

template <class Operation>
__global__ __launch_bounds__(threads_of<Operation>,
                             resident_blocks) void group_kernel(const PSK_GRID_CONSTANT GroupBatch batch,
                                                                const Operation operation) {
  const auto share = batch.share_of(blockIdx.x);
  move_tile(share.tiling, share.block, operation);
}

int blocks_to_fill(const gpu::Queue& queue) { return resident_blocks * queue.limits->multiprocessors; }

template <class Operation>
void launch(const gpu::Queue& queue, const Move& move) {
  const Tiling tiling = plan_tiling(move, blocks_to_fill(queue));
  gpu::launch(queue, permute_kernel<Operation>, {tiling.blocks, threads_of<Operation>, tiling.shared_bytes},
              tiling, Operation::of(move));
}

// Collects moves, and launches them whenever its batch is full.
template <class Operation>
class Collector {
 public:
  explicit Collector(const gpu::Queue& queue) : queue_(queue) {}

  void add(const Move& move, int blocks_wanted) {
    const Tiling tiling = plan_tiling(move, blocks_wanted);
    if (!batch_->has_room(tiling)) flush();
    if (batch_->empty()) operation_ = Operation::of(move);
    batch_->add(tiling);
  }

  void flush() {
    if (batch_->empty()) return;
    gpu::launch(queue_, group_kernel<Operation>,
                {batch_->blocks(), threads_of<Operation>, batch_->shared_bytes()}, *batch_, operation_);
    batch_->clear();
  }

 private:
  const gpu::Queue& queue_;
  std::unique_ptr<GroupBatch> batch_ = std::make_unique<GroupBatch>();
  Operation operation_ = {};
};

}  // namespace

void move_on_gpu(const gpu::Queue& queue, const Move& move) {
  (move.exact ? launch<Unchanged> : launch<Scalings>)(queue, move);
}

void move_group_on_gpu(const gpu::Queue& queue, Index count, const std::function<Move(Index)>& move_of) {
  if (count == 0) return;
  const auto blocks_wanted = static_cast<int>(ceil_div(Index{blocks_to_fill(queue)}, count));
  Collector<Unchanged> exact(queue);
  Collector<Scalings> scaled(queue);
  for (Index i = 0; i < count; ++i) {
    const Move move = move_of(i);
    if (move.layout.size == 0) continue;
    move.exact ? exact.add(move, blocks_wanted) : scaled.add(move, blocks_wanted);
  }
  exact.flush();
  scaled.flush();
}

}  // namespace psk::permute
