#include "psikern/view.hpp"

#include <array>

#include "support/backend.hpp"

namespace {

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
