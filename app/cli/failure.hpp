#pragma once

#include <stdexcept>
#include <string>

namespace app {

enum ExitStatus { success = 0, failure = 1, bad_usage = 2, check_failed = 3 };

// Ends the command with a message and a given status. Any other exception ends it with `failure`.
class Failure : public std::runtime_error {
 public:
  Failure(ExitStatus status, const std::string& message) : std::runtime_error(message), status_(status) {}
  ExitStatus status() const { return status_; }

 private:
  ExitStatus status_;
};

}  // namespace app
