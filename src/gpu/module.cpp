#include "gpu/module.hpp"

#include <cuda.h>

#include "core/error.hpp"
#include "gpu/library.hpp"
#include "gpu/vendor.hpp"

namespace psk::gpu {
namespace {

struct Driver {
  Library library{"libcuda.so.1"};
  decltype(&cuGetErrorString) error_string = PSK_LOAD(library, cuGetErrorString);
  decltype(&cuCtxGetCurrent) current_context = PSK_LOAD(library, cuCtxGetCurrent);
  decltype(&cuModuleLoadData) load = PSK_LOAD(library, cuModuleLoadData);
  decltype(&cuModuleUnload) unload = PSK_LOAD(library, cuModuleUnload);
  decltype(&cuModuleGetFunction) function = PSK_LOAD(library, cuModuleGetFunction);
  decltype(&cuFuncSetAttribute) set_attribute = PSK_LOAD(library, cuFuncSetAttribute);
  decltype(&cuLaunchKernel) launch = PSK_LOAD(library, cuLaunchKernel);
};

const Driver& driver() {
  static const Driver& loaded = *new Driver;  // never destroyed: plans may outlive static objects
  return loaded;
}

void check(CUresult result, const char* action) {
  if (result == CUDA_SUCCESS) return;
  const char* text = nullptr;
  (void)driver().error_string(result, &text);
  fail(result == CUDA_ERROR_OUT_OF_MEMORY ? PSIKERN_OUT_OF_MEMORY : PSIKERN_DEVICE_ERROR,
       "CUDA failed while ", action, ": ", text != nullptr ? text : "unknown error");
}

// The runtime gives a new thread its driver context only when one of its own calls needs it.
void bind_context(int device) {
  CUcontext context = nullptr;
  check(driver().current_context(&context), "asking for the current context");
  if (context == nullptr) gpu::check(cudaSetDevice(device), "selecting the device");
}

}  // namespace

void Function::launch(const Queue& queue, Index blocks, const void* argument) const {
  void* parameters[] = {const_cast<void*>(argument)};
  bind_context(queue.device);
  check(driver().launch(static_cast<CUfunction>(handle), blocks, 1, 1, threads, 1, 1, shared_bytes,
                        stream_of(queue), parameters, nullptr),
        "launching a kernel");
}

Module::Module(const Queue& queue, const std::string& cubin) : fence_(queue), device_(queue.device) {
  const RelaxedCapture relaxed;
  bind_context(device_);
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
