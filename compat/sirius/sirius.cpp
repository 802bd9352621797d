#include "sirius/sirius.hpp"

#include <algorithm>

#include "drop_in.hpp"
#include "psikern/density.hpp"
#include "psikern/elementwise.hpp"

using compat::column_major;
using psikern::context;
using psikern::view;

namespace {

// SIRIUS neither waits for these routines nor checks them, so the program goes on after a failure.
template <class Body>
void run(const char* routine, int size, const Body& body) {
  if (size > 0)
    compat::run(
        routine, [](const char* /*message*/) {}, body);
}

template <class Real>
void scale_columns(const char* routine, int nrow, int ncol, std::complex<Real>* m, const Real* a) {
  run(routine, std::min(nrow, ncol),
      [&](context& ctx) { psikern::scale_columns(ctx, column_major(m, nrow, ncol, nrow), view(a, ncol)); });
}

template <class T, class Real>
void add_density(const char* routine, int size, const T* psi, Real w, Real* rho) {
  run(routine, size,
      [&](context& ctx) { psikern::accumulate_grid_density(ctx, view(psi, size), w, view(rho, size)); });
}

// (mx, my) += 2 w (Re z, -Im z), with z = up conj(dn)
template <class T, class Real>
void add_magnetization(const char* routine, int size, const T* up, const T* dn, Real w, Real* mx, Real* my) {
  run(routine, size, [&](context& ctx) {
    psikern::accumulate_grid_off_diagonal(ctx, view(up, size), view(dn, size), 2.0 * w, -2.0 * w,
                                          view(mx, size), view(my, size));
  });
}

}  // namespace

void scale_matrix_columns_gpu_double(int nrow, int ncol, std::complex<double>* m, double* a) {
  scale_columns(__func__, nrow, ncol, m, a);
}

void scale_matrix_columns_gpu_float(int nrow, int ncol, std::complex<float>* m, float* a) {
  scale_columns(__func__, nrow, ncol, m, a);
}

void scale_matrix_rows_gpu(int nrow, int ncol, std::complex<double>* m, const double* v) {
  run(__func__, std::min(nrow, ncol),
      [&](context& ctx) { psikern::scale_rows(ctx, column_major(m, nrow, ncol, nrow), view(v, nrow)); });
}

void scale_matrix_elements_gpu(std::complex<double>* m, int ld, int nrow, int ncol, double beta) {
  run(__func__, std::min(nrow, ncol),
      [&](context& ctx) { psikern::scale(ctx, column_major(m, nrow, ncol, ld), beta); });
}

void update_density_rg_1_complex_gpu_double(int size, const std::complex<double>* psi, double w,
                                            double* rho) {
  add_density(__func__, size, psi, w, rho);
}

void update_density_rg_1_complex_gpu_float(int size, const std::complex<float>* psi, float w, float* rho) {
  add_density(__func__, size, psi, w, rho);
}

void update_density_rg_1_real_gpu_double(int size, const double* psi, double w, double* rho) {
  add_density(__func__, size, psi, w, rho);
}

void update_density_rg_1_real_gpu_float(int size, const float* psi, float w, float* rho) {
  add_density(__func__, size, psi, w, rho);
}

void update_density_rg_2_gpu_double(int size, const std::complex<double>* up, const std::complex<double>* dn,
                                    double w, double* mx, double* my) {
  add_magnetization(__func__, size, up, dn, w, mx, my);
}

void update_density_rg_2_gpu_float(int size, const std::complex<float>* up, const std::complex<float>* dn,
                                   float w, float* mx, float* my) {
  add_magnetization(__func__, size, up, dn, w, mx, my);
}
