#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

namespace io {

std::string vtext(fmt::string_view format, fmt::format_args arguments);

// fmt::format, with the formatting code compiled once rather than in every file.
template <class... Arguments>
std::string text(fmt::string_view format, const Arguments&... arguments) {
  return vtext(format, fmt::make_format_args(arguments...));
}

std::string joined(const std::vector<std::string>& parts, const char* separator);

}  // namespace io
