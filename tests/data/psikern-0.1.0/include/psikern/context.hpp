#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "psikern/c/core.h"
#include "psikern/error.hpp"

namespace psikern {

enum class isa : std::int32_t {
  automatic = PSIKERN_ISA_AUTO,
  baseline = PSIKERN_ISA_BASELINE,
  avx2 = PSIKERN_ISA_AVX2,
  avx512 = PSIKERN_ISA_AVX512
};

/// See psikern_context_options.
struct context_options {
  std::int64_t scratch_limit = 0;
  psikern::isa isa = psikern::isa::automatic;
  psikern_allocator allocator = {};
};

/// Where calls run, and their scratch memory. One thread uses a context at a time.
class context {
 public:
  /// `threads` of 0 means OpenMP's default.
  static context cpu(int threads = 0, const context_options& options = {}) {
    const psikern_context_options raw = to_c(options);
    return context(detail::created<psikern_context>(psikern_context_create_cpu, threads, &raw));
  }

  /// Borrows `stream`, a cudaStream_t that must outlive the context.
  static context cuda(int device = 0, void* stream = nullptr, const context_options& options = {}) {
    const psikern_context_options raw = to_c(options);
    return context(detail::created<psikern_context>(psikern_context_create_cuda, device, stream, &raw));
  }

  /// A context of the C interface, which its owner keeps alive and destroys.
  static context borrow(psikern_context* handle) noexcept {
    return context(handle, [](psikern_context* /*borrowed*/) {});
  }

  psikern_context_info info() const {
    psikern_context_info result = {};
    result.size = sizeof result;
    detail::check(psikern_context_get_info(handle(), &result));
    return result;
  }

  bool is_cuda() const { return info().device.type == PSIKERN_DEVICE_CUDA; }

  /// Waits for the context's stream.
  void synchronize() { detail::check(psikern_synchronize(handle())); }

  psikern_context* handle() const noexcept { return handle_.get(); }

 private:
  using deleter = void (*)(psikern_context*);

  explicit context(psikern_context* handle, deleter destroy = psikern_context_destroy) noexcept
      : handle_(handle, destroy) {}

  static psikern_context_options to_c(const context_options& options) {
    return {sizeof(psikern_context_options), static_cast<std::int32_t>(options.isa), options.scratch_limit,
            options.allocator};
  }

  std::unique_ptr<psikern_context, deleter> handle_;
};

inline std::string version() { return psikern_version(); }

/// The GPUs of this machine. Where there is none, throws an error that says why.
inline std::vector<psikern_cuda_device_info> cuda_devices() {
  std::int32_t count = 0;
  detail::check(psikern_cuda_device_count(&count));
  std::vector<psikern_cuda_device_info> devices(count);
  for (std::int32_t device = 0; device < count; ++device) {
    devices[device].size = sizeof(psikern_cuda_device_info);
    detail::check(psikern_cuda_device_get_info(device, &devices[device]));
  }
  return devices;
}

}  // namespace psikern
