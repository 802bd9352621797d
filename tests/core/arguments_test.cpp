#include "context/arguments.hpp"

#include <set>

#include "psikern/view.hpp"
#include "support/backend.hpp"
#include "support/values.hpp"

namespace {

using psk::Index;

double memory[4096];

psikern_array doubles(const psikern::shape& extents, const psikern::shape& strides) {
  return psikern::view(memory, extents, strides).descriptor();
}

std::string complaint(const psikern_array& descriptor) {
  psikern::context ctx = test::make_context();
  const auto check = [&](const psk::Context& context) { psk::output(context, &descriptor, "x"); };
  return psk::call("f", ctx.handle(), check) == PSIKERN_SUCCESS ? "" : psikern_last_error();
}

template <class Change>
std::string complaint_after(Change change) {
  psikern_array descriptor = doubles({2, 3}, {3, 1});
  change(descriptor);
  return complaint(descriptor);
}

TEST(Arguments, NameWhatIsWrongWithADescriptor) {
  EXPECT_EQ(complaint_after([](auto& a) { a.reserved = 7; }), "f: x.reserved is 7, expected 0");
  EXPECT_EQ(complaint_after([](auto& a) { a.dtype = 0; }), "f: x has the unknown element type 0");
  EXPECT_EQ(complaint_after([](auto& a) { a.rank = 33; }), "f: x has rank 33; ranks go from 0 to 32");
  EXPECT_EQ(complaint_after([](auto& a) { a.extents[1] = -3; }), "f: x has extent -3 on axis 1");
  EXPECT_EQ(complaint_after([](auto& a) { a.data = nullptr; }), "f: x has 6 elements but a null pointer");
  EXPECT_EQ(complaint_after([](auto& a) { a.data = static_cast<char*>(a.data) + 4; }),
            "f: x is not aligned to 8 bytes, as float64 must be");
  EXPECT_EQ(complaint_after([](auto& a) { a.flags = PSIKERN_READ_ONLY; }), "f: the output x is read-only");
  EXPECT_EQ(complaint_after([](auto& a) { a.device.type = PSIKERN_DEVICE_CUDA; }),
            "f: x is on CUDA device 0, but the context is on the CPU");
}

TEST(Arguments, RefuseOverflow) {
  EXPECT_EQ(complaint(doubles({1L << 32, 1L << 32}, {0, 0})),
            "f: the extents (4294967296, 4294967296) of x overflow");
  EXPECT_EQ(complaint(doubles({3}, {1L << 62})), "f: the strides (4611686018427387904) of x overflow");
}

TEST(Arguments, RefuseOutputsThatOverlapThemselves) {
  EXPECT_EQ(complaint(doubles({2, 3}, {0, 1})),
            "f: the output x overlaps itself: extents (2, 3), strides (0, 1)");
  EXPECT_NE(complaint(doubles({2, 3}, {2, 1})), "");
  EXPECT_NE(complaint(doubles({2, 2}, {1, -1})), "");
  EXPECT_EQ(complaint(doubles({2, 1, 3}, {-3, 0, 1})), "");
  EXPECT_EQ(complaint(doubles({2, 0}, {0, 0})), "");
}

// A random array of floats or complex doubles, with the four-byte words that it occupies.
std::pair<psk::Array, std::set<Index>> random_array(test::Random& random) {
  const bool wide = random.integer(0, 1) == 1;
  const Index words = wide ? 4 : 1;
  const Index first = 4000 + 2 * random.integer(0, 20);
  const Index extents[] = {random.integer(1, 4), random.integer(1, 4)};
  const Index strides[] = {random.integer(-12, 12), random.integer(-5, 5)};
  std::set<Index> occupied;
  for (Index i = 0; i < extents[0] * extents[1] * words; ++i) {
    const Index element = i / words;
    occupied.insert(first + (element / extents[1] * strides[0] + element % extents[1] * strides[1]) * words +
                    i % words);
  }
  const psikern_array descriptor = psikern_make_array(
      memory + first / 2, wide ? PSIKERN_COMPLEX128 : PSIKERN_FLOAT32, 2, extents, strides);
  return {psk::checked_array(&descriptor, "x"), occupied};
}

TEST(Overlap, AgreesWithAListOfAddresses) {
  test::Random random(1);
  for (int trial = 0; trial < 20000; ++trial) {
    const auto a = random_array(random);
    const auto b = random_array(random);
    const bool expected =
        std::any_of(a.second.begin(), a.second.end(), [&](Index w) { return b.second.count(w); });
    ASSERT_EQ(psk::overlap(a.first, b.first), expected) << "trial " << trial;
  }
}

TEST(Overlap, TellsApartLargeInterleavedBlocks) {
  const psikern_array descriptor = doubles({1 << 20, 2, 1 << 20}, {1 << 21, 1 << 20, 1});
  const psk::Array spinors = psk::checked_array(&descriptor, "psi");
  EXPECT_FALSE(psk::overlap(spinors.select(1, 0), spinors.select(1, 1)));
  EXPECT_TRUE(psk::overlap(spinors.select(1, 0), spinors.select(0, 77)));
}

}  // namespace
