#include "cublas.hpp"
#include "vector/problem.hpp"

// Calls the one of four cuBLAS functions that suits the problem's type.
#define CALL_BY_TYPE(p, s, d, c, z, ...)                                        \
  do {                                                                          \
    if (!(p).complex && (p).single) BENCH_CALL(gpu::cublas(), s, __VA_ARGS__);  \
    if (!(p).complex && !(p).single) BENCH_CALL(gpu::cublas(), d, __VA_ARGS__); \
    if ((p).complex && (p).single) BENCH_CALL(gpu::cublas(), c, __VA_ARGS__);   \
    if ((p).complex && !(p).single) BENCH_CALL(gpu::cublas(), z, __VA_ARGS__);  \
  } while (false)

namespace bench::vector {
namespace {

// A pointer to whatever a function takes.
struct Untyped {
  void* address;

  template <class T>
  operator T*() const {
    return static_cast<T*>(address);
  }
};

Untyped at(const Problem& p, void* array, Index reals) {
  return {static_cast<char*>(array) + reals * (p.single ? 4 : 8)};
}

Untyped row_of(const Problem& p, void* array, Index row) {
  return at(p, array, row * p.columns * (p.complex ? 2 : 1));
}

int length(const Problem& p) { return static_cast<int>(p.columns); }

Untyped factor(const Problem& p) {
  alignas(16) static float in_single[] = {alpha, 0};
  alignas(16) static double in_double[] = {alpha, 0};
  return {p.single ? static_cast<void*>(in_single) : in_double};
}

void scal(const Problem& p, Index /*row*/) {
  CALL_BY_TYPE(p, cublasSscal_v2, cublasDscal_v2, cublasCsscal_v2, cublasZdscal_v2, gpu::cublas_handle(),
               length(p), factor(p), Untyped{p.z}, 1);
}

void axpy(const Problem& p, Index /*row*/) {
  CALL_BY_TYPE(p, cublasSaxpy_v2, cublasDaxpy_v2, cublasCaxpy_v2, cublasZaxpy_v2, gpu::cublas_handle(),
               length(p), factor(p), Untyped{p.x}, 1, Untyped{p.z}, 1);
}

void dotc(const Problem& p, Index row) {
  CALL_BY_TYPE(p, cublasSdot_v2, cublasDdot_v2, cublasCdotc_v2, cublasZdotc_v2,
               gpu::cublas_handle<CUBLAS_POINTER_MODE_DEVICE>(), length(p), row_of(p, p.x, row), 1,
               row_of(p, p.y, row), 1, at(p, p.results, row * (p.complex ? 2 : 1)));
}

void nrm2(const Problem& p, Index row) {
  CALL_BY_TYPE(p, cublasSnrm2_v2, cublasDnrm2_v2, cublasScnrm2_v2, cublasDznrm2_v2,
               gpu::cublas_handle<CUBLAS_POINTER_MODE_DEVICE>(), length(p), row_of(p, p.x, row), 1,
               at(p, p.results, row));
}

}  // namespace

std::function<void()> with_cublas(const Problem& problem) {
  void (*call)(const Problem&, Index) = nullptr;
  if (problem.op == Op::scale) call = scal;
  if (problem.op == Op::axpy) call = axpy;
  if (problem.op == Op::dotc || problem.op == Op::band_dot) call = dotc;
  if (problem.op == Op::norm || problem.op == Op::band_norm) call = nrm2;
  constexpr Index most_calls = 1024;  // more would take most of the suite's time
  if (call == nullptr || problem.rows > most_calls) return {};
  return [=] {
    for (Index row = 0; row < problem.rows; ++row) call(problem, row);
  };
}

}  // namespace bench::vector
