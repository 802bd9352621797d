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

// One line of UTF-8: control characters and invalid bytes become escapes such as \n and \x1b.
std::string printable(const std::string& raw);

// A warning or an error, on standard error.
void print_message(const std::string& message);

}  // namespace app
