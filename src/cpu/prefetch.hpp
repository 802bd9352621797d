// Software prefetching.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/portable.hpp"

namespace psk::cpu {

// Asks for the Bytes that start `ahead` bytes after `at`. They may lie beyond the array, so their address is
// formed as an integer.
template <std::size_t Bytes>
PSK_FN void prefetch(const void* at, std::size_t ahead) {
  constexpr std::size_t line = 64;
  const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(at) + ahead;
  PSK_UNROLL
  for (std::size_t offset = 0; offset < Bytes; offset += line)
    __builtin_prefetch(reinterpret_cast<const void*>(address + offset));  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace psk::cpu
