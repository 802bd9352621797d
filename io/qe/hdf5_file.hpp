#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace io::qe {

// An HDF5 file, read strictly: whatever is missing or has another type or shape is a FileError. Calls take
// turns, since HDF5 is not usually built for threads.
class Hdf5File {
 public:
  // What a dataset is read as: std::int32_t or double.
  enum class Type { integer, real };

  explicit Hdf5File(std::filesystem::path path);
  Hdf5File(const Hdf5File&) = delete;
  Hdf5File& operator=(const Hdf5File&) = delete;
  ~Hdf5File();

  // The attribute `name` of `object`, which must hold `count` integers or reals.
  std::vector<double> numbers(const char* object, const char* name, std::int64_t count) const;

  // An attribute of the root that holds the text .TRUE. or .FALSE.
  bool flag(const char* name) const;

  // Refuses a dataset of another type or shape, or one whose values are not all in the file. Once for each.
  void require_dataset(const char* name, Type type, const std::vector<std::int64_t>& shape);

  // `count` indices of the first axis from `first`, of a dataset that has passed require_dataset.
  void read(const char* name, Type type, std::int64_t first, std::int64_t count, void* values) const;

 private:
  class Call;

  std::filesystem::path path_;
  std::int64_t size_;
  std::int64_t id_ = -1;
  std::map<std::string, std::int64_t> datasets_;  // kept open, since closing one empties its cache of chunks
};

}  // namespace io::qe
