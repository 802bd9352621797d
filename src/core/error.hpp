// Failures travel as exceptions inside the library and become statuses at the C interface.
//
// A refusal is written as the parts of its sentence:
//
//   refuse(Fault::shape, psi, " has extent ", n, " ", piece::axis(psi.name, 1), ", expected ", count);
//
// - The Fault comes first; without one it is Fault::value.
// - Bindings restate messages, so whatever they may rename, reorder or count from 1 is a typed part, never
//   words: an Array (for its name), a Dtype, or one of `piece` in message.hpp.
// - The first part that names an argument names the one at fault, and the first piece::axis its axis.
// - Build the parts only after the check has failed: they allocate.
#pragma once

#include <memory>
#include <stdexcept>

#include "core/message.hpp"

namespace psk {

struct Failure : std::runtime_error {
  Failure(psikern_status code, const Message& reason);
  psikern_status status;
  std::shared_ptr<const Message> message;  // shared, so that copying cannot throw
};

template <class... Parts>
[[noreturn]] __attribute__((cold, noinline)) void fail(psikern_status status, const Parts&... parts) {
  throw Failure(status, Message::of(parts...));
}

template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  fail(PSIKERN_INVALID_ARGUMENT, parts...);
}

[[noreturn]] __attribute__((cold)) void refuse_null(const char* name);

template <class T>
T& dereference(T* pointer, const char* name) {
  if (pointer == nullptr) refuse_null(name);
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
