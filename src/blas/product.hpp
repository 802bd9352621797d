// One call of a BLAS, and the two libraries that serve it.
#pragma once

#include "context/context.hpp"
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

void system_gemm(const Product& product);

// cuBLAS works in scratch memory, since it would otherwise add allocations to a captured graph. The limits
// are the least that it advises, and what it asks for on Hopper.
constexpr Index least_workspace = Index{16} << 10;
constexpr Index best_workspace = Index{32} << 20;
constexpr Index workspace_alignment = 256;

// Loads cuBLAS and makes the context's handle on first use.
void open_cublas(Context& context, void* workspace, Index bytes);
void cublas_gemm(Context& context, const Product& product);

}  // namespace psk::blas
