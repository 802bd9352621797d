// psikern._core, the private half of the package. psikern/_core.pyi declares it.
#include <omp.h>

#include "bindings.hpp"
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

// A forked child would wait for ever for its parent's OpenMP threads. They start again when needed.
void stop_threads() { (void)omp_pause_resource_all(omp_pause_soft); }

}  // namespace

NB_MODULE(_core, module) {
  import_frameworks();
  bind_operations(module);
  bind_plans(module);
  module.def("version", psikern_version);
  module.def("cuda_device_count", cuda_device_count);
  module.def("cuda_current_device", cuda_current_device);
  module.def("set_threads", set_threads);
  module.def("get_threads", get_threads);
  module.def("stop_threads", stop_threads);
  module.def("release_thread_contexts", release_thread_contexts);
}
