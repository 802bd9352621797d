#include "psikern/view.hpp"

#include <array>

#include "psikern/buffer.hpp"
#include "psikern/elementwise.hpp"
#include "support/backend.hpp"

// As hosts write them: private parts, and a copy constructor of their own.
template <class Real>
class HostComplex {
 public:
  HostComplex(Real re = 0, Real im = 0) : re_(re), im_(im) {}
  HostComplex(const HostComplex& other) : HostComplex(other.re_, other.im_) {}
  HostComplex& operator=(const HostComplex&) = default;
  ~HostComplex() = default;
  std::complex<double> value() const { return {re_, im_}; }

 private:
  Real re_, im_;
};

template <class Real>
struct psikern::complex_traits<HostComplex<Real>> {
  using real_type = Real;
};

namespace {

struct TwoDoubles {
  double first, second;
};

static_assert(psikern::dtype_of<const HostComplex<float>>() == PSIKERN_COMPLEX64);
static_assert(psikern::dtype_of<HostComplex<double>>() == PSIKERN_COMPLEX128);
static_assert(psikern::dtype_of<TwoDoubles>() == PSIKERN_BYTES16);
static_assert(!std::is_convertible_v<TwoDoubles, psikern::scalar>);

template <class Real>
void expect_arithmetic_on_host_complex() {
  using Complex = HostComplex<Real>;
  const psikern::context ctx = test::make_context();
  const psikern::buffer<Complex> x(ctx, 2, {{1, 2}, {3, -4}});
  psikern::buffer<Complex> y(ctx, 2, {{10, 0}, {0, 10}});
  psikern::axpy(ctx, Complex(2, 1), psikern::conjugated(x), y);
  const std::vector<Complex> found = y.download(ctx);
  EXPECT_EQ(found[0].value(), std::complex<double>(14, -3));
  EXPECT_EQ(found[1].value(), std::complex<double>(2, 21));
}

TEST(View, AHostsComplexTypeServesInArraysAndAsAFactor) {
  expect_arithmetic_on_host_complex<float>();
  expect_arithmetic_on_host_complex<double>();
}

struct ColumnMajorSpan {
  using reference = float&;
  float* elements;
  float* data_handle() const { return elements; }
  static constexpr std::size_t rank() { return 2; }
  static std::size_t extent(std::size_t axis) { return axis == 0 ? 2 : 3; }
  static std::size_t stride(std::size_t axis) { return axis == 0 ? 1 : 4; }
};

static_assert(std::is_constructible_v<psikern::input, const std::vector<double>&>);
static_assert(std::is_constructible_v<psikern::output, std::vector<double>&>);
static_assert(!std::is_constructible_v<psikern::output, const std::vector<double>&>);
static_assert(!std::is_constructible_v<psikern::output, psikern::view<const float>>);

TEST(CpuView, SlicesSelectsAndTransposes) {
  std::array<double, 24> data = {};
  const psikern::view whole(data.data(), {2, 3, 4});
  const psikern::view part = whole.slice(2, 1, 2).select(1, 2).transposed();
  EXPECT_EQ(part.data(), &data[9]);
  EXPECT_EQ(part.rank(), 2);
  EXPECT_EQ(part.extent(0), 2);
  EXPECT_EQ(part.stride(0), 1);
  EXPECT_EQ(part.stride(1), 12);
  EXPECT_TRUE(test::refused("2 indices from 3", [&] { whole.slice(2, 3, 2); }));
  EXPECT_TRUE(test::refused("axis 3 at rank 3", [&] { whole.extent(3); }));
  EXPECT_TRUE(test::refused("1 strides for 2", [&] { psikern::view(data.data(), {2, 3}, {1}); }));
}

TEST(CpuView, ConjugatingTwiceChangesNothing) {
  std::vector<std::complex<float>> data(3);
  EXPECT_EQ(psikern::conjugated(data).descriptor().flags, PSIKERN_CONJUGATED);
  EXPECT_EQ(psikern::conjugated(psikern::conjugated(data)).descriptor().flags, 0U);
}

TEST(CpuView, AcceptsWhatIsShapedLikeMdspan) {
  std::array<float, 12> data = {};
  const psikern::output argument = ColumnMajorSpan{data.data()};
  const psikern_array& array = *argument.descriptor();
  EXPECT_EQ(array.data, data.data());
  EXPECT_EQ(array.dtype, PSIKERN_FLOAT32);
  EXPECT_EQ(array.extents[1], 3);
  EXPECT_EQ(array.strides[1], 4);
}

}  // namespace
