#include <gtest/gtest.h>

#include <cfloat>
#include <cmath>
#include <complex>

#include "compat/host.hpp"

struct complex {
  double x, y;
  complex(double re = 0, double im = 0) : x(re), y(im) {}
  bool operator==(const complex& other) const { return x == other.x && y == other.y; }
  friend std::ostream& operator<<(std::ostream& out, const complex& z) {
    return out << '(' << z.x << ", " << z.y << ')';
  }
};

template <class Scalar = double>
class matrix3 {
 public:
  Scalar m[3][3];
};

enum CBLAS_TRANSPOSE { CblasNoTrans = 111, CblasTrans = 112, CblasConjTrans = 113 };

void eblas_dmul_gpu(int, const double*, int, double*, int);
void eblas_zmul_gpu(int, const complex*, int, complex*, int);
void eblas_zmuld_gpu(int, const double*, int, complex*, int);
void eblas_lincomb_gpu(int, const complex&, const complex*, int, const complex&, const complex*, int,
                       complex*, int);
void eblas_scatter_zdaxpy_gpu(int, double, const int*, const complex*, complex*, bool = false,
                              const complex* = nullptr, bool = false);
void eblas_scatter_zaxpy_gpu(int, complex, const int*, const complex*, complex*, bool = false,
                             const complex* = nullptr, bool = false);
void eblas_scatter_daxpy_gpu(int, double, const int*, const double*, double*, const double* = nullptr);
void eblas_gather_zdaxpy_gpu(int, double, const int*, const complex*, complex*, bool = false,
                             const complex* = nullptr, bool = false);
void eblas_gather_zaxpy_gpu(int, complex, const int*, const complex*, complex*, bool = false,
                            const complex* = nullptr, bool = false);
void eblas_gather_daxpy_gpu(int, double, const int*, const double*, double*, const double* = nullptr);
void eblas_accumNorm_gpu(int, const double&, const complex*, double*);
void eblas_accumProd_gpu(int, const double&, const complex*, const complex*, double*, double*);
void eblas_accumProdComplex_gpu(int, const double&, const complex*, const complex*, complex*);
void eblas_symmetrize_gpu(int, int, const int*, double*);
void eblas_symmetrize_gpu(int, int, const int*, complex*);
void eblas_symmetrize_gpu(int, int, const int*, const int*, const complex*, complex*);
void eblas_symmetrize_gpu(int, int, const int*, const int*, const complex*, const matrix3<>*,
                          std::vector<complex*>);
void eblas_capMinMax_gpu(int, double*, double&, double&, double = -DBL_MAX, double = DBL_MAX);
void eblas_dscal_gpu(int, double, double*, int);
void eblas_zdscal_gpu(int, double, complex*, int);
void eblas_zscal_gpu(int, const complex&, complex*, int);
void eblas_daxpy_gpu(int, double, const double*, int, double*, int);
void eblas_zaxpy_gpu(int, const complex&, const complex*, int, complex*, int);
complex eblas_zdotc_gpu(int, const complex*, int, const complex*, int);
double eblas_ddot_gpu(int, const double*, int, const double*, int);
double eblas_dznrm2_gpu(int, const complex*, int);
double eblas_dnrm2_gpu(int, const double*, int);
void eblas_zgemm_gpu(CBLAS_TRANSPOSE, CBLAS_TRANSPOSE, int, int, int, const complex&, const complex*, int,
                     const complex*, int, const complex&, complex*, int);

namespace {

using host::Array;
using Reals = std::vector<double>;
using Complexes = std::vector<complex>;
using Z = std::complex<double>;

const complex i = {0, 1};

TEST(Jdftx, ProductsStepFromTheGivenPointer) {
  const Array<double> x = {1, 2, 3};
  const Array<double> y = {10, 20, 30, 40, 50};
  eblas_dmul_gpu(3, x + 2, -1, y, 2);
  EXPECT_EQ(y.read(), (Reals{30, 20, 60, 40, 50}));
  eblas_dmul_gpu(3, x, 1, x, 1);
  EXPECT_EQ(x.read(), (Reals{1, 4, 9}));
  const Array<complex> z = {{1, 2}, {3, 4}};
  eblas_zmul_gpu(2, Array<complex>{i}, 0, z, 1);
  eblas_zmuld_gpu(2, x, 1, z + 1, -1);
  EXPECT_EQ(z.read(), (Complexes{{-8, 4}, {-4, 3}}));
}

TEST(Jdftx, LincombIgnoresTheOldOutputAndMayOverwriteAnInput) {
  const Array<complex> x = {1, NAN, {2, 1}};
  const Array<complex> z = {NAN, 7, 7, NAN};
  eblas_lincomb_gpu(2, i, x, 2, 10, Array<complex>{3}, 0, z, 3);
  EXPECT_EQ(z.read(), (Complexes{{30, 1}, 7, 7, {29, 2}}));
  eblas_lincomb_gpu(2, 1, x, 2, -1, z, 3, z, 3);
  EXPECT_EQ(z.read(), (Complexes{{-29, -1}, 7, 7, {-27, -1}}));
}

TEST(Jdftx, ScatterAndGatherWithEveryFlag) {
  const Array<int> index = {2, 0};
  const Array<complex> x = {{1, 2}, {3, 5}, {-7, 11}};
  const Array<complex> weights = {{2, -3}, {4, 1}};
  for (int flags = 0; flags < 8; ++flags) {
    SCOPED_TRACE(flags);
    const bool conjx = (flags & 1) != 0;
    const bool conjw = (flags & 2) != 0;
    const complex* const w = (flags & 4) != 0 ? weights + 0 : nullptr;
    const auto sum = [&](Z a, int from, int term) {
      const complex value = x.read()[from];
      const complex weight = w != nullptr ? weights.read()[term] : 1;
      const Z z =
          1.0 + a * Z(value.x, conjx ? -value.y : value.y) * Z(weight.x, conjw ? -weight.y : weight.y);
      return complex(z.real(), z.imag());
    };
    const Array<complex> y = Complexes(10, 1);
    const Z a = {2, 1};
    eblas_scatter_zdaxpy_gpu(2, 3, index, x, y, conjx, w, conjw);
    eblas_scatter_zaxpy_gpu(2, {2, 1}, index, x, y + 3, conjx, w, conjw);
    eblas_gather_zdaxpy_gpu(2, 3, index, x, y + 6, conjx, w, conjw);
    eblas_gather_zaxpy_gpu(2, {2, 1}, index, x, y + 8, conjx, w, conjw);
    EXPECT_EQ(y.read(), (Complexes{sum(3, 1, 1), 1, sum(3, 0, 0), sum(a, 1, 1), 1, sum(a, 0, 0), sum(3, 2, 0),
                                   sum(3, 0, 1), sum(a, 2, 0), sum(a, 0, 1)}));
  }
}

TEST(Jdftx, TheListMayLieRightAfterTheBox) {
  const Array<double> memory = {1, 2, 10, 20, 30};
  eblas_gather_daxpy_gpu(3, 2, Array<int>{1, 1, 0}, memory, memory + 2, Array<double>{1, 2, 3});
  eblas_scatter_daxpy_gpu(2, -1, Array<int>{1, 0}, memory + 2, memory);
  EXPECT_EQ(memory.read(), (Reals{-27, -12, 14, 28, 36}));
}

TEST(Jdftx, AccumulationConjugatesTheSecondOperand) {
  const Array<complex> up = {1, {1, 2}};
  const Array<complex> down = {i, {3, -1}};
  const Array<double> rho = Reals(6, 100);
  eblas_accumNorm_gpu(2, 2, up, rho);
  eblas_accumProd_gpu(2, 2, up, down, rho + 2, rho + 4);
  EXPECT_EQ(rho.read(), (Reals{102, 110, 100, 102, 98, 114}));
  const Array<complex> product = {100, 100};
  eblas_accumProdComplex_gpu(2, 2, up, down, product);
  EXPECT_EQ(product.read(), (Complexes{{100, -2}, {102, 14}}));
}

TEST(Jdftx, PlainAveragesCountEachOccurrence) {
  const Array<int> index = {0, 0, 0, 2, 1, 3, 3, 3};
  const Array<double> x = {1, 4, 5, 8, 16};
  eblas_symmetrize_gpu(2, 4, index, x);
  EXPECT_EQ(x.read(), (Reals{2, 7, 2, 7, 16}));
  const Array<complex> z = {i, 4, 4, 8, 16};
  eblas_symmetrize_gpu(2, 4, index, z);
  EXPECT_EQ(z.read(), (Complexes{{1, 0.75}, 7, {1, 0.75}, 7, 16}));
}

TEST(Jdftx, PhasesOfRepeatedSlotsAddOrCancel) {
  const Array<complex> x = {1, 2, 5, 7};
  eblas_symmetrize_gpu(2, 4, Array<int>{0, 1, 0, 1, 2, 2, 2, 2}, Array<int>{2, 4},
                       Array<complex>{1, i, 1, i, 1, -1, 1, -1}, x);
  EXPECT_EQ(x.read(), (Complexes{{0.5, 1}, {1, -0.5}, 0, 7}));
}

TEST(Jdftx, SpinIsRotatedInAndBackOut) {
  const Array<matrix3<>> quarter_turns = {{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
                                          {{{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}},
                                          {{{-1, 0, 0}, {0, -1, 0}, {0, 0, 1}}},
                                          {{{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}}}};
  const Array<complex> x = {8, 0, 0, 0, 3, 4, 0, 0, 0, 1, 4, 0, 0, 0, 5, 0, 0, 0, 0, 7};
  eblas_symmetrize_gpu(2, 4, Array<int>{0, 1, 2, 3, 4, 4, 4, 4}, Array<int>{1, 4},
                       Array<complex>(Complexes(8, 1)), quarter_turns, {x, x + 5, x + 10, x + 15});
  EXPECT_EQ(x.read(), (Complexes{2, 2, 2, 2, 3, 1, 1, 1, 1, 1, 1, 0, -1, 0, 0, 0, 1, 0, -1, 0}));
}

// The array afterwards, with -99 for NaN, and then the two extremes.
Reals capped(const Reals& values, double lower, double upper) {
  const Array<double> x = values;
  double minimum = NAN;
  double maximum = NAN;
  eblas_capMinMax_gpu(static_cast<int>(values.size()), x, minimum, maximum, lower, upper);
  Reals result = x.read();
  for (double& value : result) value = std::isnan(value) ? -99 : value;
  result.push_back(minimum);
  result.push_back(maximum);
  return result;
}

TEST(Jdftx, CapMinMaxFollowsTheCpuRoutine) {
  EXPECT_EQ(capped({-3, 0.5, 7}, 0, 1), (Reals{0, 0.5, 1, -3, 7}));
  EXPECT_EQ(capped({-3, 0.5, 7}, 2, 1), (Reals{1, 1, 1, -3, 7}));
  EXPECT_EQ(capped({HUGE_VAL, -HUGE_VAL, 1}, -DBL_MAX, DBL_MAX),
            (Reals{DBL_MAX, -DBL_MAX, 1, -HUGE_VAL, HUGE_VAL}));
  EXPECT_EQ(capped({NAN, 2, -1}, 0, 1), (Reals{-99, 1, 0, -1, 2}));
  EXPECT_EQ(capped({2, -1, NAN}, 0, 1), (Reals{1, 0, -99, -1, 2}));
  EXPECT_EQ(capped({NAN}, 0, 1), (Reals{-99, DBL_MAX, -DBL_MAX}));
  EXPECT_EQ(capped({}, 0, 1), (Reals{DBL_MAX, -DBL_MAX}));
}

TEST(Jdftx, ScalIgnoresIncrementsBelowOne) {
  const Array<double> x = {1, 2, 3};
  for (const int increment : {2, 0, -1}) eblas_dscal_gpu(2, 10, x, increment);
  EXPECT_EQ(x.read(), (Reals{10, 2, 30}));
  const Array<complex> z = {{1, 2}, 3};
  eblas_zdscal_gpu(2, 2, z, 1);
  eblas_zscal_gpu(2, i, z, 1);
  EXPECT_EQ(z.read(), (Complexes{{-4, 2}, {0, 6}}));
}

TEST(Jdftx, AxpyFollowsBlas) {
  const Array<double> x = {1, 2, 3};
  const Array<double> y = {0, 0, 0};
  eblas_daxpy_gpu(3, 1, x, -1, y, 1);
  EXPECT_EQ(y.read(), (Reals{3, 2, 1}));
  eblas_daxpy_gpu(2, 10, x, 1, y, -2);
  eblas_daxpy_gpu(3, 100, x, 1, y + 1, 0);
  eblas_daxpy_gpu(3, 0, Array<double>{NAN}, 0, y, 1);
  EXPECT_EQ(y.read(), (Reals{23, 602, 11}));
  const Array<complex> z = {1, 2, 3, 4};
  eblas_zaxpy_gpu(2, i, z, 2, z + 1, 2);
  eblas_zaxpy_gpu(2, 1, z + 1, 2, z, 0);
  EXPECT_EQ(z.read(), (Complexes{{7, 4}, {2, 1}, 3, {4, 3}}));
}

TEST(Jdftx, DotsAndNormsFollowBlas) {
  const Array<double> x = {1, 2, 3};
  EXPECT_EQ(eblas_ddot_gpu(3, x, 1, x, -1), 10);
  EXPECT_EQ(eblas_ddot_gpu(2, x, 2, Array<double>{1}, 0), 4);
  const Array<complex> z = Complexes(3, {1, 1});
  EXPECT_EQ(eblas_zdotc_gpu(3, z, 1, z, 1), complex(6));
  EXPECT_EQ(eblas_zdotc_gpu(3, z, 1, Array<complex>{1}, 0), complex(3, -3));
  EXPECT_DOUBLE_EQ(eblas_dnrm2_gpu(2, Array<double>{3e200, NAN, 4e200}, 2), 5e200);
  EXPECT_DOUBLE_EQ(eblas_dznrm2_gpu(2, z, 1), 2);
  EXPECT_EQ(eblas_dnrm2_gpu(2, x, 0), 0);
}

TEST(Jdftx, GemmIsColumnMajor) {
  const Array<complex> a = {1, i, NAN, 2, 3, NAN};
  const Array<complex> b = {1, 10, 0, i};
  const auto product = [&](int op_a, int op_b) {
    const Array<complex> c = {NAN, NAN, 7, NAN, NAN};
    eblas_zgemm_gpu(static_cast<CBLAS_TRANSPOSE>(op_a), static_cast<CBLAS_TRANSPOSE>(op_b), 2, 2, 2, 1, a, 3,
                    b, 2, 0, c, 3);
    return c.read();
  };
  EXPECT_EQ(product(111, 111), (Complexes{21, {30, 1}, 7, {0, 2}, {0, 3}}));
  EXPECT_EQ(product(112, 111), (Complexes{{1, 10}, 32, 7, -1, {0, 3}}));
  EXPECT_EQ(product(113, 112), (Complexes{1, 2, 7, 11, {20, 3}}));
  EXPECT_EQ(product(111, 113), (Complexes{1, i, 7, {10, -2}, {0, 7}}));
  EXPECT_EQ(product(0, 114), product(111, 111));
  const Array<complex> c = {1, 2};
  eblas_zgemm_gpu(CblasConjTrans, CblasNoTrans, 2, 1, 1, 2, b + 2, 1, a + 3, 1, 10, c, 2);
  eblas_zgemm_gpu(CblasNoTrans, CblasNoTrans, 2, 1, 0, 1, nullptr, 2, nullptr, 1, i, c, 2);
  EXPECT_EQ(c.read(), (Complexes{{0, 10}, {4, 20}}));
}

TEST(Jdftx, EmptyInputDoesNothing) {
  const Array<complex> z = {7};
  for (const int n : {0, -1}) {
    eblas_zmul_gpu(n, z, 1, z, 1);
    eblas_lincomb_gpu(n, 1, z, 1, 1, z, 1, z, 1);
    eblas_scatter_zdaxpy_gpu(n, 1, nullptr, nullptr, z);
    eblas_accumProdComplex_gpu(n, 1, nullptr, nullptr, z);
    eblas_symmetrize_gpu(n, 1, nullptr, z);
    eblas_zdscal_gpu(n, 2, z, 1);
    eblas_zaxpy_gpu(n, 1, z, 1, z, 1);
    eblas_zgemm_gpu(CblasNoTrans, CblasNoTrans, n, 1, 1, 1, nullptr, 1, nullptr, 1, 0, z, 1);
    EXPECT_EQ(eblas_zdotc_gpu(n, z, 1, z, 1), complex());
    EXPECT_EQ(eblas_dznrm2_gpu(n, z, 1), 0);
  }
  EXPECT_EQ(z.read(), Complexes{7});
}

TEST(Jdftx, ThreadsCallAtOnce) {
  host::on_eight_threads([](int thread) {
    const int n = 50000;
    const Array<double> x = Reals(n, thread);
    const Array<complex> z = Complexes(2, thread);
    for (int repeat = 0; repeat < 10; ++repeat) EXPECT_EQ(eblas_ddot_gpu(n, x, 1, x, 1), n * thread * thread);
    eblas_zgemm_gpu(CblasNoTrans, CblasNoTrans, 1, 1, 1, 1, z, 1, z, 1, 0, z + 1, 1);
    EXPECT_EQ(z.read()[1], complex(thread * thread));
  });
}

TEST(CpuJdftx, AFailureIsPrintedAndEndsTheProcess) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const Array<complex> z = {1, 2, 3};
  EXPECT_EXIT(eblas_zmul_gpu(2, z, 1, z + 2, 0), testing::ExitedWithCode(1),
              "eblas_zmul_gpu: .* overlaps itself");
  EXPECT_EXIT(eblas_symmetrize_gpu(1, 1, nullptr, nullptr, nullptr, nullptr, {z}), testing::ExitedWithCode(1),
              "x has 1 components");
}

}  // namespace
