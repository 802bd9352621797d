#include "output/formats.hpp"

#include <strings.h>

#include "io.hpp"
#include "report/message.hpp"

namespace app {
namespace {

// Some viewers read a line into a buffer of 256 bytes.
constexpr std::size_t longest_title = 200;

}  // namespace

std::string title_of(const std::string& source) {
  std::string title = "Written by psikern from " + printable(source);
  if (title.size() <= longest_title) return title;
  std::size_t end = longest_title;
  while ((title[end] & 0xC0) == 0x80) --end;  // inside a character
  return title.erase(end) + "...";
}

Output::Output(std::filesystem::path path, bool may_be_table) : path_(std::move(path)) {
  const auto ends_in = [&](const char* extension) {
    return strcasecmp(path_.extension().c_str(), extension) == 0;
  };
  if (ends_in(".cube") || ends_in(".cub")) writer_ = write_cube;
  if (ends_in(".xsf")) writer_ = write_xsf;
  if (ends_in(".npy")) writer_ = write_npy;
  if (writer_ == nullptr && !(may_be_table && (ends_in(".dat") || ends_in(".txt")))) {
    throw FileError(path_, text("unknown format; the name must end in .xsf, .cube or .npy{}",
                                may_be_table ? ", or for the table in .dat or .txt" : ""));
  }
  const AtomicFile trial(path_);
}

void Output::write(const Crystal& crystal, const Field& field) const {
  AtomicFile file(path_);
  writer_(file, crystal, field);
  file.commit();
}

void Output::write(const std::string& table) const {
  AtomicFile file(path_);
  file.write(table);
  file.commit();
}

}  // namespace app
