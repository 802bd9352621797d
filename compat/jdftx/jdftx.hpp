// The routines of JDFTx that libpsikern_jdftx defines. Not installed: JDFTx has its own declarations.
#pragma once

#include <vector>

#pragma GCC visibility push(default)

// The names of these three types are part of the symbols. Member functions would collide with the host's.
struct complex {
  double re, im;
};

template <class T>
struct matrix3 {
  T row_major[9];
};

enum CBLAS_TRANSPOSE : int { CblasNoTrans = 111, CblasTrans = 112, CblasConjTrans = 113 };

void eblas_dmul_gpu(int n, const double* x, int incx, double* y, int incy);
void eblas_zmul_gpu(int n, const complex* x, int incx, complex* y, int incy);
void eblas_zmuld_gpu(int n, const double* x, int incx, complex* y, int incy);
void eblas_lincomb_gpu(int n, const complex& a, const complex* x, int incx, const complex& b,
                       const complex* y, int incy, complex* z, int incz);
void eblas_scatter_zdaxpy_gpu(int n, double a, const int* index, const complex* x, complex* y, bool conjx,
                              const complex* w, bool conjw);
void eblas_scatter_zaxpy_gpu(int n, complex a, const int* index, const complex* x, complex* y, bool conjx,
                             const complex* w, bool conjw);
void eblas_scatter_daxpy_gpu(int n, double a, const int* index, const double* x, double* y, const double* w);
void eblas_gather_zdaxpy_gpu(int n, double a, const int* index, const complex* x, complex* y, bool conjx,
                             const complex* w, bool conjw);
void eblas_gather_zaxpy_gpu(int n, complex a, const int* index, const complex* x, complex* y, bool conjx,
                            const complex* w, bool conjw);
void eblas_gather_daxpy_gpu(int n, double a, const int* index, const double* x, double* y, const double* w);
void eblas_accumNorm_gpu(int n, const double& a, const complex* x, double* y);
void eblas_accumProd_gpu(int n, const double& a, const complex* up, const complex* down, double* re,
                         double* im);
void eblas_accumProdComplex_gpu(int n, const double& a, const complex* up, const complex* down, complex* y);
void eblas_symmetrize_gpu(int classes, int slots, const int* index, double* x);
void eblas_symmetrize_gpu(int classes, int slots, const int* index, complex* x);
void eblas_symmetrize_gpu(int classes, int slots, const int* index, const int* multiplicity,
                          const complex* phase, complex* x);
void eblas_symmetrize_gpu(int classes, int slots, const int* index, const int* multiplicity,
                          const complex* phase, const matrix3<double>* rotations, std::vector<complex*> x);
void eblas_capMinMax_gpu(int n, double* x, double& minimum, double& maximum, double lower, double upper);

void eblas_dscal_gpu(int n, double a, double* x, int incx);
void eblas_zdscal_gpu(int n, double a, complex* x, int incx);
void eblas_zscal_gpu(int n, const complex& a, complex* x, int incx);
void eblas_daxpy_gpu(int n, double a, const double* x, int incx, double* y, int incy);
void eblas_zaxpy_gpu(int n, const complex& a, const complex* x, int incx, complex* y, int incy);
complex eblas_zdotc_gpu(int n, const complex* x, int incx, const complex* y, int incy);
double eblas_ddot_gpu(int n, const double* x, int incx, const double* y, int incy);
double eblas_dznrm2_gpu(int n, const complex* x, int incx);
double eblas_dnrm2_gpu(int n, const double* x, int incx);
void eblas_zgemm_gpu(CBLAS_TRANSPOSE op_a, CBLAS_TRANSPOSE op_b, int m, int n, int k, const complex& alpha,
                     const complex* a, int lda, const complex* b, int ldb, const complex& beta, complex* c,
                     int ldc);

#pragma GCC visibility pop
