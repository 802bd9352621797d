// The GPU back end.
#pragma once

#include <functional>

#include "gpu/runtime.hpp"
#include "permute/move.hpp"

namespace psk::permute {

void move_on_gpu(const gpu::Queue& queue, const Move& move);

// Runs move_of(0) to move_of(count - 1), which have the same alpha and beta, in a few launches. Empty moves
// are allowed here.
void move_group_on_gpu(const gpu::Queue& queue, Index count, const std::function<Move(Index)>& move_of);

}  // namespace psk::permute
