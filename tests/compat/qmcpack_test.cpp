#include <gtest/gtest.h>

#include <complex>

#include "compat/host.hpp"

using Z = std::complex<double>;
using C = std::complex<float>;

namespace kernels {
void get_diagonal_strided(int, int, const Z*, int, int, Z*, int);
void get_diagonal_strided(int, int, const C*, int, int, C*, int);
}  // namespace kernels

namespace {

using host::Array;
using std::vector;

template <class T>
vector<T> counting(int count) {
  vector<T> values;
  for (int i = 0; i < count; ++i) values.emplace_back(i, 0);
  return values;
}

template <class T>
void check_windows() {
  const T kept = {-1, -1};
  const Array<T> a = vector<T>(6, kept);
  kernels::get_diagonal_strided(2, 2, Array<T>(counting<T>(12)), 3, 6, a, 3);
  EXPECT_EQ(a.read(), (vector<T>{0, 4, kept, 6, 10, kept}));
}

TEST(Qmcpack, OverwritesTheDiagonalsOfWindows) {
  check_windows<Z>();
  check_windows<C>();
}

TEST(Qmcpack, TakesMoreThan65535Matrices) {
  const int count = 70000;
  const Array<C> a = vector<C>(2UL * count);
  kernels::get_diagonal_strided(count, 2, Array<C>(counting<C>(4 * count)), 2, 4, a, 2);
  vector<C> expected;
  for (int k = 0; k < count; ++k) {
    for (const int i : {0, 3}) expected.emplace_back(4 * k + i, 0);
  }
  EXPECT_TRUE(a.read() == expected);
}

TEST(Qmcpack, EmptyInputDoesNothing) {
  const Array<Z> a = {7};
  kernels::get_diagonal_strided(0, 1, nullptr, 1, 1, a, 1);
  kernels::get_diagonal_strided(1, 0, nullptr, 1, 1, a, 1);
  EXPECT_EQ(a.read(), vector<Z>{7});
}

TEST(Qmcpack, AFailureIsPrintedAndThrown) {
  const Array<Z> a = {7};
  testing::internal::CaptureStderr();
  EXPECT_THROW(kernels::get_diagonal_strided(1, 1, nullptr, 1, 1, a, 1), std::runtime_error);
  EXPECT_EQ(testing::internal::GetCapturedStderr().find("get_diagonal_strided: "), 0U);
  EXPECT_EQ(a.read(), vector<Z>{7});
}

TEST(Qmcpack, ThreadsCallAtOnce) {
  host::on_eight_threads([](int /*thread*/) { check_windows<Z>(); });
}

}  // namespace
