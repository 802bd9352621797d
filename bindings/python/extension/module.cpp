// psikern._core, the private half of the package. psikern/_core.pyi declares it.
#include <omp.h>

#include "bindings.hpp"
#include "contexts.hpp"
#include "psikern/c/thread.h"

using namespace psk::python;

namespace {

int32_t cuda_device_count() {
  int32_t count = 0;
  (void)psikern_cuda_device_count(&count);  // fails only where there is none
  return count;
}

int32_t cuda_current_device(const char* function) {
  int32_t device = 0;
  Call(function).check(psikern_cuda_current_device(&device));
  return device;
}

int32_t get_threads() {
  Call call("get_num_threads");
  psikern_context_info info = {};
  info.size = sizeof info;
  call.run([&](psikern_context* context) { return psikern_context_get_info(context, &info); });
  return info.threads;
}

// A forked child would wait for ever for its parent's OpenMP threads. They start again when needed.
void stop_threads() { (void)omp_pause_resource_all(omp_pause_soft); }

}  // namespace

NB_MODULE(_core, module) {
  close_gate_at_exit();
  import_frameworks();
  bind_operations(module);
  bind_plans(module);
  module.def("version", psikern_version);
  module.def("cuda_device_count", cuda_device_count);
  module.def("cuda_current_device", cuda_current_device);
  module.def("set_threads", [](int32_t threads) { Call("set_num_threads").check(set_threads(threads)); });
  module.def("get_threads", get_threads);
  module.def("set_scratch_limit", set_scratch_limit);
  module.def("get_scratch_limit", scratch_limit);
  module.def("stop_threads", stop_threads);
  module.def("release_thread_contexts", [] {
    const Visit visit;
    const Unlocked released;
    release_thread_contexts();
  });
}
