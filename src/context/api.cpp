// The C interface of contexts, memory and the machine.
#include "context/arguments.hpp"
#include "context/memory.hpp"
#include "core/sized_struct.hpp"

using namespace psk;

namespace {

void require_block(const Context& context, const void* block, Index bytes) {
  if (bytes < 0) refuse(piece::name("bytes"), " is ", bytes);
  if (bytes > 0) require_reachable(context, block, "block");
}

void require_transfer(const Context& context, const void* block, Index bytes, const void* host) {
  require_block(context, block, bytes);
  if (bytes > 0 && host == nullptr) refuse_null("host");
}

}  // namespace

psikern_status psikern_context_create_cpu(int32_t threads, const psikern_context_options* options,
                                          psikern_context** context) {
  return guard(__func__, [&] {
    psikern_context*& result = dereference(context, "context");
    result = new psikern_context(threads, read_options(options));
  });
}

psikern_status psikern_context_create_cuda(int32_t device, void* stream,
                                           const psikern_context_options* options,
                                           psikern_context** context) {
  return guard(__func__, [&] {
    psikern_context*& result = dereference(context, "context");
    result =
        new psikern_context(gpu::Queue{device, stream, &gpu::open_device(device)}, read_options(options));
  });
}

void psikern_context_destroy(psikern_context* context) { delete context; }

psikern_status psikern_synchronize(psikern_context* context) {
  return shared_call(__func__, context, [](const Context& ctx) {
    if (ctx.on_gpu()) gpu::synchronize(ctx.queue());
  });
}

psikern_status psikern_context_get_info(const psikern_context* context, psikern_context_info* info) {
  return guard(__func__, [&] { write_info(dereference(context, "context").info(), info); });
}

psikern_status psikern_context_set_scratch_limit(psikern_context* context, int64_t bytes) {
  return call(__func__, context, [&](Context& ctx) {
    if (bytes < 0) refuse(piece::name("bytes"), " is ", bytes);
    ctx.set_scratch_limit(bytes);
  });
}

psikern_status psikern_context_release_scratch(psikern_context* context) {
  return call(__func__, context, [](Context& ctx) { ctx.release_scratch(); });
}

psikern_status psikern_allocate(psikern_context* context, int64_t bytes, void** block) {
  return shared_call(__func__, context, [&](const Context& ctx) {
    void*& result = dereference(block, "block");
    if (bytes < 0) refuse(piece::name("bytes"), " is ", bytes);
    result = allocate(ctx, bytes);
  });
}

void psikern_free(psikern_device device, void* block) { release(device, block); }

psikern_status psikern_upload(psikern_context* context, const void* host, int64_t bytes, void* block) {
  return shared_call(__func__, context, [&](const Context& ctx) {
    require_transfer(ctx, block, bytes, host);
    copy_and_wait(ctx, host, bytes, block);
  });
}

psikern_status psikern_download(psikern_context* context, const void* block, int64_t bytes, void* host) {
  return shared_call(__func__, context, [&](const Context& ctx) {
    require_transfer(ctx, block, bytes, host);
    copy_and_wait(ctx, block, bytes, host);
  });
}

psikern_status psikern_clear(psikern_context* context, int64_t bytes, void* block) {
  return shared_call(__func__, context, [&](const Context& ctx) {
    require_block(ctx, block, bytes);
    clear(ctx, bytes, block);
  });
}

#define PSK_QUOTE(number) #number
#define PSK_DOTTED(major, minor, patch) PSK_QUOTE(major) "." PSK_QUOTE(minor) "." PSK_QUOTE(patch)

const char* psikern_version(void) {
  return PSK_DOTTED(PSIKERN_VERSION_MAJOR, PSIKERN_VERSION_MINOR, PSIKERN_VERSION_PATCH);
}

psikern_status psikern_cuda_device_count(int32_t* count) {
  return guard(__func__, [&] {
    dereference(count, "count") = 0;
    *count = gpu::device_count();
  });
}

psikern_status psikern_cuda_device_get_info(int32_t device, psikern_cuda_device_info* info) {
  return guard(__func__, [&] { write_info(gpu::device_info(device), info); });
}
