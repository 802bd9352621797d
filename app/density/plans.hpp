#pragma once

#include <filesystem>
#include <vector>

#include "io.hpp"
#include "psikern/view.hpp"

namespace app {

inline psikern::view<const std::int32_t> miller_view(const std::vector<Miller>& miller) {
  return {reinterpret_cast<const std::int32_t*>(miller.data()), {miller.size(), 3}};
}

// Makes a plan from data that were read from `file`, and blames the file if the library refuses them.
template <class Plan, class... Arguments>
Plan plan_from(const std::filesystem::path& file, Arguments&&... arguments) {
  try {
    return Plan(arguments...);
  } catch (const psikern::error& error) {
    if (error.status() != PSIKERN_INVALID_ARGUMENT) throw;
    throw FileError(file, error.what());
  }
}

}  // namespace app
