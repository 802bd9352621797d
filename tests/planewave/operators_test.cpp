// Every operator against the reference. On a GPU each new box is a compilation, so most tests share one.
#include "planewave/scenario.hpp"

namespace {

using psikern::kernel;
using test::Index;
using test::Outline;
using test::Scenario;

Scenario spinors() {
  Scenario scenario;
  scenario.spins = 2;
  return scenario;
}

void check_outlines(Scenario scenario, std::initializer_list<Outline> outlines) {
  for (const Outline outline : outlines) {
    for (const bool gamma : {false, true}) {
      scenario.outline = outline;
      scenario.gamma = gamma;
      test::check_all(scenario);
    }
  }
}

TEST(Operators, TakeAnyLayout) {
  Scenario scenario = spinors();
  for (const test::Layout layout : test::all_layouts) {
    scenario.layout = layout;
    check_outlines(scenario, {Outline::ragged});
  }
}

TEST(Operators, TakeSpheresBeyondTheBound) {
  check_outlines(spinors(), {Outline::off_centre, Outline::whole_box});
}

TEST(Operators, WorkInSinglePrecision) {
  Scenario scenario = spinors();
  scenario.box = {18, 10, 36};
  scenario.grid.precision = psikern::precision::float32;
  check_outlines(scenario, {Outline::ball});
  scenario.layout = test::Layout::misaligned;
  check_outlines(scenario, {Outline::ragged});
}

TEST(Operators, WorkWithTheFirstAxisFastest) {
  Scenario scenario = spinors();
  scenario.box = {21, 22, 13};
  scenario.grid.first_axis_fastest = true;
  scenario.layout = test::Layout::column_major;
  check_outlines(scenario, {Outline::ball});
}

TEST(Operators, WorkOnTheGeneralPath) {
  Scenario scenario = spinors();
  scenario.box = {17, 6, 38};
  check_outlines(scenario, {Outline::ragged, Outline::whole_box});
  scenario.box = {8, 9, 10};
  scenario.grid.never_compile = true;
  scenario.grid.precision = psikern::precision::float32;
  scenario.layout = test::Layout::scattered;
  check_outlines(scenario, {Outline::off_centre});
}

// A GPU transforms the boxes in groups of 1, 2, 4 ... and may fill a group up with empty ones.
TEST(Operators, TakeAnyNumberOfBandsOnTheGeneralPath) {
  Scenario scenario;
  scenario.box = {5, 17, 4};
  for (const Index bands : {1, 3, 4, 13, 257, 300}) {
    scenario.bands = bands;
    check_outlines(scenario, {Outline::ball, Outline::off_centre});
  }
  scenario.bands = 7;
  for (const test::Triple box : {test::Triple{19, 1, 1}, {1, 1, 19}, {1, 19, 2}, {131, 3, 1}, {34, 33, 35}}) {
    scenario.box = box;
    check_outlines(scenario, {Outline::ball});
  }
}

TEST(Operators, TakeAnyNumberOfBandsAndThreads) {
  Scenario scenario;
  for (const Index bands : {1, 2, 7, 12}) {
    scenario.bands = bands;
    scenario.seed = scenario.threads = 1 + static_cast<int>(bands % 6);
    check_outlines(scenario, {Outline::ball});
  }
}

// Threads take bands of their own where these divide evenly, and otherwise share each run of planes, as they
// always do for a density.
TEST(CpuOperators, ShareTheirWorkAmongManyThreads) {
  Scenario scenario;
  scenario.box = {9, 8, 120};
  scenario.bands = 14;
  for (const int threads : {2, 7, 11, 13}) {
    scenario.seed = scenario.threads = threads;
    check_outlines(scenario, {Outline::ball});
  }
  scenario.threads = 3;
  scenario.spins = 2;
  scenario.layout = test::Layout::scattered;
  scenario.grid.precision = psikern::precision::float32;
  test::check_all(scenario);
}

TEST(Operators, TakeMoreBandsThanOneBatchHolds) {
  Scenario scenario;
  scenario.box = {4, 3, 5};
  scenario.bands = 1031;
  check_outlines(scenario, {Outline::ball});
}

// From the least that a call accepts, which is one band at a time, upwards.
TEST(Operators, UseSmallerBatchesUnderAScratchLimit) {
  Scenario scenario = spinors();
  scenario.bands = 7;
  scenario.layout = test::Layout::padded;
  for (const kernel which : {kernel::density, kernel::potential, kernel::to_grid, kernel::spinor_potential}) {
    int accepted = 0;
    for (Index limit = 1024; accepted < 6; limit += limit / 4) {
      scenario.context.scratch_limit = limit;
      scenario.gamma = accepted % 2 == 1;
      try {
        test::check(which, scenario);
        ++accepted;
      } catch (const psikern::error& error) {
        ASSERT_EQ(error.status(), PSIKERN_OUT_OF_MEMORY) << error.what();
        ASSERT_LT(limit, 1 << 20) << error.what();
      }
    }
  }
}

TEST(Operators, TakeSeededRandomSpheres) {
  Scenario scenario;
  scenario.outline = Outline::ragged;
  for (scenario.seed = 100; scenario.seed < 112; ++scenario.seed) {
    scenario.gamma = scenario.seed % 3 == 0;
    test::check(kernel::density, scenario);
    test::check(kernel::potential, scenario);
  }
}

TEST(Operators, TakeVeryLongAxes) {
  Scenario scenario;
  scenario.bands = 2;
  for (const test::Triple& box : {test::Triple{2, 1, 2310}, {1, 1500, 2}, {3, 323, 2}}) {
    scenario.box = box;
    test::check(kernel::density, scenario);
    test::check(kernel::potential, scenario);
  }
}

}  // namespace
