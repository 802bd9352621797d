#include "commands.hpp"
#include "psikern/context.hpp"
#include "text.hpp"

namespace app {

ExitStatus run_info() {
  const psikern_context_info cpu = psikern::context::cpu().info();
  print_field("version", psikern::version());
  print_field("instruction set", psikern_isa_name(cpu.isa));
  print_field("threads", std::to_string(cpu.threads));
  try {
    int index = 0;
    for (const psikern_cuda_device_info& gpu : psikern::cuda_devices()) {
      print_field("GPU", text("{}: {}, compute capability {}.{}, {} multiprocessors, {} MiB", index++,
                              gpu.name, gpu.compute_capability / 10, gpu.compute_capability % 10,
                              gpu.multiprocessors, gpu.memory_bytes >> 20));
    }
  } catch (const psikern::error& error) {
    print_field("GPU", text("none ({})", error.what()));
  }
  return success;
}

}  // namespace app
