// The libraries behind a run, with their versions.
#pragma once

#include <link.h>

#include <filesystem>
#include <string>
#include <vector>

namespace bench {

// A library that is compiled into the program announces itself with a constant of this type.
struct BuiltIn {
  explicit BuiltIn(const char* name_and_version) noexcept { all().emplace_back(name_and_version); }
  static std::vector<std::string>& all() {
    static std::vector<std::string> names = {"C++ compiler " __VERSION__};
    return names;
  }
};

// Those, and the numerical libraries loaded so far. The file that a library's links lead to is named by
// version.
inline std::vector<std::string> libraries() {
  std::vector<std::string> names = BuiltIn::all();
  const auto add = [](dl_phdr_info* library, std::size_t /*size*/, void* list) {
    std::error_code no_file;
    const std::string name = std::filesystem::canonical(library->dlpi_name, no_file).filename();
    for (const char* word : {"psikern", "fft", "blas", "cuda", "nvrtc", "omp"}) {
      if (name.find(word) == std::string::npos) continue;
      static_cast<std::vector<std::string>*>(list)->push_back(name);
      break;
    }
    return 0;
  };
  dl_iterate_phdr(add, &names);
  return names;
}

}  // namespace bench
