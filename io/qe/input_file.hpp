#pragma once

#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <filesystem>

#include "common/file_error.hpp"

namespace io::qe {

// Also true of a broken link or behind a closed folder, so that opening the file gives the cause.
inline bool is_present(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::symlink_status(path, ignored).type() != std::filesystem::file_type::not_found;
}

// The length of a file. Refuses one that may not be read, and a folder, or a pipe, which would block.
inline std::int64_t readable_size(const std::filesystem::path& path) {
  if (access(path.c_str(), R_OK) != 0) throw FileError(path, std::generic_category().message(errno));
  if (!std::filesystem::is_regular_file(path)) throw FileError(path, "is not a regular file");
  return static_cast<std::int64_t>(std::filesystem::file_size(path));
}

}  // namespace io::qe
