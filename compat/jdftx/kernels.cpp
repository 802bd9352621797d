// The routines for which JDFTx has kernels of its own.
#include <algorithm>
#include <cfloat>

#include "jdftx/call.hpp"
#include "psikern/density.hpp"
#include "psikern/elementwise.hpp"
#include "psikern/indexed.hpp"
#include "psikern/reduce.hpp"
#include "psikern/symmetry.hpp"

using namespace compat::jdftx;

namespace {

template <class X, class Y>
void multiply(const char* routine, int n, const X* x, int incx, Y* y, int incy) {
  run(routine, n, [&](context& ctx) {
    const auto product = strided(y, n, incy);
    psikern::multiply(ctx, product, strided(x, n, incx), product);
  });
}

enum class Direction { scatter, gather };

template <class T>
void add_indexed(const char* routine, Direction direction, int n, psikern::scalar a, const int* index,
                 const T* x, T* y, bool conjx, const T* w, bool conjw) {
  run(routine, n, [&](context& ctx) {
    const bool scatter = direction == Direction::scatter;
    const int unknown = 1;  // the length of the indexed array
    const auto from = strided(x, scatter ? n : unknown);
    const auto weights = strided(w, n);
    psikern::detail::check((scatter ? psikern_scatter_add_unchecked : psikern_gather_add_unchecked)(
        ctx.handle(), &view(index, n).descriptor(), 0, a, &(conjx ? from.conjugated() : from).descriptor(),
        w == nullptr ? nullptr : &(conjw ? weights.conjugated() : weights).descriptor(),
        &strided(y, scatter ? unknown : n).descriptor()));
  });
}

template <class T>
auto field(T* x) {
  return strided(x, PSIKERN_UNKNOWN_LENGTH);
}

template <class T>
void average(const char* routine, int classes, int slots, const int* index, T* x) {
  run(routine, classes, [&](context& ctx) {
    psikern::symmetrize_classes(ctx, view(index, {classes, slots}), field(x));
  });
}

}  // namespace

void eblas_dmul_gpu(int n, const double* x, int incx, double* y, int incy) {
  multiply(__func__, n, x, incx, y, incy);
}

void eblas_zmul_gpu(int n, const complex* x, int incx, complex* y, int incy) {
  multiply(__func__, n, x, incx, y, incy);
}

void eblas_zmuld_gpu(int n, const double* x, int incx, complex* y, int incy) {
  multiply(__func__, n, x, incx, y, incy);
}

void eblas_lincomb_gpu(int n, const complex& a, const complex* x, int incx, const complex& b,
                       const complex* y, int incy, complex* z, int incz) {
  run(__func__, n, [&](context& ctx) {
    psikern::linear_combination(ctx, value(a), strided(x, n, incx), value(b), strided(y, n, incy),
                                strided(z, n, incz));
  });
}

void eblas_scatter_zdaxpy_gpu(int n, double a, const int* index, const complex* x, complex* y, bool conjx,
                              const complex* w, bool conjw) {
  add_indexed(__func__, Direction::scatter, n, a, index, x, y, conjx, w, conjw);
}

void eblas_scatter_zaxpy_gpu(int n, complex a, const int* index, const complex* x, complex* y, bool conjx,
                             const complex* w, bool conjw) {
  add_indexed(__func__, Direction::scatter, n, value(a), index, x, y, conjx, w, conjw);
}

void eblas_scatter_daxpy_gpu(int n, double a, const int* index, const double* x, double* y, const double* w) {
  add_indexed(__func__, Direction::scatter, n, a, index, x, y, false, w, false);
}

void eblas_gather_zdaxpy_gpu(int n, double a, const int* index, const complex* x, complex* y, bool conjx,
                             const complex* w, bool conjw) {
  add_indexed(__func__, Direction::gather, n, a, index, x, y, conjx, w, conjw);
}

void eblas_gather_zaxpy_gpu(int n, complex a, const int* index, const complex* x, complex* y, bool conjx,
                            const complex* w, bool conjw) {
  add_indexed(__func__, Direction::gather, n, value(a), index, x, y, conjx, w, conjw);
}

void eblas_gather_daxpy_gpu(int n, double a, const int* index, const double* x, double* y, const double* w) {
  add_indexed(__func__, Direction::gather, n, a, index, x, y, false, w, false);
}

void eblas_accumNorm_gpu(int n, const double& a, const complex* x, double* y) {
  run(__func__, n,
      [&](context& ctx) { psikern::accumulate_grid_density(ctx, strided(x, n), a, strided(y, n)); });
}

void eblas_accumProd_gpu(int n, const double& a, const complex* up, const complex* down, double* re,
                         double* im) {
  run(__func__, n, [&](context& ctx) {
    psikern::accumulate_grid_off_diagonal(ctx, strided(up, n), strided(down, n), a, a, strided(re, n),
                                          strided(im, n));
  });
}

void eblas_accumProdComplex_gpu(int n, const double& a, const complex* up, const complex* down, complex* y) {
  run(__func__, n, [&](context& ctx) {
    psikern::accumulate_grid_off_diagonal_complex(ctx, strided(up, n), strided(down, n), a, a, strided(y, n));
  });
}

void eblas_symmetrize_gpu(int classes, int slots, const int* index, double* x) {
  average(__func__, classes, slots, index, x);
}

void eblas_symmetrize_gpu(int classes, int slots, const int* index, complex* x) {
  average(__func__, classes, slots, index, x);
}

void eblas_symmetrize_gpu(int classes, int slots, const int* index, const int* multiplicity,
                          const complex* phase, complex* x) {
  run(__func__, classes, [&](context& ctx) {
    psikern::symmetrize_classes_phased(ctx, view(index, {classes, slots}), view(multiplicity, classes),
                                       view(elements(phase), {classes, slots}), field(x));
  });
}

void eblas_symmetrize_gpu(
    int classes, int slots, const int* index, const int* multiplicity, const complex* phase,
    const matrix3<double>* rotations,
    std::vector<complex*> x) {  // NOLINT(performance-unnecessary-value-param): the host's signature
  run(__func__, classes, [&](context& ctx) {
    if (x.size() != 4)
      throw std::invalid_argument("x has " + std::to_string(x.size()) + " components, expected 4");
    psikern::symmetrize_classes_spinor(ctx, view(index, {classes, slots}), view(multiplicity, classes),
                                       view(elements(phase), {classes, slots}),
                                       view(reinterpret_cast<const double*>(rotations), {slots, 3, 3}),
                                       field(x[0]), field(x[1]), field(x[2]), field(x[3]),
                                       psikern::spin_basis::up_down);
  });
}

void eblas_capMinMax_gpu(int n, double* x, double& minimum, double& maximum, double lower, double upper) {
  // Where JDFTx's CPU routine starts its search.
  minimum = DBL_MAX;
  maximum = -DBL_MAX;
  run(__func__, n, [&](context& ctx) {
    const auto [least, greatest] = psikern::clamp_min_max(ctx, strided(x, n), lower, upper);
    minimum = std::min(minimum, least);
    maximum = std::max(maximum, greatest);
  });
}
