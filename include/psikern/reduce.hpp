// Reductions. The form with an output leaves the result on the device; the form that returns it waits.
// psikern/c/reduce.h gives the shapes, types and rules.
#pragma once

#include <complex>

#include "psikern/c/reduce.h"
#include "psikern/context.hpp"
#include "psikern/view.hpp"

namespace psikern {

struct extremes {
  double min;
  double max;
};

/// The least and the greatest element; NaN is passed over.
inline void min_max(const context& ctx, const input& x, const output& result) {
  detail::check(psikern_min_max(ctx.handle(), x.descriptor(), result.descriptor()));
}

inline extremes min_max(const context& ctx, const input& x) {
  extremes result = {};
  detail::check(psikern_min_max_to_host(ctx.handle(), x.descriptor(), &result.min, &result.max));
  return result;
}

/// Clamps x to [lower, upper], and gives its extremes from before the clamping.
inline void clamp_min_max(const context& ctx, const output& x, double lower, double upper,
                          const output& result) {
  detail::check(psikern_clamp_min_max(ctx.handle(), x.descriptor(), lower, upper, result.descriptor()));
}

inline extremes clamp_min_max(const context& ctx, const output& x, double lower, double upper) {
  extremes result = {};
  detail::check(
      psikern_clamp_min_max_to_host(ctx.handle(), x.descriptor(), lower, upper, &result.min, &result.max));
  return result;
}

/// The sum of x.
inline void sum(const context& ctx, const input& x, const output& result) {
  detail::check(psikern_sum(ctx.handle(), x.descriptor(), result.descriptor()));
}

inline std::complex<double> sum(const context& ctx, const input& x) {
  psikern_scalar result = {};
  detail::check(psikern_sum_to_host(ctx.handle(), x.descriptor(), &result));
  return {result.re, result.im};
}

/// The sum of x * y.
inline void dot(const context& ctx, const input& x, const input& y, const output& result) {
  detail::check(psikern_dot(ctx.handle(), x.descriptor(), y.descriptor(), result.descriptor()));
}

inline std::complex<double> dot(const context& ctx, const input& x, const input& y) {
  psikern_scalar result = {};
  detail::check(psikern_dot_to_host(ctx.handle(), x.descriptor(), y.descriptor(), &result));
  return {result.re, result.im};
}

/// The sum of conj(x) * y.
inline void dotc(const context& ctx, const input& x, const input& y, const output& result) {
  detail::check(psikern_dotc(ctx.handle(), x.descriptor(), y.descriptor(), result.descriptor()));
}

inline std::complex<double> dotc(const context& ctx, const input& x, const input& y) {
  psikern_scalar result = {};
  detail::check(psikern_dotc_to_host(ctx.handle(), x.descriptor(), y.descriptor(), &result));
  return {result.re, result.im};
}

/// The square root of the sum of |x|^2.
inline void norm(const context& ctx, const input& x, const output& result) {
  detail::check(psikern_norm(ctx.handle(), x.descriptor(), result.descriptor()));
}

inline double norm(const context& ctx, const input& x) {
  double result = 0;
  detail::check(psikern_norm_to_host(ctx.handle(), x.descriptor(), &result));
  return result;
}

}  // namespace psikern
