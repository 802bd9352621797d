#include "qmcpack/qmcpack.hpp"

#include <stdexcept>

#include "drop_in.hpp"
#include "psikern/elementwise.hpp"

namespace {

[[noreturn]] void throw_error(const char* message) { throw std::runtime_error(message); }

template <class T>
void get_diagonals(int nk, int ni, const T* b, int ldb, int stride, T* a, int lda) {
  compat::run("get_diagonal_strided", throw_error, [&](psikern::context& ctx) {
    if (nk > 0 && ni > 0) {
      psikern::get_diagonals(ctx, psikern::view(b, {nk, ni, ni}, {stride, ldb, 1}),
                             psikern::view(a, {nk, ni}, {lda, 1}));
    }
    psikern::synchronize_device(ctx);
  });
}

}  // namespace

void kernels::get_diagonal_strided(int nk, int ni, const std::complex<double>* b, int ldb, int stride,
                                   std::complex<double>* a, int lda) {
  get_diagonals(nk, ni, b, ldb, stride, a, lda);
}

void kernels::get_diagonal_strided(int nk, int ni, const std::complex<float>* b, int ldb, int stride,
                                   std::complex<float>* a, int lda) {
  get_diagonals(nk, ni, b, ldb, stride, a, lda);
}
