#include "support/program.hpp"

// The benchmark checks each result that it times, and fails if one is wrong. It is Large in that it would
// take hours under compute-sanitizer.
TEST(BenchLarge, EverySuiteRunsAndIsRight) {
  EXPECT_TRUE(test::ended(
      test::run_program("psikern-bench", {"--quick", "--samples", "1", "--device", test::device_name()}), 0));
}
