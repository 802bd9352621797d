#pragma once

#include <optional>
#include <string>

namespace app {

enum ExitStatus { success = 0, failure = 1, bad_usage = 2, check_failed = 3 };

struct DensityOptions {
  std::string save;
  std::optional<std::string> output;
  std::string device = "auto";
  bool check = false;
};

ExitStatus run_density(const DensityOptions& options);
ExitStatus run_info();

}  // namespace app
