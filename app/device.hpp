// The --device option, which psikern and psikern-bench share.
#pragma once

#include <string>

#include "psikern/context.hpp"

namespace app {

// `device` is "cpu", "cuda", or "auto": the first GPU if it can be used, and otherwise the CPU.
inline psikern::context open_context(const std::string& device, int threads = 0) {
  if (device != "cpu") {
    try {
      return psikern::context::cuda();
    } catch (const psikern::error& error) {
      if (device == "cuda" || error.status() != PSIKERN_UNAVAILABLE) throw;
    }
  }
  return psikern::context::cpu(threads);
}

inline std::string describe(const psikern::context& context) {
  const psikern_context_info info = context.info();
  if (context.is_cuda()) return std::string("CUDA, ") + psikern::cuda_devices().at(info.device.index).name;
  return "CPU, " + std::to_string(info.threads) + " threads, " + psikern_isa_name(info.isa);
}

}  // namespace app
