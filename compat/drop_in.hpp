// What the drop-ins share.
#pragma once

#include <cstdio>

#include "psikern/thread.hpp"
#include "psikern/view.hpp"

namespace compat {

// body(context) on the calling thread's drop-in context. A failure is printed under the host's name for
// the routine, and then on_failure(message) does what that host expects.
template <class Body>
void run(const char* routine, void (*on_failure)(const char* message), const Body& body) {
  try {
    psikern::context ctx = psikern::drop_in_context();
    body(ctx);
  } catch (const std::exception& error) {
    (void)std::fprintf(stderr, "%s: %s\n", routine, error.what());
    on_failure(error.what());
  }
}

template <class T>
psikern::view<T> column_major(T* data, int rows, int columns, int leading) {
  return {data, {rows, columns}, {1, leading}};
}

}  // namespace compat
