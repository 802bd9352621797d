#include "qe/record_file.hpp"

#include <cerrno>
#include <cstring>

#include "common/file_error.hpp"
#include "common/text.hpp"
#include "qe/input_file.hpp"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "records are read without swapping bytes");

namespace io::qe {

RecordFile::RecordFile(std::filesystem::path path) : path_(std::move(path)), size_(readable_size(path_)) {
  stream_.open(path_, std::ios::binary);
  if (!stream_) throw FileError(path_, std::strerror(errno));
}

void RecordFile::seek(std::int64_t position) {
  if (position != position_) stream_.seekg(position);
  position_ = position;
}

void RecordFile::require_size(std::int64_t bytes) const {
  if (size_ != bytes) {
    throw FileError(path_, text("{}: it has {} bytes, but its header implies {}",
                                size_ < bytes ? "truncated" : "too long", size_, bytes));
  }
}

void RecordFile::read(const std::string& what, void* payload, std::int64_t bytes) {
  read_length(what, bytes);
  read_bytes(what, payload, bytes);
  read_length(what, bytes);
}

void RecordFile::read_bytes(const std::string& what, void* target, std::int64_t bytes) {
  if (!stream_.read(static_cast<char*>(target), bytes)) {
    throw FileError(path_, (stream_.eof() ? "truncated in " : "read error in ") + what);
  }
  position_ += bytes;
}

void RecordFile::read_length(const std::string& what, std::int64_t expected) {
  std::int32_t length = 0;
  read_bytes(what, &length, sizeof length);
  if (length != expected) {
    throw FileError(path_, text("damaged, or not in QE's format: the record of {} is marked as {} bytes "
                                "instead of {}",
                                what, length, expected));
  }
}

}  // namespace io::qe
