#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "psikern/c/core.h"

namespace psikern {

/// Thrown by every call that fails. The message names the function, the argument and its value.
class PSIKERN_API error : public std::runtime_error {
 public:
  error(psikern_status status, const std::string& message) : std::runtime_error(message), status_(status) {}
  psikern_status status() const noexcept { return status_; }

 private:
  psikern_status status_;
};

namespace detail {

inline void check(psikern_status status) {
  if (status != PSIKERN_SUCCESS) throw error(status, psikern_last_error());
}

template <auto Destroy>
struct destroyer {
  template <class Handle>
  void operator()(Handle* handle) const noexcept {
    Destroy(handle);
  }
};

/// Sole owner of a handle of the C interface.
template <class Handle, auto Destroy>
using owner = std::unique_ptr<Handle, destroyer<Destroy>>;

/// The result of a C function whose last argument receives a new handle.
template <class Handle, class Create, class... Arguments>
Handle* created(Create create, Arguments... arguments) {
  Handle* handle = nullptr;
  check(create(arguments..., &handle));
  return handle;
}

}  // namespace detail
}  // namespace psikern
