// The cases of a property test. Suites of such tests have `Property` in their name.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <functional>
#include <string>

#include "support/values.hpp"

namespace test {

// The test's name goes into the seed, or all tests would draw the same few cases.
inline Random random_for(int seed) {
  return Random(std::hash<std::string>()(testing::UnitTest::GetInstance()->current_test_info()->name()) +
                seed);
}

// body(seed) for `count` times PSIKERN_TEST_REPEAT seeds from PSIKERN_TEST_SEED on, or for that seed alone if
// no repeat is given. Stops at the first failure.
inline void for_each_seed(int count, const std::function<void(int)>& body) {
  const char* const repeat = std::getenv("PSIKERN_TEST_REPEAT");
  const char* const start = std::getenv("PSIKERN_TEST_SEED");
  const int first = start != nullptr ? std::stoi(start) : 0;
  const int end = first + (repeat != nullptr ? count * std::stoi(repeat) : start != nullptr ? 1 : count);
  ASSERT_LT(first, end) << "PSIKERN_TEST_REPEAT must be at least 1";
  const testing::TestInfo& info = *testing::UnitTest::GetInstance()->current_test_info();
  for (int seed = first; seed < end && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(testing::Message() << "to repeat: PSIKERN_TEST_SEED=" << seed
                                    << " GTEST_FILTER=" << info.test_suite_name() << "." << info.name());
    EXPECT_NO_THROW(body(seed));
  }
}

}  // namespace test
