// The routines of QMCPACK that libpsikern_qmcpack defines. Not installed: QMCPACK has its own declarations.
#pragma once

#include <complex>

#pragma GCC visibility push(default)
namespace kernels {

void get_diagonal_strided(int nk, int ni, const std::complex<double>* b, int ldb, int stride,
                          std::complex<double>* a, int lda);
void get_diagonal_strided(int nk, int ni, const std::complex<float>* b, int ldb, int stride,
                          std::complex<float>* a, int lda);

}  // namespace kernels
#pragma GCC visibility pop
