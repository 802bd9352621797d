// Division by a number known at planning time, as a multiplication and a shift.
#pragma once

#include "core/portable.hpp"

namespace psk {

// For divisors from 1 to 2^31 - 1 and dividends below 2^31.
struct Divisor {
  unsigned value;
  unsigned multiplier;  // ceil(2^(32 + shift) / value) - 2^32
  unsigned shift;       // ceil(log2(value))

  PSK_FN static constexpr Divisor of(Index divisor) {
    const auto d = static_cast<unsigned long>(divisor);
    unsigned bits = 0;
    while ((1UL << bits) < d) ++bits;
    return {static_cast<unsigned>(d), static_cast<unsigned>(ceil_div(((1UL << bits) - d) << 32, d)), bits};
  }

  PSK_FN constexpr unsigned quotient(unsigned n) const {
    return (static_cast<unsigned>((static_cast<unsigned long>(n) * multiplier) >> 32) + n) >> shift;
  }

  // Replaces n by the quotient and returns the remainder.
  PSK_FN constexpr unsigned take_digit(unsigned& n) const {
    const unsigned whole = n;
    n = quotient(n);
    return whole - n * value;
  }
};

}  // namespace psk
