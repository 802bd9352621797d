// The --device option, which psikern and psikern-bench share.
#pragma once

#include <string>

#include "psikern/context.hpp"

namespace app {

// `device` is "cpu", "cuda", or "auto": a GPU if it can be used, and otherwise the CPU. The processes of a
// machine take its GPUs in turn, by `local_rank`.
inline psikern::context open_context(const std::string& device, int threads = 0, int local_rank = 0) {
  if (device != "cpu") {
    try {
      const int gpus = local_rank == 0 ? 1 : static_cast<int>(psikern::cuda_devices().size());
      return psikern::context::cuda(local_rank % gpus);
    } catch (const psikern::error& error) {
      if (device == "cuda" || error.status() != PSIKERN_UNAVAILABLE) throw;
    }
  }
  return psikern::context::cpu(threads);
}

inline std::string describe(const psikern::context& context) {
  const psikern_context_info info = context.info();
  if (context.is_cuda()) {
    return "CUDA, GPU " + std::to_string(info.device.index) + ", " +
           psikern::cuda_devices().at(info.device.index).name;
  }
  return "CPU, " + std::to_string(info.threads) + (info.threads == 1 ? " thread, " : " threads, ") +
         psikern_isa_name(info.isa);
}

}  // namespace app
