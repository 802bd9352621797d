// The only file that names the system's BLAS.
#include <cstddef>

#include "blas/product.hpp"

namespace psk::blas {

// On a little-endian machine a 64-bit integer below 2^31 is also a valid 32-bit one. So the calls stay right
// in a program that brings a BLAS with 64-bit integers under the same names. The last two arguments are the
// lengths that Fortran passes unseen with its strings.
static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
using FortranGemm = void(const char* op_a, const char* op_b, const Index* m, const Index* n, const Index* k,
                         const void* alpha, const void* a, const Index* lda, const void* b, const Index* ldb,
                         const void* beta, void* c, const Index* ldc, std::size_t op_a_length,
                         std::size_t op_b_length);

extern "C" FortranGemm sgemm_, dgemm_, cgemm_, zgemm_;

void system_gemm(const Product& p) {
  FortranGemm* const gemm =
      is_complex(p.dtype) ? (is_single(p.dtype) ? cgemm_ : zgemm_) : (is_single(p.dtype) ? sgemm_ : dgemm_);
  const Index m = p.m, n = p.n, k = p.k, lda = p.a.leading, ldb = p.b.leading, ldc = p.c.leading;
  with_floating(p.dtype, [&](auto value) {
    const auto alpha = from_scalar<decltype(value)>(p.alpha);
    const auto beta = from_scalar<decltype(value)>(p.beta);
    gemm(&p.a.operation, &p.b.operation, &m, &n, &k, &alpha, p.a.data, &lda, p.b.data, &ldb, &beta, p.c.data,
         &ldc, 1, 1);
  });
}

}  // namespace psk::blas
