// Division and square root without a branch. CUDA's own have one in double precision, for rare arguments, and
// so a thread cannot overlap the long chains of its elements. All are within an ulp.
#pragma once

#include <cmath>
#include <type_traits>

#include "core/portable.hpp"
#include "gpu/intrinsics.hpp"

namespace psk {

// 1 / x, where |x| is zero, infinite, or between 2^-1022 and 2^1022.
template <class R>
PSK_FN R inverse(R x) {
#if PSK_ON_DEVICE
  if constexpr (std::is_same_v<R, double>) {
    const double estimate = gpu::rough_inverse(x);
    const double error = fma(-x, estimate, 1.0);
    return isnan(error) ? estimate : fma(estimate, fma(error, error, error), estimate);
  }
#endif
  return 1 / x;
}

template <class R>
PSK_FN R ratio(R top, R bottom) {
#if PSK_ON_DEVICE
  if constexpr (std::is_same_v<R, double>) {
    const double scale = fabs(bottom) < 0x1p-500 ? 0x1p500 : fabs(bottom) > 0x1p500 ? 0x1p-500 : 1;
    top *= scale;
    bottom *= scale;
    const double reciprocal = inverse(bottom);
    const double rough = top * reciprocal;
    const double refined = fma(fma(-bottom, rough, top), reciprocal, rough);
    // Zero and infinity spoil the refinement, and need none.
    return isnan(refined) || top == 0 ? rough : refined;
  }
#endif
  return top / bottom;
}

// sqrt(1 + x^2)
template <class R>
PSK_FN R hypotenuse(R x) {
  const R square = 1 + x * x;
#if PSK_ON_DEVICE
  if constexpr (std::is_same_v<R, double>) {
    const double estimate = gpu::rough_inverse_root(square);
    const double half = estimate / 2;
    const double rough = square * estimate;
    const double error = fma(-rough, half, 0.5);
    const double closer = fma(rough, error, rough);
    const double refined = fma(fma(-closer, closer, square), half, closer);
    return isinf(square) ? square : refined;
  }
#endif
  return std::sqrt(square);
}

}  // namespace psk
