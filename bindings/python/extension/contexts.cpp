#include "contexts.hpp"

#include <atomic>
#include <map>
#include <memory>

#include "psikern/c/thread.h"

namespace psk::python {
namespace {

std::atomic<int32_t> wanted_threads{0};
std::atomic<int64_t> wanted_limit{0};

class ThreadContexts {
 public:
  // The library's own thread contexts have no choice of threads.
  psikern_status cpu(int32_t threads, psikern_context** context) {
    if (cpu_ == nullptr || threads_ != threads) {
      if (const psikern_status status = psikern_context_create_cpu(threads, nullptr, context)) return status;
      limits_.erase(cpu_.get());
      cpu_.reset(*context);
      threads_ = threads;
    }
    *context = cpu_.get();
    return PSIKERN_SUCCESS;
  }

  // Only a change reaches the context, which would forget that memory had run short.
  psikern_status limit(psikern_context* context, int64_t bytes) {
    if (bytes == 0 && limits_.empty()) return PSIKERN_SUCCESS;
    int64_t& current = limits_[context];
    if (current == bytes) return PSIKERN_SUCCESS;
    const psikern_status status = psikern_context_set_scratch_limit(context, bytes);
    if (status == PSIKERN_SUCCESS) current = bytes;
    return status;
  }

 private:
  std::unique_ptr<psikern_context, decltype(&psikern_context_destroy)> cpu_{nullptr, psikern_context_destroy};
  int32_t threads_ = 0;
  std::map<const psikern_context*, int64_t> limits_;
};

thread_local ThreadContexts own;

}  // namespace

psikern_status thread_context(psikern_device device, void* stream, psikern_context** context) {
  ThreadContexts& contexts = own;
  const psikern_status status = device.type == PSIKERN_DEVICE_CPU
                                    ? contexts.cpu(wanted_threads, context)
                                    : psikern_thread_context(device, stream, context);
  return status != PSIKERN_SUCCESS ? status : contexts.limit(*context, wanted_limit);
}

psikern_status set_threads(int32_t threads) {
  psikern_context* context = nullptr;
  const psikern_status status = own.cpu(threads, &context);
  if (status == PSIKERN_SUCCESS) wanted_threads = threads;
  return status;
}

void set_scratch_limit(int64_t bytes) { wanted_limit = bytes; }

int64_t scratch_limit() { return wanted_limit; }

void release_thread_contexts() {
  own = {};
  psikern_release_thread_contexts();
}

}  // namespace psk::python
