#pragma once

#include <cstring>
#include <vector>

#include "core/complex.hpp"

namespace psk::planewave {

// The bytes of complex constants, rounded to a grid's precision.
inline std::vector<char> in_precision(const std::vector<Complex<double>>& values, bool single) {
  const std::size_t size = single ? sizeof(Complex<float>) : sizeof(Complex<double>);
  std::vector<char> bytes(values.size() * size);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto narrow = convert<Complex<float>>(values[i]);
    std::memcpy(&bytes[i * size], single ? static_cast<const void*>(&narrow) : &values[i], size);
  }
  return bytes;
}

}  // namespace psk::planewave
