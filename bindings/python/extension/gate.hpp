// Keeps other threads out of the extension while Python shuts down.
//
// Once finalisation has begun, Python ends any other thread that asks for the GIL by unwinding its stack,
// which C++ frames turn into an abort. And a thread that is still in the library would meet its static
// destructors. So, just before finalisation, the main thread waits for the calls in progress, and later ones
// never return.
#pragma once

#include <nanobind/nanobind.h>

namespace psk::python {

void close_gate_at_exit();

// The calling thread, which holds the GIL, is in the extension and may call back into Python.
class Visit {
 public:
  Visit();
  Visit(const Visit& other) noexcept;
  Visit& operator=(const Visit&) = delete;
  ~Visit();
};

// The calling thread works without the GIL, during a Visit. Nothing else in the extension releases it.
class Unlocked {
 public:
  Unlocked();
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked();

 private:
  PyThreadState* state_;
};

}  // namespace psk::python
