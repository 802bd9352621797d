// The contexts of Python's threads, which follow the settings of the whole process.
#pragma once

#include "psikern/c/core.h"

namespace psk::python {

// The calling thread's context, with the thread count and the scratch limit that are wanted now. It may wait
// for the device, so call it without the GIL.
psikern_status thread_context(psikern_device device, void* stream, psikern_context** context);

// For every later call of any thread. Zero restores the default.
psikern_status set_threads(int32_t threads);
void set_scratch_limit(int64_t bytes);

int64_t scratch_limit();

void release_thread_contexts();

}  // namespace psk::python
