#pragma once

#include "cpu/isa.hpp"
#include "permute/move.hpp"

namespace psk::permute {

inline Index bytes_of(const Move& move) { return move.layout.size * move.layout.element_size[0]; }

// `call_bytes` is the output of the whole call, which tells whether the arrays can be in the cache.
void move_on_threads(int threads, cpu::Isa isa, const Move& move, Index call_bytes);

}  // namespace psk::permute
