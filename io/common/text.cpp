#include "common/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace io {

std::string vtext(fmt::string_view format, fmt::format_args arguments) {
  return fmt::vformat(format, arguments);
}

std::string joined(const std::vector<std::string>& parts, const char* separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

}  // namespace io
