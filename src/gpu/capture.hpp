// Questions about the graph that a stream is being captured into.
#pragma once

#include "gpu/runtime.hpp"

namespace psk::gpu {

// Whether the graph itself allocates this memory (cudaMallocAsync), which CUDA does not recognise until the
// graph is launched. False where the stream is not being captured.
bool allocated_by_capture(const Queue& queue, const void* pointer);

}  // namespace psk::gpu
