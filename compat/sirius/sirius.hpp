// The routines of SIRIUS that libpsikern_sirius defines. Not installed: SIRIUS has its own declarations.
#pragma once

#include <complex>

#pragma GCC visibility push(default)
extern "C" {

void scale_matrix_columns_gpu_double(int nrow, int ncol, std::complex<double>* m, double* a);
void scale_matrix_columns_gpu_float(int nrow, int ncol, std::complex<float>* m, float* a);
void scale_matrix_rows_gpu(int nrow, int ncol, std::complex<double>* m, const double* v);
void scale_matrix_elements_gpu(std::complex<double>* m, int ld, int nrow, int ncol, double beta);

void update_density_rg_1_complex_gpu_double(int size, const std::complex<double>* psi, double w, double* rho);
void update_density_rg_1_complex_gpu_float(int size, const std::complex<float>* psi, float w, float* rho);
void update_density_rg_1_real_gpu_double(int size, const double* psi, double w, double* rho);
void update_density_rg_1_real_gpu_float(int size, const float* psi, float w, float* rho);
void update_density_rg_2_gpu_double(int size, const std::complex<double>* up, const std::complex<double>* dn,
                                    double w, double* mx, double* my);
void update_density_rg_2_gpu_float(int size, const std::complex<float>* up, const std::complex<float>* dn,
                                   float w, float* mx, float* my);
}
#pragma GCC visibility pop
