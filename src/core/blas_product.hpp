// The arguments of a BLAS's gemm, on either back end.
#pragma once

#include "core/dtype.hpp"

namespace psk::blas {

struct Operand {
  char* data;
  int leading;
  char operation;  // 'N', 'T' or 'C'
};

// c = alpha * op(a) op(b) + beta * c, column-major.
struct Product {
  Dtype dtype;
  int m, n, k;
  psikern_scalar alpha, beta;
  Operand a, b, c;
};

}  // namespace psk::blas
