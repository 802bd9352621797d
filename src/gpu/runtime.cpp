#include "gpu/runtime.hpp"

#include <atomic>
#include <cstdio>
#include <map>
#include <mutex>

#include "core/error.hpp"
#include "gpu/driver.hpp"
#include "gpu/shortage.hpp"
#include "gpu/vendor.hpp"

namespace psk::gpu {
namespace {

std::atomic<bool> any_device_open{false};

Shortage shortage_of(cudaError_t error) {
  if (error == cudaErrorMemoryAllocation) return Shortage::certain;
  const bool vague = error == cudaErrorSharedObjectInitFailed || error == cudaErrorUnknown;
  return vague ? Shortage::possible : Shortage::unrelated;
}

void require_device(int device) {
  const int count = device_count();
  if (device < 0 || device >= count) {
    fail(PSIKERN_UNAVAILABLE, "there is no CUDA device ", device, "; this machine has ", count);
  }
}

int attribute(cudaDeviceAttr which, int device) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, device), "asking for a device attribute");
  return value;
}

Limits limits_of(int device) {
  return {10 * attribute(cudaDevAttrComputeCapabilityMajor, device) +
              attribute(cudaDevAttrComputeCapabilityMinor, device),
          attribute(cudaDevAttrMultiProcessorCount, device),
          attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, device),
          attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor, device)};
}

// Null in a thread that has not used CUDA. The runtime takes its current device from this context.
CUcontext bound_context() {
  CUcontext context = nullptr;
  return driver().current_context(&context) == CUDA_SUCCESS ? context : nullptr;
}

// The compute capability that the device's kernels were compiled for, which may be below its own. For code
// that the driver made from PTX it is that of the PTX, which is what decides the branches of gpu/await.cuh.
int require_kernels(int device, const Limits& limits) {
  const CurrentDevice current(device);
  cudaFuncAttributes attributes;
  const cudaError_t error = cudaFuncGetAttributes(&attributes, probe_kernel());
  if (error == cudaSuccess) return attributes.ptxVersion;
  (void)cudaGetLastError();
  fail_if_short_of_memory(shortage_of(error), "CUDA", "loading the kernels", cudaGetErrorString(error));
  fail(PSIKERN_UNAVAILABLE, "the kernels do not load on CUDA device ", device, ": ",
       cudaGetErrorString(error),
       ". It needs a build with CMAKE_CUDA_ARCHITECTURES=", limits.compute_capability);
}

}  // namespace

void fail_with(cudaError_t error, const char* action) {
  (void)cudaGetLastError();  // reported here, so not left pending for the caller's own checks
  fail_in(shortage_of(error), "CUDA", action, cudaGetErrorString(error));
}

int device_count() {
  int count = 0;
  const cudaError_t error = cudaGetDeviceCount(&count);
  if (error == cudaSuccess && count > 0) return count;
  (void)cudaGetLastError();
  int driver = 0;
  (void)cudaDriverGetVersion(&driver);
  fail(PSIKERN_UNAVAILABLE,
       "no usable GPU: ", driver == 0 ? "no NVIDIA driver is installed" : cudaGetErrorString(error));
}

int current_device() {
  int device = 0;
  const cudaError_t error = cudaGetDevice(&device);
  if (error == cudaSuccess) return bound_context() == nullptr ? 0 : device;
  (void)device_count();  // gives the reason where there is no GPU at all
  fail_with(error, "asking for the current device");
}

psikern_cuda_device_info device_info(int device) {
  require_device(device);
  cudaDeviceProp properties;
  check(cudaGetDeviceProperties(&properties, device), "asking for a device's properties");
  psikern_cuda_device_info info = {};
  info.compute_capability = 10 * properties.major + properties.minor;
  info.multiprocessors = properties.multiProcessorCount;
  info.memory_bytes = static_cast<Index>(properties.totalGlobalMem);
  (void)std::snprintf(info.name, sizeof info.name, "%s", properties.name);
  return info;
}

const Limits& open_device(int device) {
  static std::mutex mutex;
  // Never destroyed: contexts may outlive static objects.
  static auto& opened = *new std::map<int, Limits>;
  const std::lock_guard<std::mutex> lock(mutex);
  if (const auto found = opened.find(device); found != opened.end()) return found->second;
  require_device(device);
  Limits limits = limits_of(device);
  limits.kernels_await = require_kernels(device, limits) >= 90;
  any_device_open = true;
  return opened[device] = limits;
}

CurrentDevice::CurrentDevice(int device) : previous_(bound_context()) {
  int current = 0;
  if (previous_ != nullptr && cudaGetDevice(&current) == cudaSuccess && current == device) return;
  check(cudaSetDevice(device), "selecting the device");
  // A thread with no context is on device 0 already, and may keep it.
  restore_ = previous_ != nullptr || device != 0;
}

// Not cudaSetDevice, which would start CUDA on device 0 for a thread that never used it.
CurrentDevice::~CurrentDevice() {
  if (restore_) (void)driver().set_context(static_cast<CUcontext>(previous_));
}

OwnStream::OwnStream() {
  Stream stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  stream_ = stream;
}

OwnStream::~OwnStream() { (void)cudaStreamDestroy(static_cast<Stream>(stream_)); }

// Asks the driver: the runtime would start CUDA on device 0 for a thread that only makes CPU calls.
Residence residence_of(const void* pointer) {
  constexpr Residence pageable = {MemoryKind::pageable, 0};
  if (!any_device_open.load(std::memory_order_relaxed)) return pageable;
  const auto address = reinterpret_cast<CUdeviceptr>(pointer);
  unsigned type = 0;
  unsigned managed = 0;
  int device = 0;
  CUpointer_attribute questions[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                     CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  void* answers[] = {&type, &managed, &device};
  // It fails in a forked child, whose CPU calls must go on working.
  if (driver().pointer_attributes(3, questions, answers, address) != CUDA_SUCCESS || type == 0)
    return pageable;
  if (managed != 0) return {MemoryKind::everywhere, device};
  if (type == CU_MEMORYTYPE_DEVICE) return {MemoryKind::device, device};
  // On some systems a GPU sees registered host memory at another address.
  CUdeviceptr alias = 0;
  (void)driver().pointer_attribute(&alias, CU_POINTER_ATTRIBUTE_DEVICE_POINTER, address);
  return alias == address ? Residence{MemoryKind::everywhere, device} : pageable;
}

void require_healthy() {
  cudaPointerAttributes attributes;
  check(cudaPointerGetAttributes(&attributes, &any_device_open), "looking up a pointer");
}

bool capturing(const Queue& queue) {
  if (stream_of(queue) == cudaStreamLegacy) return false;
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  check(cudaStreamIsCapturing(stream_of(queue), &status), "asking whether the stream is captured");
  return status != cudaStreamCaptureStatusNone;
}

// Not into a caller's graph, which would get edges of a kind that only CUDA's newer calls can list.
bool may_launch_ahead(const Queue& queue) { return queue.limits->kernels_await && !capturing(queue); }

void require_not_capturing(const Queue& queue, const char* action) {
  if (capturing(queue)) {
    fail(PSIKERN_CAPTURING, "the stream is being captured, and the call would have to ", action);
  }
}

void* allocate(const Queue& queue, Index bytes) {
  require_not_capturing(queue, "allocate memory");
  const RelaxedCapture relaxed;
  void* block = nullptr;
  const cudaError_t error = cudaMalloc(&block, bytes);
  if (error != cudaSuccess) fail_with(error, ("allocating " + to_text(bytes) + " bytes").c_str());
  return block;
}

// CUDA's reference says only that cudaFree "may" wait. The stress tests check that it does.
void release(int device, void* block) noexcept try {
  const CurrentDevice current(device);
  const RelaxedCapture relaxed;
  check(cudaFree(block), "freeing memory");
} catch (...) {
  // The process is ending and the runtime has gone first, or the device has failed already.
}

void* allocate_mapped(const Queue& queue, Index bytes) {
  require_not_capturing(queue, "allocate memory");
  const RelaxedCapture relaxed;
  void* block = nullptr;
  check(cudaHostAlloc(&block, bytes, cudaHostAllocMapped | cudaHostAllocPortable),
        "allocating pinned memory");
  return block;
}

void release_mapped(void* block) noexcept {
  const RelaxedCapture relaxed;
  if (cudaFreeHost(block) != cudaSuccess) (void)cudaGetLastError();  // as in release
}

void copy(const Queue& queue, const void* from, Index bytes, void* to) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_of(queue)), "copying memory");
}

void clear(const Queue& queue, Index bytes, void* block) {
  check(cudaMemsetAsync(block, 0, bytes, stream_of(queue)), "clearing memory");
}

void synchronize(const Queue& queue) {
  require_not_capturing(queue, "wait for it");
  const RelaxedCapture relaxed;
  check(cudaStreamSynchronize(stream_of(queue)), "waiting for the stream");
}

void synchronize_device(const Queue& queue) {
  require_not_capturing(queue, "wait for the device");
  check(cudaDeviceSynchronize(), "waiting for the device");
}

}  // namespace psk::gpu
