#include "sample.hpp"

#include <cstdlib>
#include <fstream>
#include <iterator>

namespace test {

void write_file(const std::filesystem::path& path, const std::string& bytes) {
  if (!(std::ofstream(path, std::ios::binary) << bytes << std::flush)) {
    throw std::runtime_error("cannot write " + path.string());
  }
}

Sample::Sample(const std::string& name) {
  std::string pattern = std::filesystem::temp_directory_path() / "psikern données XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  folder_ = pattern;
  for (const auto& file : std::filesystem::directory_iterator("tests/data/qe/" + name + ".save")) {
    write_file(folder_ / file.path().filename(), read_file(file));
  }
}

Sample::~Sample() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Sample::stored_file() const {
  const std::string dat = *this / "charge-density.dat";
  return std::filesystem::exists(dat) ? dat : *this / "charge-density.hdf5";
}

void Sample::edit_xml(const std::string& from, const std::string& to, const std::string& start) const {
  std::string xml = read_file(*this / xml_name);
  std::size_t at = xml.find(from, xml.find(start));
  if (at == std::string::npos) throw std::runtime_error("the XML has no " + from);
  for (; at != std::string::npos; at = xml.find(from, at + to.size())) xml.replace(at, from.size(), to);
  write_file(*this / xml_name, xml);
}

Outcome Sample::density(std::vector<std::string> options, const std::string& setup) const {
  options.insert(options.begin(), {"density", folder_, "--device", device_name()});
  return run_program("psikern", options, setup);
}

Outcome Sample::orbitals(const std::string& output, std::vector<std::string> options) const {
  options.insert(options.begin(), {"orbitals", folder_, "--device", device_name(), "-o", *this / output});
  return run_program("psikern", options);
}

std::ptrdiff_t Sample::file_count() const {
  return std::distance(std::filesystem::directory_iterator(folder_), {});
}

}  // namespace test
