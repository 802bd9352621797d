// What PSIKERN_LOG shows: a line on standard error for each compilation, path, batch size and allocation.
#pragma once

#include "core/error.hpp"

namespace psk {

// Whether the variable was set, and not to 0, when it was first asked for.
bool logging();
void write_log_line(const std::string& line);

// The parts are those of a failure's message.
template <class... Parts>
void log_line(const Parts&... parts) {
  if (logging()) write_log_line((to_text(parts) + ...));
}

}  // namespace psk
