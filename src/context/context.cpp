#include "context/context.hpp"

#include "cpu/threads.hpp"

namespace psk {

Context::Context(int threads, const psikern_context_options& options)
    : device_{PSIKERN_DEVICE_CPU, 0}, scratch_(*this, Index{256} << 20, options) {
  constexpr int max_threads = 4096;  // OpenMP ends the process when it cannot start a thread
  if (threads < 0 || threads > max_threads)
    refuse(piece::name("threads"), " is ", threads, ", expected 0 to ", max_threads);
  threads_ = threads == 0 ? cpu::default_threads() : threads;
  isa_ = cpu::choose_isa(options.isa);
}

Context::Context(const gpu::Queue& queue, const psikern_context_options& options)
    : device_{PSIKERN_DEVICE_CUDA, queue.device}, queue_(queue), scratch_(*this, Index{1} << 30, options) {}

psikern_context_info Context::info() const {
  psikern_context_info result = {};
  result.threads = threads_;
  result.isa = on_gpu() ? 0 : static_cast<int>(isa_);
  result.device = device_;
  result.stream = queue_.stream;
  result.scratch_limit = scratch_.limit();
  result.scratch_bytes = scratch_.bytes();
  return result;
}

Claim::Claim(Context& context) : context_(context) {
  const pthread_t self = pthread_self();
  pthread_t user = {};
  outermost_ = context.user_.compare_exchange_strong(user, self, std::memory_order_acquire);
  if (!outermost_ && user != self) {
    refuse(
        "the context is in use by another thread; pass all bands in one call, or give each thread a context");
  }
}

void require_device(const Context& context, psikern_device device, const char* name) {
  const psikern_device own = context.device();
  if (device.type != own.type || (own.type == PSIKERN_DEVICE_CUDA && device.index != own.index)) {
    refuse(Fault::device, piece::name(name), " is on ", device, ", but the context is on ", own);
  }
}

}  // namespace psk
