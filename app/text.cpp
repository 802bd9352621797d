#include "text.hpp"

#include <fmt/format.h>

#include <iostream>

namespace app {

std::string vtext(fmt::string_view format, fmt::format_args arguments) {
  return fmt::vformat(format, arguments);
}

void print_field(const char* label, const std::string& value) {
  std::cout << text("{:17}{}", label, value) << std::endl;
}

void warn(const std::string& message) { std::cerr << "psikern: warning: " << message << "\n"; }

}  // namespace app
