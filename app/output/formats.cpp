#include "output/formats.hpp"

#include "io.hpp"
#include "report/message.hpp"

namespace app {
namespace {

// Some viewers read a line into a buffer of 256 bytes.
constexpr std::size_t longest_title = 200;

std::string title_of(const std::string& source) {
  std::string title = "Written by psikern from " + printable(source);
  if (title.size() <= longest_title) return title;
  std::size_t end = longest_title;
  while ((title[end] & 0xC0) == 0x80) --end;  // inside a character
  return title.erase(end) + "...";
}

std::string subtitle_of(const Density& density, std::int64_t component) {
  if (component == 0) return "Electron density in electrons/bohr^3";
  return text("Magnetisation m{} in Bohr magnetons/bohr^3",
              density.components == 2 ? 'z' : "xyz"[component - 1]);
}

}  // namespace

Output::Output(std::filesystem::path path) : path_(std::move(path)) {
  if (path_.extension() == ".cube") writer_ = write_cube;
  if (path_.extension() == ".xsf") writer_ = write_xsf;
  if (path_.extension() == ".npy") writer_ = write_npy;
  if (writer_ == nullptr) throw FileError(path_, "unknown format; the name must end in .xsf, .cube or .npy");
  const AtomicFile trial(path_);
}

void Output::write(const Crystal& crystal, const Density& density, std::optional<std::int64_t> component,
                   const std::string& source) const {
  const std::int64_t first = component.value_or(0);
  AtomicFile file(path_);
  writer_(file, crystal,
          {density.values.data() + first * point_count(density.box), component ? 1 : density.components,
           density.box, title_of(source), subtitle_of(density, first)});
  file.commit();
}

}  // namespace app
