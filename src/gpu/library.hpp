// Libraries of the CUDA toolkit, loaded on first use so that a machine without them can run the rest.
#pragma once

#include <string>

namespace psk::gpu {

// Stays loaded until the process ends. Failures are PSIKERN_UNAVAILABLE.
class Library {
 public:
  // Looks where the dynamic linker does, then in the toolkit that this build used.
  explicit Library(const std::string& soname);

  template <class Function>
  Function* function(const char* name) const {
    return reinterpret_cast<Function*>(symbol(name));
  }

 private:
  void* symbol(const char* name) const;

  std::string soname_;
  void* handle_;
};

}  // namespace psk::gpu

// A function of a library, typed by its declaration in the vendor's header. The second step lets that
// header rename it first, as it does with _v2 and _ptsz.
#define PSK_LOAD(library, name) PSK_LOAD_RENAMED(library, name)
#define PSK_LOAD_RENAMED(library, name) (library).function<decltype(::name)>(#name)
