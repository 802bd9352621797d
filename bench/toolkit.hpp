// Libraries of the CUDA toolkit, loaded on first use so that the benchmark starts without them.
#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace bench::gpu {

// Stays loaded until the process ends.
class Library {
 public:
  explicit Library(const std::string& soname) : handle_(dlopen(soname.c_str(), RTLD_LAZY)) {
    if (handle_ == nullptr) {
      throw std::runtime_error("cannot load a baseline (add its folder to LD_LIBRARY_PATH): " +
                               std::string(dlerror()));
    }
  }

  template <class Function>
  Function* function(const char* name) const {
    void* const address = dlsym(handle_, name);
    if (address == nullptr) throw std::runtime_error(dlerror());
    return reinterpret_cast<Function*>(address);
  }

 private:
  void* handle_;
};

// The toolkit's libraries all return zero for success.
inline void check_status(int status, const char* function) {
  if (status != 0)
    throw std::runtime_error(std::string(function) + " failed with status " + std::to_string(status));
}

}  // namespace bench::gpu

// Calls a function of a library, typed by its declaration in the vendor's header, and throws if it fails.
// Give the symbol's own name (cublasDdot_v2), not a macro for it.
#define BENCH_CALL(library, name, ...)                                       \
  do {                                                                       \
    static auto* const loaded = (library).function<decltype(::name)>(#name); \
    ::bench::gpu::check_status(loaded(__VA_ARGS__), #name);                  \
  } while (false)
