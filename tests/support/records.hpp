// Fortran sequential files, read with none of the command's code.
#pragma once

#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace test {

inline std::string read_file(const std::filesystem::path& path) {
  std::string bytes(std::filesystem::file_size(path), '\0');
  std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  return bytes;
}

template <class T>
std::vector<T> elements(const std::string& bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  std::memcpy(static_cast<void*>(values.data()), bytes.data(), values.size() * sizeof(T));
  return values;
}

inline std::vector<std::string> records(const std::filesystem::path& path) {
  const std::string file = read_file(path);
  std::vector<std::string> payloads;
  for (std::size_t at = 0; at < file.size(); at += payloads.back().size() + 8) {
    payloads.push_back(file.substr(at + 4, elements<std::int32_t>(file.substr(at, 4)).at(0)));
  }
  return payloads;
}

}  // namespace test
