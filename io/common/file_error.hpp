#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

namespace io {

// Something is wrong with a file. The message names it and the cause.
class FileError : public std::runtime_error {
 public:
  FileError(const std::filesystem::path& file, const std::string& cause)
      : std::runtime_error(file.string() + ": " + cause) {}
};

}  // namespace io
