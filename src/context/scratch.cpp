#include "context/scratch.hpp"

#include <algorithm>
#include <cstdint>

#include "context/memory.hpp"
#include "core/log.hpp"

namespace psk {

Scratch::Scratch(const Context& context, Index default_limit, const psikern_context_options& options)
    : context_(context), allocator_(options.allocator), default_limit_(default_limit) {
  if (options.scratch_limit < 0) refuse(piece::name("options.scratch_limit"), " is ", options.scratch_limit);
  if ((allocator_.allocate == nullptr) != (allocator_.release == nullptr)) {
    refuse(piece::name("options.allocator"), " needs both allocate and release");
  }
  set_limit(options.scratch_limit);
}

Scratch::~Scratch() {
  free_block(block_);
  for (const Block& block : outgrown_) free_block(block);
}

void Scratch::set_limit(Index bytes) {
  given_limit_ = bytes;
  working_limit_ = limit();
  if (block_.bytes > limit()) release();
}

Index Scratch::bytes() const {
  Index total = block_.bytes;
  for (const Block& block : outgrown_) total += block.bytes;
  return total;
}

void Scratch::release() {
  working_limit_ = limit();
  if (!block_.captured && held_ == 0) free_block(std::exchange(block_, {}));
}

void Scratch::set_aside() {
  if (spare_bytes() == 0) return;
  set_aside_ = larger(set_aside_, block_.bytes);
  free_block(std::exchange(block_, {}));
}

Index Scratch::budget(Index minimum) const {
  if (held_ + minimum > limit() && !limit_is_default()) {
    fail(PSIKERN_OUT_OF_MEMORY, "the call needs ", held_ + minimum,
         " bytes of scratch memory, but the context's limit is ", limit());
  }
  return larger(minimum, smaller(working_limit_, ceiling_) - held_);
}

void* Scratch::take(Index bytes) {
  if (held_ + bytes > block_.bytes) grow(bytes);
  if (context_.on_gpu() && !block_.captured) block_.captured = gpu::capturing(context_.queue());
  return block_.data + held_;
}

// The new block has room for what is held in the old one, so that the next call needs only the one.
void Scratch::grow(Index bytes) {
  // Some room to spare, since the sizes of successive k-points differ a little.
  const Index wanted = held_ + smaller(bytes + bytes / 8, budget(bytes));
  if (context_.on_gpu() && held_ + bytes > set_aside_)
    gpu::require_not_capturing(context_.queue(), "allocate scratch memory; run it once before the capture");
  if (block_.captured || held_ > 0) {
    outgrown_.push_back(block_);
  } else {
    free_block(block_);
  }
  block_ = {};
  log_line("allocating ", wanted, " bytes of scratch memory on ", context_.device());
  try {
    block_ = {allocate_block(wanted), wanted};
  } catch (const Failure& failure) {
    if (failure.status != PSIKERN_OUT_OF_MEMORY || !limit_is_default() || held_ > 0) throw;
    throw ScratchRefused(failure, wanted);
  }
}

void Scratch::retry_with_less(const ScratchRefused& first, void (*attempt)(const void*), const void* state) {
  const Index before = working_limit_;
  for (Index refused = first.bytes;;) {
    working_limit_ = refused / 2;
    log_line("no memory for ", refused, " bytes; trying smaller batches, within ", working_limit_);
    try {
      return attempt(state);
    } catch (const ScratchRefused& again) {
      if (again.bytes >= std::exchange(refused, again.bytes)) {
        working_limit_ = before;
        throw Failure(again);
      }
    }
  }
}

char* Scratch::allocate_block(Index bytes) const {
  if (allocator_.allocate == nullptr) {
    if (!context_.on_gpu()) return static_cast<char*>(allocate(context_, bytes));
    // Not for the context's stream: grow() has decided what a capture allows.
    return static_cast<char*>(
        gpu::allocate({context_.queue().device, nullptr, context_.queue().limits}, bytes));
  }
  char* const data = static_cast<char*>(allocator_.allocate(allocator_.user, bytes));
  if (data == nullptr) fail(PSIKERN_OUT_OF_MEMORY, "the context's allocator refused ", bytes, " bytes");
  if (reinterpret_cast<std::uintptr_t>(data) % memory_alignment != 0) {
    free_block({data, bytes});
    refuse("the context's allocator returned a block that is not aligned to ", memory_alignment, " bytes");
  }
  return data;
}

void Scratch::free_block(const Block& block) const noexcept {
  if (block.data == nullptr) return;
  if (allocator_.release == nullptr) return psk::release(context_.device(), block.data);
  // If the wait fails the device has failed, and no work is left to wait for.
  if (context_.on_gpu())
    (void)guard("releasing scratch memory", [&] {
      const gpu::Queue& queue = context_.queue();
      const gpu::CurrentDevice current(queue.device);
      // A graph may be replayed on any stream, and a stream that is being captured cannot be waited for.
      if (block.captured || gpu::capturing(queue))
        return gpu::Fence({queue.device, nullptr, queue.limits}).wait();
      gpu::synchronize(queue);
    });
  allocator_.release(allocator_.user, block.data, block.bytes);
}

void Scratch::free_outgrown() noexcept {
  const auto unused =
      std::partition(outgrown_.begin(), outgrown_.end(), [](const Block& block) { return block.captured; });
  std::for_each(unused, outgrown_.end(), [&](const Block& block) { free_block(block); });
  outgrown_.erase(unused, outgrown_.end());
}

HeldScratch::HeldScratch(Scratch& scratch, Index bytes, Index room)
    : scratch_(scratch),
      bytes_(round_up(bytes, memory_alignment)),
      outer_ceiling_(scratch.ceiling_),
      data_(static_cast<char*>(scratch.take(bytes_ + room))) {
  scratch_.held_ += bytes_;
  if (room > 0) scratch_.ceiling_ = scratch_.held_ + room;
}

HeldScratch::~HeldScratch() {
  scratch_.held_ -= bytes_;
  scratch_.ceiling_ = outer_ceiling_;
  if (scratch_.held_ == 0) scratch_.free_outgrown();
}

}  // namespace psk
