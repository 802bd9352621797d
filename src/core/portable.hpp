// What g++, nvcc and NVRTC must all compile. NVRTC has no standard headers, so none is included.
#pragma once

#include "gpu/dialect.hpp"

namespace psk {

using Index = long;  // std::int64_t
static_assert(sizeof(Index) == 8);

template <class T>
PSK_FN constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
PSK_FN constexpr T larger(T a, T b) {
  return a < b ? b : a;
}

template <class T>
PSK_FN constexpr T magnitude(T a) {
  return a < 0 ? -a : a;
}

template <class T, class U>
PSK_FN constexpr T ceil_div(T a, U b) {
  return static_cast<T>((a + b - 1) / b);
}

template <class T, class U>
PSK_FN constexpr T round_up(T a, U multiple) {
  return static_cast<T>(ceil_div(a, multiple) * multiple);
}

}  // namespace psk
