#include "gpu/module.hpp"

#include "core/error.hpp"
#include "gpu/driver.hpp"
#include "gpu/shortage.hpp"
#include "gpu/vendor.hpp"

namespace psk::gpu {
namespace {

Shortage shortage_of(CUresult result) {
  if (result == CUDA_ERROR_OUT_OF_MEMORY) return Shortage::certain;
  const bool vague = result == CUDA_ERROR_SHARED_OBJECT_INIT_FAILED || result == CUDA_ERROR_UNKNOWN;
  return vague ? Shortage::possible : Shortage::unrelated;
}

void check(CUresult result, const char* action) {
  if (result == CUDA_SUCCESS) return;
  const char* text = nullptr;
  (void)driver().error_string(result, &text);
  fail_in(shortage_of(result), "CUDA", action, text != nullptr ? text : "unknown error");
}

}  // namespace

void Function::launch(const Queue& queue, Index blocks, const void* argument) const {
  void* parameters[] = {const_cast<void*>(argument)};
  CUlaunchAttribute ahead = {};
  ahead.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
  ahead.value.programmaticStreamSerializationAllowed = 1;
  CUlaunchConfig config = {};
  config.gridDimX = static_cast<unsigned>(blocks);
  config.blockDimX = threads;
  config.gridDimY = config.gridDimZ = config.blockDimY = config.blockDimZ = 1;
  config.sharedMemBytes = shared_bytes;
  config.hStream = stream_of(queue);
  config.attrs = &ahead;
  config.numAttrs = may_launch_ahead(queue) ? 1 : 0;
  check(driver().launch(&config, static_cast<CUfunction>(handle), parameters, nullptr), "launching a kernel");
}

Module::Module(const Queue& queue, const std::string& cubin) : fence_(queue), device_(queue.device) {
  const RelaxedCapture relaxed;
  CUmodule module = nullptr;
  check(driver().load(&module, cubin.data()), "loading compiled kernels");
  handle_ = module;
}

Module::~Module() {
  fence_.wait();
  // Fails only when the process is ending or the device has failed.
  (void)guard("unloading kernels", [&] {
    const CurrentDevice current(device_);
    const RelaxedCapture relaxed;
    (void)driver().unload(static_cast<CUmodule>(handle_));
  });
}

Function Module::function(const char* name, int threads, int shared_bytes) const {
  const RelaxedCapture relaxed;
  CUfunction found = nullptr;
  check(driver().function(&found, static_cast<CUmodule>(handle_), name), "finding a compiled kernel");
  check(driver().set_attribute(found, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, shared_bytes),
        "raising a kernel's shared memory");
  return {found, threads, shared_bytes};
}

}  // namespace psk::gpu
