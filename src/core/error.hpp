// Failures travel as exceptions inside the library and become statuses at the C interface.
#pragma once

#include <stdexcept>
#include <string>
#include <type_traits>

#include "psikern/c/core.h"

namespace psk {

struct Failure : std::runtime_error {
  Failure(psikern_status code, const std::string& message) : std::runtime_error(message), status(code) {}
  psikern_status status;
};

// How a value is written in a message. Other types add overloads next to their definitions.
inline std::string to_text(const char* text) { return text; }
inline std::string to_text(const std::string& text) { return text; }
std::string to_text(double value);
std::string to_text(psikern_device device);
template <class Integer, std::enable_if_t<std::is_integral_v<Integer>, int> = 0>
std::string to_text(Integer value) {
  return std::to_string(value);
}

template <class... Parts>
[[noreturn]] __attribute__((cold, noinline)) void fail(psikern_status status, const Parts&... parts) {
  std::string message;
  ((message += to_text(parts)), ...);
  throw Failure(status, message);
}

template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  fail(PSIKERN_INVALID_ARGUMENT, parts...);
}

template <class T>
T& dereference(T* pointer, const char* name) {
  if (pointer == nullptr) refuse(name, " is null");
  return *pointer;
}

// Turns the exception being handled into a status and the thread's last error.
psikern_status report_exception(const char* function) noexcept;

// The exception barrier of a C function.
template <class Body>
psikern_status guard(const char* function, Body&& body) noexcept {
  try {
    body();
    return PSIKERN_SUCCESS;
  } catch (...) {
    return report_exception(function);
  }
}

}  // namespace psk
