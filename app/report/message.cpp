#include "report/message.hpp"

#include <cstdio>

#include "io.hpp"

namespace app {

// fmt also adds quotes, and escapes quotes and backslashes, which need no escape here.
std::string printable(const std::string& raw) {
  const std::string quoted = text("{:?}", raw);
  std::string line;
  for (std::size_t i = 1; i + 1 < quoted.size(); ++i) {
    if (quoted[i] == '\\' && (quoted[i + 1] == '"' || quoted[i + 1] == '\\')) ++i;
    line += quoted[i];
  }
  return line;
}

void print_message(const std::string& message) {
  std::fputs(text("psikern: {}\n", printable(message)).c_str(), stderr);
}

}  // namespace app
