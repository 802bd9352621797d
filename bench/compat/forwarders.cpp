#include "compat/routines.hpp"
#include "cublas.hpp"
#include "jdftx/jdftx.hpp"

#define CUBLAS(name, ...) [=] { BENCH_CALL(gpu::cublas(), cublas##name##_v2, handle, __VA_ARGS__); }

namespace bench::compat {

Routines forwarders(const Operands& o) {
  if (!o.on_gpu) return {};
  using Z = cuDoubleComplex;
  cublasHandle_t handle = gpu::cublas_handle();
  const int n = o.n;
  auto *rx = static_cast<double*>(o.x), *ry = static_cast<double*>(o.y), *returned = o.returned;
  auto *x = static_cast<Z*>(o.x), *y = static_cast<Z*>(o.y), *z = static_cast<Z*>(o.z);
  auto *hx = static_cast<complex*>(o.x), *hy = static_cast<complex*>(o.y), *hz = static_cast<complex*>(o.z);
  const double w = -1;
  const Z a = {0.6, 0.8};
  const complex ha = {a.x, a.y};
  // The overlaps of 32 bands.
  const int bands = 32, plane_waves = n / bands;
  return {
      {"dscal", [=] { eblas_dscal_gpu(n, w, ry, 1); }, CUBLAS(Dscal, n, &w, ry, 1)},
      {"zdscal", [=] { eblas_zdscal_gpu(n, w, hy, 1); }, CUBLAS(Zdscal, n, &w, y, 1)},
      {"zscal", [=] { eblas_zscal_gpu(n, ha, hy, 1); }, CUBLAS(Zscal, n, &a, y, 1)},
      {"daxpy", [=] { eblas_daxpy_gpu(n, w, rx, 1, ry, 1); }, CUBLAS(Daxpy, n, &w, rx, 1, ry, 1)},
      {"zaxpy", [=] { eblas_zaxpy_gpu(n, ha, hx, 1, hy, 1); }, CUBLAS(Zaxpy, n, &a, x, 1, y, 1)},
      {"ddot", [=] { *returned = eblas_ddot_gpu(n, rx, 1, ry, 1); }, CUBLAS(Ddot, n, rx, 1, ry, 1, returned)},
      {"zdotc", [=] { *reinterpret_cast<complex*>(returned) = eblas_zdotc_gpu(n, hx, 1, hy, 1); },
       CUBLAS(Zdotc, n, x, 1, y, 1, reinterpret_cast<Z*>(returned))},
      {"dnrm2", [=] { *returned = eblas_dnrm2_gpu(n, rx, 1); }, CUBLAS(Dnrm2, n, rx, 1, returned)},
      {"dznrm2", [=] { *returned = eblas_dznrm2_gpu(n, hx, 1); }, CUBLAS(Dznrm2, n, x, 1, returned)},
      {"zgemm",
       [=] {
         eblas_zgemm_gpu(CblasConjTrans, CblasNoTrans, bands, bands, plane_waves, ha, hx, plane_waves, hz,
                         plane_waves, ha, hy, bands);
       },
       CUBLAS(Zgemm, CUBLAS_OP_C, CUBLAS_OP_N, bands, bands, plane_waves, &a, x, plane_waves, z, plane_waves,
              &a, y, bands)}};
}

}  // namespace bench::compat
