// The C interface of the contexts that belong to a thread.
#include "psikern/c/thread.h"

#include <sys/syscall.h>
#include <unistd.h>

#include "context/idle_scratch.hpp"

using namespace psk;

namespace {

struct Contexts {
  std::vector<std::unique_ptr<psikern_context>> all;
  IdleScratch idle;
};

// Plain pointers, so that they still serve calls from other objects' destructors.
thread_local Contexts* owned = nullptr;
thread_local psikern_context* routed = nullptr;

// The main thread ends with the process, when the program may have shut CUDA down already.
struct ReleaseAtThreadEnd {
  ~ReleaseAtThreadEnd() {
    // glibc has gettid() only from 2.30 on.
    if (syscall(SYS_gettid) != getpid()) psikern_release_thread_contexts();
  }
};

std::unique_ptr<psikern_context> make_context(psikern_device device, void* stream) {
  const psikern_context_options defaults = {};
  if (device.type == PSIKERN_DEVICE_CUDA) {
    return std::make_unique<psikern_context>(
        gpu::Queue{device.index, stream, &gpu::open_device(device.index)}, defaults);
  }
  if (device.type != PSIKERN_DEVICE_CPU) refuse(piece::name("device"), " is ", device);
  if (device.index != 0)
    refuse(piece::name("device"), ".index is ", device.index, ", but must be 0 on the CPU");
  if (stream != nullptr)
    refuse(piece::name("stream"), " is not null, but ", piece::name("device"), " is the CPU");
  return std::make_unique<psikern_context>(0, defaults);
}

psikern_context* thread_context(psikern_device device, void* stream) {
  if (owned == nullptr) {
    thread_local const ReleaseAtThreadEnd release;
    owned = new Contexts;
  }
  for (const auto& context : owned->all) {
    const psikern_device own = context->device();
    if (own.type == device.type && own.index == device.index && context->queue().stream == stream) {
      return owned->idle.use(*context);
    }
  }
  return owned->idle.use(*owned->all.emplace_back(make_context(device, stream)));
}

}  // namespace

psikern_status psikern_cuda_current_device(int32_t* device) {
  return guard(__func__, [&] { dereference(device, "device") = gpu::current_device(); });
}

psikern_status psikern_synchronize_device(psikern_context* context) {
  return shared_call(__func__, context, [](const Context& ctx) {
    if (ctx.on_gpu()) gpu::synchronize_device(ctx.queue());
  });
}

psikern_status psikern_thread_context(psikern_device device, void* stream, psikern_context** context) {
  return guard(__func__, [&] { dereference(context, "context") = thread_context(device, stream); });
}

void psikern_release_thread_contexts(void) {
  if (owned == nullptr) return;
  for (const auto& context : owned->all) {
    if (context.get() == routed) routed = nullptr;
  }
  delete std::exchange(owned, nullptr);
}

psikern_context* psikern_route_drop_ins(psikern_context* context) { return std::exchange(routed, context); }

psikern_status psikern_drop_in_context(psikern_context** context) {
  return guard(__func__, [&] {
    dereference(context, "context") =
        routed != nullptr ? routed : thread_context({PSIKERN_DEVICE_CUDA, gpu::current_device()}, nullptr);
  });
}
