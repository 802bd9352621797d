#pragma once

#include <cstring>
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

#ifdef __cpp_rtti
  // Catch by reference: a copy keeps only the status and the message.

  /// What is wrong with an argument: a PSIKERN_ERROR_KIND_* value.
  int kind() const noexcept;
  /// The argument at fault, as the C function names it; or "".
  const char* argument() const noexcept;
  /// The axis of that argument, or -1 if no single axis is at fault.
  int axis() const noexcept;
#endif

 private:
  // The only member there will ever be: libraries built against other versions share this class's symbols.
  psikern_status status_;
};

namespace detail {

struct PSIKERN_API described_error : error {
  explicit described_error(const psikern_error_info& info)
      : error(info.status, psikern_last_error()), fault_kind(info.kind), fault_axis(info.axis) {
    std::strncpy(fault_argument, info.argument, sizeof fault_argument - 1);
  }
  int fault_kind;
  int fault_axis;
  char fault_argument[64] = {};
};

[[noreturn]] __attribute__((cold)) inline void throw_last_error(psikern_status status) {
  psikern_error_info info = {};
  info.size = sizeof info;
  (void)psikern_last_error_info(&info);
  info.status = status;
  throw described_error(info);
}

inline void check(psikern_status status) {
  if (status != PSIKERN_SUCCESS) throw_last_error(status);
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

#ifdef __cpp_rtti
inline int error::kind() const noexcept {
  if (const auto* described = dynamic_cast<const detail::described_error*>(this))
    return described->fault_kind;
  return status_ == PSIKERN_INVALID_ARGUMENT ? PSIKERN_ERROR_KIND_VALUE : PSIKERN_ERROR_KIND_NONE;
}

inline const char* error::argument() const noexcept {
  const auto* described = dynamic_cast<const detail::described_error*>(this);
  return described != nullptr ? described->fault_argument : "";
}

inline int error::axis() const noexcept {
  const auto* described = dynamic_cast<const detail::described_error*>(this);
  return described != nullptr ? described->fault_axis : -1;
}
#endif

}  // namespace psikern
