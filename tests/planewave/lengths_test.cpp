// Every length from 1 to 130 on each axis.
#include "planewave/scenario.hpp"

namespace {

using test::Index;

constexpr Index longest = 130;
constexpr int shares = 13;  // so that several processes can divide the compilations

bool smooth(Index n) {
  for (Index factor = 2; factor <= 13; ++factor) {
    while (n % factor == 0) n /= factor;
  }
  return n == 1;
}

// The library transforms the longer of the first two axes first, so both get the length. On a GPU each box
// is a compilation, so the third axis takes the lengths of the same path in reverse order.
std::vector<test::Triple> boxes_for(Index n) {
  if (!test::on_cuda()) return {{n, n, 1}, {2, 3, n}};
  Index last = longest + 1;
  for (Index smaller = 1; smaller <= n; ++smaller) {
    if (smooth(smaller) != smooth(n)) continue;
    do --last;
    while (smooth(last) != smooth(n));
  }
  return {{n, n, last}};
}

class LargeSweep : public testing::TestWithParam<int> {};

TEST_P(LargeSweep, TakesEveryLength) {
  test::Scenario scenario;
  scenario.bands = 1;
  for (Index n = 1 + GetParam(); n <= longest; n += shares) {
    for (const test::Triple& box : boxes_for(n)) {
      scenario.box = box;
      test::check(psikern::kernel::density, scenario);
      test::check(psikern::kernel::potential, scenario);
    }
  }
}

// The widest lines whose zeros a first stage skips, and a last one on the way back, with various radices.
TEST(CpuLengths, TakeLinesThatAreExactlyHalfFull) {
  test::Scenario scenario;
  scenario.bands = 1;
  scenario.outline = test::Outline::half_box;
  for (const Index n : {18, 32, 36, 48, 50, 54, 64, 96, 100, 128, 144, 200, 256}) {
    for (const test::Triple& box : {test::Triple{n, 2, 1}, test::Triple{2, 3, n}}) {
      scenario.box = box;
      test::check(psikern::kernel::density, scenario);
      test::check(psikern::kernel::potential, scenario);
    }
  }
}

// With zeros and without, as a first stage and as a last, and twice in one line.
TEST(CpuLengths, TakeLargePrimes) {
  test::Scenario scenario;
  scenario.bands = 1;
  for (const Index n : {509, 521, 6 * 47, 17 * 17, 19 * 23}) {
    for (const test::Triple& box : {test::Triple{n, 2, 1}, test::Triple{2, 3, n}}) {
      scenario.box = box;
      test::check(psikern::kernel::density, scenario);
      test::check(psikern::kernel::potential, scenario);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Lengths, LargeSweep, testing::Range(0, shares));

}  // namespace
