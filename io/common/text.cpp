#include "common/text.hpp"

#include <fmt/format.h>

namespace io {

std::string vtext(fmt::string_view format, fmt::format_args arguments) {
  return fmt::vformat(format, arguments);
}

}  // namespace io
