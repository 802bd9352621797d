#pragma once

#include <string>

namespace app {

// One line of UTF-8: control characters and invalid bytes become escapes such as \n and \x1b.
std::string printable(const std::string& raw);

// A warning or an error, on standard error.
void print_message(const std::string& message);

}  // namespace app
