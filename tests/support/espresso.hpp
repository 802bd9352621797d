// Where the tests find what comes from Quantum ESPRESSO and is not kept in the repository.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>

namespace test {

// The pseudopotentials of Debian's quantum-espresso-data.
inline std::string pseudo_folder() {
  const char* const given = std::getenv("PSIKERN_PSEUDO_DIR");
  return given != nullptr ? given : "/usr/share/espresso/pseudo";
}

// A file of the runs that tools/make-runs has left in the build folder.
inline std::string made_run(const std::string& name) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "runs" / name;
}

}  // namespace test

// Skips the test if `path` is absent, or fails it if PSIKERN_REQUIRE_QE is set.
#define SKIP_WITHOUT(path, remedy)                                                            \
  if (!std::filesystem::exists(path)) {                                                       \
    ASSERT_EQ(std::getenv("PSIKERN_REQUIRE_QE"), nullptr) << (path) << " is absent: " remedy; \
    GTEST_SKIP() << (path) << " is absent: " remedy;                                          \
  }

#define NEEDS_PSEUDOPOTENTIALS() SKIP_WITHOUT(test::pseudo_folder(), "install quantum-espresso-data")
#define NEEDS_RUN(name) SKIP_WITHOUT(test::made_run(name), "tools/make-runs needs pw.x; see docs/testing.md")
