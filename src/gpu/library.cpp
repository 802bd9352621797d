#include "gpu/library.hpp"

#include <dlfcn.h>

#include "core/error.hpp"

namespace psk::gpu {

Library::Library(const std::string& soname) : soname_(soname), handle_(dlopen(soname.c_str(), RTLD_LAZY)) {
  if (handle_ == nullptr) handle_ = dlopen((PSK_TOOLKIT_LIBRARY_DIR "/" + soname).c_str(), RTLD_LAZY);
  if (handle_ == nullptr) {
    fail(PSIKERN_UNAVAILABLE, "cannot load ", soname, " (add its folder to LD_LIBRARY_PATH): ", dlerror());
  }
}

void* Library::symbol(const char* name) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr) fail(PSIKERN_UNAVAILABLE, soname_, " has no function ", name);
  return address;
}

}  // namespace psk::gpu
