#include "gpu/shortage.hpp"

#include <mutex>
#include <optional>
#include <set>

#include "core/error.hpp"
#include "gpu/vendor.hpp"

namespace psk::gpu {
namespace {

// A generous bound on what a library's handle and kernels take. With more free, memory is not the cause.
constexpr Index nearly_full_bytes = Index{512} << 20;

// Nothing after a fault of the device.
std::optional<Index> free_bytes() {
  const RelaxedCapture relaxed;
  std::size_t available = 0;
  std::size_t total = 0;
  if (cudaMemGetInfo(&available, &total) == cudaSuccess) return static_cast<Index>(available);
  (void)cudaGetLastError();
  return std::nullopt;
}

}  // namespace

void fail_if_short_of_memory(Shortage shortage, const char* library, const char* action,
                             const std::string& status) {
  if (shortage == Shortage::unrelated) return;
  const std::optional<Index> available = free_bytes();
  if (shortage == Shortage::possible && (!available || *available >= nearly_full_bytes)) return;
  std::string cause = "out of memory";
  if (status != cause) cause += " (" + status + ")";
  if (available) cause += "; the GPU has " + to_text(*available >> 20) + " MiB free";
  fail(PSIKERN_OUT_OF_MEMORY, library, " failed while ", action, ": ", cause);
}

void fail_in(Shortage shortage, const char* library, const char* action, const std::string& status) {
  fail_if_short_of_memory(shortage, library, action, status);
  fail(PSIKERN_DEVICE_ERROR, library, " failed while ", action, ": ", status);
}

void require_room_to_load(int device, const void* kernel) {
  constexpr Index room = Index{16} << 20;  // a full device still reports a few pages of 2 MiB
  static std::mutex mutex;
  // Never destroyed: static objects may launch kernels at exit.
  static auto& admitted = *new std::set<std::pair<int, const void*>>;
  const std::lock_guard<std::mutex> lock(mutex);
  if (admitted.count({device, kernel}) != 0) return;
  if (free_bytes().value_or(room) < room)
    fail_in(Shortage::certain, "CUDA", "loading a kernel", "out of memory");
  admitted.emplace(device, kernel);
}

}  // namespace psk::gpu
