#pragma once

#include <cmath>
#include <cstdlib>
#include <optional>
#include <string>

namespace io {

// A finite number as Fortran may write it: its exponent may start with D, and loses the letter if it has
// three digits.
inline std::optional<double> fortran_real(std::string word) {
  char* end = nullptr;
  double value = std::strtod(word.c_str(), &end);
  if (end != word.c_str() && (*end == 'D' || *end == 'd' || *end == '-' || *end == '+')) {
    word.replace(end - word.c_str(), *end == 'D' || *end == 'd' ? 1 : 0, "E");
    value = std::strtod(word.c_str(), &end);
  }
  if (word.empty() || end != word.c_str() + word.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

}  // namespace io
