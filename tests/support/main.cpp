// Usage: test_NAME [host|baseline|avx2|avx512|cuda] [GoogleTest flags]
// One process tests one back end; `host` is the CPU with its best instruction set. Suites named Cuda*
// run only on cuda, and suites named Cpu* everywhere else.
#include <cstdlib>
#include <iostream>
#include <map>
#include <string>

#include "psikern/buffer.hpp"
#include "support/backend.hpp"

namespace {

constexpr int skipped = 77;

std::string backend = "host";

bool gpu_required() {
  const char* value = std::getenv("PSIKERN_REQUIRE_GPU");
  return value != nullptr && std::string(value) == "1";
}

void exclude(const std::string& pattern) {
  std::string filter = GTEST_FLAG_GET(filter);
  filter += (filter.find('-') == std::string::npos ? "-" : ":") + pattern;
  GTEST_FLAG_SET(filter, filter);
}

// CUDA cuts small blocks from pages that it maps and unmaps under a lock that all processes share. These keep
// some pages mapped while the tests' own small arrays come and go.
std::vector<psikern::buffer<char>> anchors() {
  psikern::context ctx = test::make_context();
  std::vector<psikern::buffer<char>> blocks;
  for (int bytes = 256; bytes <= 1 << 20 && test::on_cuda(); bytes *= 2) blocks.emplace_back(ctx, bytes);
  return blocks;
}

}  // namespace

bool test::on_cuda() { return backend == "cuda"; }

psikern::context test::make_context(psikern::context_options options, int threads) {
  static const std::map<std::string, psikern::isa> sets = {{"host", psikern::isa::automatic},
                                                           {"baseline", psikern::isa::baseline},
                                                           {"avx2", psikern::isa::avx2},
                                                           {"avx512", psikern::isa::avx512}};
  if (on_cuda()) return psikern::context::cuda(0, nullptr, options);
  options.isa = sets.at(backend);
  return psikern::context::cpu(threads, options);
}

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (argc > 1) backend = argv[1];
  try {
    test::make_context();
  } catch (const psikern::error& error) {
    const bool may_skip = error.status() == PSIKERN_UNAVAILABLE && !(test::on_cuda() && gpu_required());
    std::cout << (may_skip ? "SKIPPED" : "FAILED") << " on " << backend << ": " << error.what() << "\n";
    return may_skip ? skipped : 1;
  } catch (const std::out_of_range&) {
    std::cout << "unknown back end " << backend << "\n";
    return 1;
  }
  exclude(test::on_cuda() ? "Cpu*" : "Cuda*");
  const auto kept = anchors();
  return RUN_ALL_TESTS();
}
