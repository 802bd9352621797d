#include "context/context.hpp"

#include <cstdint>

#include "context/memory.hpp"
#include "cpu/threads.hpp"

namespace psk {

Context::Context(psikern_device device, const psikern_context_options& options, Index default_limit)
    : device_(device),
      scratch_limit_(options.scratch_limit == 0 ? default_limit : options.scratch_limit),
      limit_is_default_(options.scratch_limit == 0),
      allocator_(options.allocator) {
  if (options.scratch_limit < 0) refuse("options.scratch_limit is ", options.scratch_limit);
  if ((allocator_.allocate == nullptr) != (allocator_.release == nullptr)) {
    refuse("options.allocator needs both allocate and release");
  }
}

Context::Context(int threads, const psikern_context_options& options)
    : Context({PSIKERN_DEVICE_CPU, 0}, options, Index{256} << 20) {
  constexpr int max_threads = 4096;  // OpenMP ends the process when it cannot start a thread
  if (threads < 0 || threads > max_threads) refuse("threads is ", threads, ", expected 0 to ", max_threads);
  threads_ = threads == 0 ? cpu::default_threads() : threads;
  isa_ = cpu::choose_isa(options.isa);
}

Context::Context(const gpu::Queue& queue, const psikern_context_options& options)
    : Context({PSIKERN_DEVICE_CUDA, queue.device}, options, Index{1} << 30) {
  queue_ = queue;
}

Context::~Context() {
  release(block_);
  for (const Block& block : outgrown_) release(block);
}

psikern_context_info Context::info() const {
  psikern_context_info result = {};
  result.threads = threads_;
  result.isa = on_gpu() ? 0 : static_cast<int>(isa_);
  result.device = device_;
  result.stream = queue_.stream;
  result.scratch_limit = scratch_limit_;
  result.scratch_bytes = block_.bytes;
  for (const Block& block : outgrown_) result.scratch_bytes += block.bytes;
  return result;
}

Index Context::scratch_budget(Index minimum) const {
  if (minimum > scratch_limit_ && !limit_is_default_) {
    fail(PSIKERN_OUT_OF_MEMORY, "the call needs ", minimum,
         " bytes of scratch memory, but the context's limit is ", scratch_limit_);
  }
  return larger(minimum, scratch_limit_);
}

void* Context::scratch(Index bytes) {
  if (bytes > block_.bytes) grow(bytes);
  if (on_gpu() && !block_.captured) block_.captured = gpu::capturing(queue_);
  return block_.data;
}

void Context::grow(Index bytes) {
  // Some room to spare, since the sizes of successive k-points differ a little.
  const Index wanted = smaller(bytes + bytes / 8, scratch_budget(bytes));
  if (on_gpu()) gpu::require_not_capturing(queue_, "allocate scratch memory; run it once before the capture");
  if (block_.captured) {
    outgrown_.push_back(block_);
  } else {
    release(block_);
  }
  block_ = {};
  const bool hooked = allocator_.allocate != nullptr;
  void* data = hooked ? allocator_.allocate(allocator_.user, wanted) : allocate(*this, wanted);
  if (data == nullptr) fail(PSIKERN_OUT_OF_MEMORY, "the context's allocator refused ", wanted, " bytes");
  if (reinterpret_cast<std::uintptr_t>(data) % memory_alignment != 0) {
    release({data, wanted});
    refuse("the context's allocator returned a block that is not aligned to ", memory_alignment, " bytes");
  }
  block_ = {data, wanted};
}

void Context::release(const Block& block) noexcept {
  if (block.data == nullptr) return;
  if (allocator_.release == nullptr) return psk::release(device_, block.data);
  // If the wait fails the device has failed, and no work is left to wait for.
  if (on_gpu())
    (void)guard("releasing scratch memory", [&] {
      const gpu::CurrentDevice current(device_.index);
      // A graph may be replayed on any stream, and a stream that is being captured cannot be waited for.
      if (block.captured || gpu::capturing(queue_))
        return gpu::Fence({device_.index, nullptr, queue_.limits}).wait();
      gpu::synchronize(queue_);
    });
  allocator_.release(allocator_.user, block.data, block.bytes);
}

void require_device(const Context& context, psikern_device device, const char* name) {
  const psikern_device own = context.device();
  if (device.type != own.type || (own.type == PSIKERN_DEVICE_CUDA && device.index != own.index)) {
    refuse(name, " is on ", device, ", but the context is on ", own);
  }
}

}  // namespace psk
