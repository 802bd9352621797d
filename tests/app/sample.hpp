#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "support/program.hpp"
#include "support/records.hpp"

namespace test {

void write_file(const std::filesystem::path& path, const std::string& bytes);

// A temporary copy of a save folder of tests/data/qe, to run the command on and to damage. Its path has a
// space and an accent.
class Sample {
 public:
  explicit Sample(const std::string& name);
  Sample(const Sample&) = delete;
  Sample& operator=(const Sample&) = delete;
  ~Sample();

  // A file in the folder.
  std::string operator/(const std::string& file) const { return folder_ / file; }

  // The path of charge-density.dat or .hdf5.
  std::string stored_file() const;

  // Replaces every `from` in the XML, from `start` on. There must be one.
  void edit_xml(const std::string& from, const std::string& to, const std::string& start = "<output>") const;

  template <class T>
  void overwrite(const std::string& file, std::size_t offset, const T& value) const {
    write_file(*this / file,
               read_file(*this / file)
                   .replace(offset, sizeof value, reinterpret_cast<const char*>(&value), sizeof value));
  }

  // psikern density on this process's back end.
  Outcome density(std::vector<std::string> options = {}, const std::string& setup = "") const;

  // psikern orbitals likewise, with a file in the folder as the output.
  Outcome orbitals(const std::string& output, std::vector<std::string> options) const;

  std::ptrdiff_t file_count() const;

 private:
  std::filesystem::path folder_;
};

inline const std::string xml_name = "data-file-schema.xml";

}  // namespace test
