#pragma once

#include <array>
#include <csignal>

namespace app {

// While it exists, a request to end the process removes a file first. Only one may exist at a time.
class RemovalOnSignal {
 public:
  // `file` must outlive the object.
  explicit RemovalOnSignal(const char* file);
  RemovalOnSignal(const RemovalOnSignal&) = delete;
  RemovalOnSignal& operator=(const RemovalOnSignal&) = delete;
  ~RemovalOnSignal();

 private:
  // From a terminal, and from batch systems.
  static constexpr std::array signals = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};

  std::array<struct sigaction, signals.size()> before_ = {};
};

}  // namespace app
