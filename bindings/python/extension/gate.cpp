#include "gate.hpp"

#include <pthread.h>
#include <unistd.h>

#include <chrono>
#include <thread>

namespace psk::python {
namespace {

namespace nb = nanobind;

// The GIL guards these.
int visitors = 0;
int workers = 0;
bool closed = false;
pthread_t closer;
// Never released: the module cannot be unloaded.
nb::handle stopped_threads, calls_remain;

void stop_if_closed() {
  if (!closed || pthread_equal(pthread_self(), closer) != 0) return;
  nb::borrow<nb::list>(stopped_threads).append(PyThread_get_thread_ident());
  (void)PyEval_SaveThread();
  for (;;) pause();
}

// Work in the library ends by itself. A call may also be blocked for good in Python code, such as a
// producer's __dlpack__, and then does no harm.
void wait_for_calls() {
  using namespace std::chrono_literals;
  constexpr auto patience = 2s;
  auto deadline = std::chrono::steady_clock::now() + patience;
  for (;;) {
    const bool in_python = calls_remain(stopped_threads).is(Py_True) || visitors > 0;
    const auto now = std::chrono::steady_clock::now();
    if (workers > 0) deadline = now + patience;
    if (!in_python || now >= deadline) return;
    const nb::gil_scoped_release release;
    std::this_thread::sleep_for(1ms);
  }
}

void close_gate(void* /*capsule*/) noexcept {
  if (PyEval_GetFrame() != nullptr) return;  // Python code has emptied atexit's list, and goes on running
  closer = pthread_self();
  closed = true;
  try {
    wait_for_calls();
  } catch (nb::python_error& interrupt) {
    interrupt.discard_as_unraisable("psikern's wait for other threads");
  }
}

}  // namespace

// Not in an exit handler, since one that runs later may still wait for a thread that calls psikern. The
// handlers' arguments are dropped after the last of them has run.
void close_gate_at_exit() {
  stopped_threads = nb::list().release();
  calls_remain = nb::object(nb::module_::import_("psikern._exit").attr("calls_remain")).release();
  const nb::module_ builtins = nb::module_::import_("builtins");
  nb::module_::import_("atexit").attr("register")(builtins.attr("id"), nb::capsule(&closed, close_gate));
  (void)pthread_atfork(nullptr, nullptr, [] { visitors = workers = 0; });
}

Visit::Visit() {
  stop_if_closed();
  ++visitors;
}

Visit::Visit(const Visit& /*other*/) noexcept { ++visitors; }

Visit::~Visit() { --visitors; }

Unlocked::Unlocked() {
  ++workers;
  state_ = PyEval_SaveThread();
}

Unlocked::~Unlocked() {
  PyEval_RestoreThread(state_);
  --workers;
}

}  // namespace psk::python
