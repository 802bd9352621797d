// Element types at run time, and the step from them to C++ types.
#pragma once

#include <string>
#include <type_traits>

#include "core/complex.hpp"
#include "psikern/c/core.h"

namespace psk {

enum class Dtype : int {
  f32 = PSIKERN_FLOAT32,
  f64 = PSIKERN_FLOAT64,
  c64 = PSIKERN_COMPLEX64,
  c128 = PSIKERN_COMPLEX128,
  i32 = PSIKERN_INT32,
  i64 = PSIKERN_INT64,
  bytes1 = PSIKERN_BYTES1,
  bytes2 = PSIKERN_BYTES2,
  bytes4 = PSIKERN_BYTES4,
  bytes8 = PSIKERN_BYTES8,
  bytes16 = PSIKERN_BYTES16
};

struct DtypeFacts {
  const char* name;
  int size;
  int alignment;
};

// A local table would be built again on every call, and device code cannot read a global one.
PSK_FN constexpr DtypeFacts facts(Dtype dtype) {
  switch (dtype) {
    case Dtype::f32:
      return {"float32", 4, 4};
    case Dtype::f64:
      return {"float64", 8, 8};
    case Dtype::c64:
      return {"complex64", 8, 4};
    case Dtype::c128:
      return {"complex128", 16, 8};
    case Dtype::i32:
      return {"int32", 4, 4};
    case Dtype::i64:
      return {"int64", 8, 8};
    case Dtype::bytes1:
      return {"bytes1", 1, 1};
    case Dtype::bytes2:
      return {"bytes2", 2, 2};
    case Dtype::bytes4:
      return {"bytes4", 4, 4};
    case Dtype::bytes8:
      return {"bytes8", 8, 4};
    case Dtype::bytes16:
      return {"bytes16", 16, 8};
  }
  __builtin_unreachable();
}

inline std::string to_text(Dtype dtype) { return facts(dtype).name; }

PSK_FN constexpr bool is_complex(Dtype dtype) { return dtype == Dtype::c64 || dtype == Dtype::c128; }
PSK_FN constexpr bool is_single(Dtype dtype) { return dtype == Dtype::f32 || dtype == Dtype::c64; }

// The real and the complex type of the same precision as a floating type.
PSK_FN constexpr Dtype real_of(Dtype dtype) { return is_single(dtype) ? Dtype::f32 : Dtype::f64; }
PSK_FN constexpr Dtype complex_of(Dtype dtype) { return is_single(dtype) ? Dtype::c64 : Dtype::c128; }

// visit(R{}) with R float or double, the precision of a floating type.
template <class Visit>
void with_precision(Dtype dtype, Visit&& visit) {
  if (is_single(dtype)) {
    visit(float{});
  } else {
    visit(double{});
  }
}

// visit(T{}) with T the C++ type of a floating type.
template <class Visit>
void with_floating(Dtype dtype, Visit&& visit) {
  with_precision(dtype, [&](auto real) {
    if (is_complex(dtype)) {
      visit(Complex<decltype(real)>{});
    } else {
      visit(real);
    }
  });
}

// A real T takes the real part; see require_real.
template <class T>
constexpr T from_scalar(psikern_scalar value) {
  if constexpr (is_complex_type<T>) {
    return convert<T>(Complex<double>{value.re, value.im});
  } else {
    return static_cast<T>(value.re);
  }
}

}  // namespace psk
