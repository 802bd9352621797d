#include <gtest/gtest.h>

#include <cmath>
#include <complex>

#include "compat/host.hpp"

using Z = std::complex<double>;
using C = std::complex<float>;

extern "C" {
void scale_matrix_columns_gpu_double(int, int, Z*, double*);
void scale_matrix_columns_gpu_float(int, int, C*, float*);
void scale_matrix_rows_gpu(int, int, Z*, const double*);
void scale_matrix_elements_gpu(Z*, int, int, int, double);
void update_density_rg_1_complex_gpu_double(int, const Z*, double, double*);
void update_density_rg_1_complex_gpu_float(int, const C*, float, float*);
void update_density_rg_1_real_gpu_double(int, const double*, double, double*);
void update_density_rg_1_real_gpu_float(int, const float*, float, float*);
void update_density_rg_2_gpu_double(int, const Z*, const Z*, double, double*, double*);
void update_density_rg_2_gpu_float(int, const C*, const C*, float, float*, float*);
}

namespace {

using host::Array;
using std::vector;

TEST(Sirius, ScalesColumnMajorMatrices) {
  const Array<Z> m = {{1, 1}, 2, 3, 4, 5, {0, 6}};
  scale_matrix_columns_gpu_double(2, 3, m, Array<double>{1, 10, 100});
  EXPECT_EQ(m.read(), (vector<Z>{{1, 1}, 2, 30, 40, 500, {0, 600}}));
  scale_matrix_rows_gpu(2, 3, m, Array<double>{2, -1});
  EXPECT_EQ(m.read(), (vector<Z>{{2, 2}, -2, 60, -40, 1000, {0, -600}}));
  scale_matrix_elements_gpu(m, 3, 2, 2, 0.5);
  EXPECT_EQ(m.read(), (vector<Z>{{1, 1}, -1, 60, -20, 500, {0, -600}}));
}

TEST(Sirius, ScalesMoreThan65535Columns) {
  const int columns = 70000;
  vector<float> factors;
  vector<C> expected;
  for (int column = 0; column < columns; ++column) {
    factors.push_back(static_cast<float>(column));
    expected.insert(expected.end(), 2, factors.back() * C(1, -2));
  }
  const Array<C> m = vector<C>(expected.size(), {1, -2});
  scale_matrix_columns_gpu_float(2, columns, m, Array<float>(factors));
  EXPECT_TRUE(m.read() == expected);
}

TEST(Sirius, ZeroDoesNotClearNaN) {
  const Array<Z> m = {Z(NAN, 1)};
  scale_matrix_elements_gpu(m, 1, 1, 1, 0);
  EXPECT_TRUE(std::isnan(m.read()[0].real()));
  EXPECT_EQ(m.read()[0].imag(), 0);
}

// The four columns of one array with an odd leading dimension, as SIRIUS keeps them.
template <class R, class X = std::complex<R>>
void check_density(void (*of_complex)(int, const X*, R, R*), void (*of_real)(int, const R*, R, R*),
                   void (*off_diagonal)(int, const X*, const X*, R, R*, R*)) {
  const Array<X> up = {1, {1, 2}, 0};
  const Array<X> down = {{0, 1}, {3, -1}, 5};
  const Array<R> rho = vector<R>(12, 100);
  of_complex(3, up, 2, rho);
  of_real(3, Array<R>{1, -2, 3}, -1, rho + 3);
  off_diagonal(3, up, down, 1, rho + 6, rho + 9);
  EXPECT_EQ(rho.read(), (vector<R>{102, 110, 100, 99, 96, 91, 100, 102, 100, 102, 86, 100}));
}

TEST(Sirius, AccumulatesDensityAndMagnetization) {
  check_density(update_density_rg_1_complex_gpu_double, update_density_rg_1_real_gpu_double,
                update_density_rg_2_gpu_double);
  check_density(update_density_rg_1_complex_gpu_float, update_density_rg_1_real_gpu_float,
                update_density_rg_2_gpu_float);
}

TEST(Sirius, EmptyInputDoesNothing) {
  const Array<Z> m = {1};
  testing::internal::CaptureStderr();
  for (const int size : {0, -1}) {
    scale_matrix_columns_gpu_double(size, 1, m, nullptr);
    scale_matrix_rows_gpu(1, size, m, nullptr);
    scale_matrix_elements_gpu(m, 1, size, size, 2);
    update_density_rg_1_real_gpu_float(size, nullptr, 1, nullptr);
    update_density_rg_2_gpu_double(size, m, m, 1, nullptr, nullptr);
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_EQ(m.read(), vector<Z>{1});
}

TEST(Sirius, AFailureIsPrintedAndTheProgramGoesOn) {
  const Array<Z> m = {1};
  testing::internal::CaptureStderr();
  scale_matrix_rows_gpu(1, 1, m, nullptr);
  const std::string printed = testing::internal::GetCapturedStderr();
  EXPECT_EQ(printed.find("scale_matrix_rows_gpu: "), 0U) << printed;
  EXPECT_NE(printed.find("null"), std::string::npos) << printed;
  EXPECT_EQ(m.read(), vector<Z>{1});
}

TEST(Sirius, LargeOffsetsPast2To31) {
  const int leading = 1 << 30;
  const std::int64_t last = std::int64_t{2} * leading;
  const std::shared_ptr<void> block = host::allocate((last + 1) * 16);
  if (!block) GTEST_SKIP() << "no room for 32 GiB";
  Z* const m = static_cast<Z*>(block.get());
  Z value = {1, 2};
  for (const std::int64_t at : {std::int64_t{0}, last / 2, last}) host::upload(&value, 16, m + at);
  scale_matrix_elements_gpu(m, leading, 1, 3, 2);
  host::download(m + last, 16, &value);
  EXPECT_EQ(value, Z(2, 4));
}

TEST(Sirius, ThreadsCallAtOnce) {
  host::on_eight_threads([](int thread) {
    const Array<double> psi = vector<double>(1000, thread);
    const Array<double> rho = vector<double>(1000);
    for (int band = 0; band < 20; ++band) update_density_rg_1_real_gpu_double(1000, psi, 1, rho);
    EXPECT_EQ(rho.read(), vector<double>(1000, 20 * thread * thread));
  });
}

}  // namespace
