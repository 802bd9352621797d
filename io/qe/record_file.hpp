#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>

namespace io::qe {

// A little-endian Fortran sequential file: each record lies between two copies of its int32 length.
class RecordFile {
 public:
  explicit RecordFile(std::filesystem::path path);

  // The room that a record takes in the file.
  static std::int64_t framed(std::int64_t bytes) { return bytes + 8; }

  std::int64_t position() const { return position_; }
  void seek(std::int64_t position);

  // Refuses a file of another length.
  void require_size(std::int64_t bytes) const;

  // Reads the next record, which must have this length. `what` names it in errors.
  void read(const std::string& what, void* payload, std::int64_t bytes);

  template <class T>
  T read(const std::string& what) {
    T value;
    read(what, &value, sizeof value);
    return value;
  }

 private:
  void read_bytes(const std::string& what, void* target, std::int64_t bytes);
  void read_length(const std::string& what, std::int64_t expected);

  std::filesystem::path path_;
  std::ifstream stream_;
  std::int64_t size_;
  std::int64_t position_ = 0;
};

}  // namespace io::qe
