#include <algorithm>
#include <cfloat>

#include "compat/routines.hpp"
#include "jdftx/jdftx.hpp"
#include "qmcpack/qmcpack.hpp"
#include "sirius/sirius.hpp"

#define ELEMENT [=] __host__ __device__(int i, [[maybe_unused]] int column)

namespace bench::compat {
namespace {

using Work = std::function<void()>;

constexpr int block_threads = 256;

template <class Real>
struct alignas(2 * sizeof(Real)) Pair {
  Real re, im;

  __host__ __device__ Pair operator+(Pair b) const { return {re + b.re, im + b.im}; }
  __host__ __device__ Pair operator*(Pair b) const { return {re * b.re - im * b.im, re * b.im + im * b.re}; }
  __host__ __device__ Pair operator*(Real b) const { return {re * b, im * b}; }
  __host__ __device__ Pair conj() const { return {re, -im}; }
};

template <class Body>
__global__ void each_element(int rows, Body body) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows) body(i, blockIdx.y);
}

template <class Body>
Work grid(const Operands& o, int rows, int columns, Body body) {
  if (o.on_gpu) {
    return [=] {
      each_element<<<dim3((rows + block_threads - 1) / block_threads, columns), block_threads>>>(rows, body);
    };
  }
  return [=] {
    for (int column = 0; column < columns; ++column) {
      for (int i = 0; i < rows; ++i) body(i, column);
    }
  };
}

template <class Body>
Work line(const Operands& o, Body body) {
  return grid(o, o.n, 1, body);
}

// The matrices have 1024 rows up to 2^20 elements, and then 1024 columns.
int rows_of(const Operands& o) { return std::max(1024, o.n / 1024); }

// What SIRIUS and QMCPACK have in both precisions.
template <class Real, class Z = std::complex<Real>>
Routines in_precision(const Operands& o, const std::string& suffix,
                      void (*scale_columns)(int, int, Z*, Real*),
                      void (*of_complex)(int, const Z*, Real, Real*),
                      void (*of_real)(int, const Real*, Real, Real*),
                      void (*off_diagonal)(int, const Z*, const Z*, Real, Real*, Real*)) {
  const int n = o.n, rows = rows_of(o), columns = n / rows;
  auto *rx = static_cast<Real*>(o.x), *ry = static_cast<Real*>(o.y);
  auto *x = static_cast<Pair<Real>*>(o.x), *y = static_cast<Pair<Real>*>(o.y),
       *z = static_cast<Pair<Real>*>(o.z);
  auto *hx = static_cast<Z*>(o.x), *hy = static_cast<Z*>(o.y), *hz = static_cast<Z*>(o.z);
  const Real w = 0.75;
  const int order = n < 16384 ? 32 : 128, matrices = n / (order * order);
  const Work diagonals = grid(
      o, order, matrices, ELEMENT { y[column * order + i] = x[column * order * order + i * (order + 1)]; });
  return {{"scale_matrix_columns" + suffix, [=] { scale_columns(rows, columns, hy, rx); },
           grid(
               o, rows, columns, ELEMENT { y[column * rows + i] = y[column * rows + i] * rx[column]; })},
          {"update_density_rg_1_complex" + suffix, [=] { of_complex(n, hx, w, ry); },
           line(
               o,
               ELEMENT {
                 const Pair<Real> psi = x[i];
                 ry[i] += w * (psi * psi.conj()).re;
               })},
          {"update_density_rg_1_real" + suffix, [=] { of_real(n, rx, w, ry); },
           line(
               o, ELEMENT { ry[i] += w * rx[i] * rx[i]; })},
          {"update_density_rg_2" + suffix, [=] { off_diagonal(n, hx, hz, w, ry, ry + n); },
           line(
               o,
               ELEMENT {
                 const Pair<Real> up = x[i], down = z[i], m = up * down.conj() * (2 * w);
                 ry[i] += m.re;
                 ry[n + i] -= m.im;
               })},
          {"get_diagonal_strided" + suffix,
           [=] { kernels::get_diagonal_strided(matrices, order, hx, order, order * order, hy, order); },
           [=] {
             diagonals();
             if (o.on_gpu) cudaDeviceSynchronize();
           }}};
}

__global__ void cap_blocks(int n, double* x, double lower, double upper, double2* extremes) {
  __shared__ double2 shared[block_threads];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  double2 own = {DBL_MAX, -DBL_MAX};
  if (i < n) own.x = own.y = x[i];
  if (own.x < lower) x[i] = lower;
  if (own.y > upper) x[i] = upper;
  for (int half = block_threads / 2; half > 0; half /= 2) {
    if (threadIdx.x < 2 * half) shared[threadIdx.x] = own;
    __syncthreads();
    if (threadIdx.x < half)
      own = {min(own.x, shared[threadIdx.x + half].x), max(own.y, shared[threadIdx.x + half].y)};
  }
  if (threadIdx.x == 0) extremes[blockIdx.x] = own;
}

// Allocates, and finishes on the host.
void cap_min_max(const Operands& o, double lower, double upper) {
  std::vector<double2> extremes((o.n + block_threads - 1) / block_threads);
  double2* on_device = nullptr;
  cudaMalloc(&on_device, extremes.size() * sizeof(double2));
  cap_blocks<<<extremes.size(), block_threads>>>(o.n, static_cast<double*>(o.y), lower, upper, on_device);
  cudaMemcpy(extremes.data(), on_device, extremes.size() * sizeof(double2), cudaMemcpyDeviceToHost);
  cudaFree(on_device);
  double2 all = extremes[0];
  for (const double2& block : extremes) all = {std::min(all.x, block.x), std::max(all.y, block.y)};
  o.returned[0] = all.x;
  o.returned[1] = all.y;
}

}  // namespace

Routines single_kernels(const Operands& o) {
  return in_precision<float>(o, "_float", scale_matrix_columns_gpu_float,
                             update_density_rg_1_complex_gpu_float, update_density_rg_1_real_gpu_float,
                             update_density_rg_2_gpu_float);
}

Routines double_kernels(const Operands& o) {
  using Z = Pair<double>;
  const int n = o.n, rows = rows_of(o), columns = n / rows;
  const int* index = o.index;
  auto *rx = static_cast<double*>(o.x), *ry = static_cast<double*>(o.y);
  auto *x = static_cast<Z*>(o.x), *y = static_cast<Z*>(o.y), *z = static_cast<Z*>(o.z);
  auto *hx = static_cast<complex*>(o.x), *hy = static_cast<complex*>(o.y), *hz = static_cast<complex*>(o.z);
  auto* matrix = static_cast<std::complex<double>*>(o.y);
  const double w = -1;
  const Z a = {0.6, 0.8};
  const complex ha = {a.re, a.im};
  Routines routines = {
      {"scale_matrix_rows", [=] { scale_matrix_rows_gpu(rows, columns, matrix, rx); },
       grid(
           o, rows, columns, ELEMENT { y[column * rows + i] = y[column * rows + i] * rx[i]; })},
      {"scale_matrix_elements", [=] { scale_matrix_elements_gpu(matrix, rows, rows, columns, w); },
       grid(
           o, rows, columns, ELEMENT { y[column * rows + i] = y[column * rows + i] * w; })},
      {"dmul", [=] { eblas_dmul_gpu(n, rx, 1, ry, 1); },
       line(
           o, ELEMENT { ry[i] *= rx[i]; })},
      {"zmul", [=] { eblas_zmul_gpu(n, hx, 1, hy, 1); },
       line(
           o, ELEMENT { y[i] = y[i] * x[i]; })},
      {"zmuld", [=] { eblas_zmuld_gpu(n, rx, 1, hy, 1); },
       line(
           o, ELEMENT { y[i] = y[i] * rx[i]; })},
      {"lincomb", [=] { eblas_lincomb_gpu(n, ha, hx, 1, ha, hz, 1, hy, 1); },
       line(
           o, ELEMENT { y[i] = a * x[i] + a * z[i]; })},
      {"scatter_daxpy", [=] { eblas_scatter_daxpy_gpu(n, w, index, rx, ry, nullptr); },
       line(
           o, ELEMENT { ry[index[i]] += w * rx[i]; })},
      {"gather_daxpy", [=] { eblas_gather_daxpy_gpu(n, w, index, rx, ry, nullptr); },
       line(
           o, ELEMENT { ry[i] += w * rx[index[i]]; })},
      {"scatter_zdaxpy", [=] { eblas_scatter_zdaxpy_gpu(n, w, index, hx, hy, false, nullptr, false); },
       line(
           o, ELEMENT { y[index[i]] = y[index[i]] + x[i] * w; })},
      {"gather_zdaxpy", [=] { eblas_gather_zdaxpy_gpu(n, w, index, hx, hy, false, nullptr, false); },
       line(
           o, ELEMENT { y[i] = y[i] + x[index[i]] * w; })},
      {"scatter_zaxpy", [=] { eblas_scatter_zaxpy_gpu(n, ha, index, hx, hy, false, hz, false); },
       line(
           o, ELEMENT { y[index[i]] = y[index[i]] + a * x[i] * z[i]; })},
      {"gather_zaxpy", [=] { eblas_gather_zaxpy_gpu(n, ha, index, hx, hy, false, hz, true); },
       line(
           o, ELEMENT { y[i] = y[i] + a * x[index[i]] * z[i].conj(); })},
      {"accumNorm", [=] { eblas_accumNorm_gpu(n, w, hx, ry); },
       line(
           o, ELEMENT { ry[i] += w * (x[i] * x[i].conj()).re; })},
      {"accumProd", [=] { eblas_accumProd_gpu(n, w, hx, hz, ry, ry + n); },
       line(
           o,
           ELEMENT {
             const Z product = x[i] * z[i].conj() * w;
             ry[i] += product.re;
             ry[n + i] += product.im;
           })},
      {"accumProdComplex", [=] { eblas_accumProdComplex_gpu(n, w, hx, hz, hy); },
       line(
           o, ELEMENT { y[i] = y[i] + x[i] * z[i].conj() * w; })}};
  for (const Routine& routine : in_precision<double>(
           o, "_double", scale_matrix_columns_gpu_double, update_density_rg_1_complex_gpu_double,
           update_density_rg_1_real_gpu_double, update_density_rg_2_gpu_double)) {
    routines.push_back(routine);
  }
  if (o.on_gpu) {
    routines.push_back({"capMinMax",
                        [=] { eblas_capMinMax_gpu(n, ry, o.returned[0], o.returned[1], -0.5, 0.5); },
                        [=] { cap_min_max(o, -0.5, 0.5); }});
  }
  return routines;
}

}  // namespace bench::compat
