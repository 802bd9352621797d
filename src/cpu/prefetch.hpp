// Software prefetching.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/portable.hpp"

namespace psk::cpu {

// Asks for the Bytes that start `ahead` bytes after `at`. They may lie beyond the array, so their address is
// formed as an integer. Asking ToWrite also takes them from the caches of other cores.
template <std::size_t Bytes, bool ToWrite = false>
PSK_FN void prefetch(const void* at, std::size_t ahead) {
  constexpr std::size_t line = 64;
  const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(at) + ahead;
  PSK_UNROLL
  for (std::size_t offset = 0; offset < Bytes; offset += line)
    __builtin_prefetch(reinterpret_cast<const void*>(address + offset), ToWrite);  // NOLINT(*-int-to-ptr)
}

// Brings a block that is needed later as far as the second-level cache, in steps between other work.
class Lookahead {
 public:
  PSK_FN Lookahead(const void* start, Index bytes, int steps)
      : next_(static_cast<const char*>(start)), left_(bytes), step_(round_up(ceil_div(bytes, steps), 64)) {}

  PSK_FN void take_step() {
    const Index bytes = smaller(step_, left_);
    for (Index offset = 0; offset < bytes; offset += 64) __builtin_prefetch(next_ + offset, 0, 2);
    next_ += bytes;
    left_ -= bytes;
  }

 private:
  const char* next_;
  Index left_, step_;
};

}  // namespace psk::cpu
