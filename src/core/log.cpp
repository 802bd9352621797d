#include "core/log.hpp"

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace psk {

bool logging() {
  static const bool wanted = [] {
    const char* const value = std::getenv("PSIKERN_LOG");
    return value != nullptr && *value != '\0' && std::string_view(value) != "0";
  }();
  return wanted;
}

// One call, so that the lines of several threads stay whole.
void write_log_line(const std::string& line) { (void)std::fprintf(stderr, "psikern: %s\n", line.c_str()); }

}  // namespace psk
