#pragma once

#include <fmt/core.h>

#include <string>

namespace app {

std::string vtext(fmt::string_view format, fmt::format_args arguments);

// fmt::format, with the formatting code compiled once rather than in every file.
template <class... Arguments>
std::string text(fmt::string_view format, const Arguments&... arguments) {
  return vtext(format, fmt::make_format_args(arguments...));
}

// One line of a report, on standard output.
void print_field(const char* label, const std::string& value);

// On standard error.
void warn(const std::string& message);

}  // namespace app
