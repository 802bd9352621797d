// The routines that JDFTx forwards to cuBLAS. They follow BLAS's rules for increments and zero factors.
#include <algorithm>

#include "jdftx/call.hpp"
#include "psikern/blas.hpp"
#include "psikern/buffer.hpp"
#include "psikern/elementwise.hpp"
#include "psikern/reduce.hpp"

using namespace compat::jdftx;

namespace {

// A negative increment starts from the far end.
template <class T>
auto blas_vector(T* x, int n, int increment) {
  return strided(increment < 0 ? x + std::int64_t{1 - n} * increment : x, n, increment);
}

template <class T>
void scal(const char* routine, int n, psikern::scalar a, T* x, int incx) {
  if (incx > 0) run(routine, n, [&](context& ctx) { psikern::scale(ctx, strided(x, n, incx), a); });
}

template <class Value, class T>
void axpy(const char* routine, int n, Value a, const T* x, int incx, T* y, int incy) {
  if (a == 0.0) return;
  run(routine, n, [&](context& ctx) {
    if (incy != 0 || n == 1) return psikern::axpy(ctx, a, blas_vector(x, n, incx), blas_vector(y, n, incy));
    // Every term goes to the one element.
    psikern::buffer<Value> sum(ctx, 1);
    psikern::sum(ctx, blas_vector(x, n, incx), sum);
    psikern::axpy(ctx, a, sum, strided(y, 1));
  });
}

template <class T>
std::complex<double> dotc(const char* routine, int n, const T* x, int incx, const T* y, int incy) {
  std::complex<double> result = 0;
  run(routine, n,
      [&](context& ctx) { result = psikern::dotc(ctx, blas_vector(x, n, incx), blas_vector(y, n, incy)); });
  return result;
}

template <class T>
double nrm2(const char* routine, int n, const T* x, int incx) {
  double result = 0;
  if (incx > 0) run(routine, n, [&](context& ctx) { result = psikern::norm(ctx, strided(x, n, incx)); });
  return result;
}

// op(matrix), which has these rows and columns.
view<const std::complex<double>> operand(CBLAS_TRANSPOSE op, const complex* matrix, int rows, int columns,
                                         int leading) {
  if (op != CblasTrans && op != CblasConjTrans)
    return compat::column_major(elements(matrix), rows, columns, leading);
  const view transposed(elements(matrix), {rows, columns}, {leading, 1});
  return op == CblasTrans ? transposed : transposed.conjugated();
}

}  // namespace

void eblas_dscal_gpu(int n, double a, double* x, int incx) { scal(__func__, n, a, x, incx); }

void eblas_zdscal_gpu(int n, double a, complex* x, int incx) { scal(__func__, n, a, x, incx); }

void eblas_zscal_gpu(int n, const complex& a, complex* x, int incx) { scal(__func__, n, value(a), x, incx); }

void eblas_daxpy_gpu(int n, double a, const double* x, int incx, double* y, int incy) {
  axpy(__func__, n, a, x, incx, y, incy);
}

void eblas_zaxpy_gpu(int n, const complex& a, const complex* x, int incx, complex* y, int incy) {
  axpy(__func__, n, value(a), x, incx, y, incy);
}

complex eblas_zdotc_gpu(int n, const complex* x, int incx, const complex* y, int incy) {
  const std::complex<double> result = dotc(__func__, n, x, incx, y, incy);
  return {result.real(), result.imag()};
}

double eblas_ddot_gpu(int n, const double* x, int incx, const double* y, int incy) {
  return dotc(__func__, n, x, incx, y, incy).real();
}

double eblas_dznrm2_gpu(int n, const complex* x, int incx) { return nrm2(__func__, n, x, incx); }

double eblas_dnrm2_gpu(int n, const double* x, int incx) { return nrm2(__func__, n, x, incx); }

void eblas_zgemm_gpu(CBLAS_TRANSPOSE op_a, CBLAS_TRANSPOSE op_b, int m, int n, int k, const complex& alpha,
                     const complex* a, int lda, const complex* b, int ldb, const complex& beta, complex* c,
                     int ldc) {
  run(__func__, std::min(m, n), [&](context& ctx) {
    psikern::gemm(ctx, value(alpha), operand(op_a, a, m, k, lda), operand(op_b, b, k, n, ldb), value(beta),
                  compat::column_major(elements(c), m, n, ldc));
  });
}
