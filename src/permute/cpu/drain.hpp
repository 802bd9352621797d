// Writes a staged tile, which is dense and in the output's order, to the output.
#pragma once

#include "cpu/isa.hpp"
#include "permute/cpu/lookahead.hpp"
#include "permute/move.hpp"

namespace psk::permute {

// A tile as stretches of evenly spaced elements.
struct Stretches {
  Index length;  // in elements
  Index step;    // in bytes of the output
  Nest starts;   // from the stage to the output
};

// Scales as `move` says, and may overwrite the stage. Streaming stores pass by the cache, which spares
// reading each line before it is written; they need contiguous stretches and beta = 0.
template <cpu::Isa>
void drain(const Move& move, const Stretches& stretches, bool streaming, char* stage, char* out,
           Lookahead& lookahead);

// Makes the calling thread's streaming stores visible to the others.
template <cpu::Isa>
void finish_streaming();

}  // namespace psk::permute
