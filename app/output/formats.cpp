#include "output/formats.hpp"

#include "file_error.hpp"

namespace app {

Output::Output(std::filesystem::path path) : path_(std::move(path)) {
  if (path_.extension() == ".cube") writer_ = write_cube;
  if (path_.extension() == ".npy") writer_ = write_npy;
  if (writer_ == nullptr) throw FileError(path_, "unknown format; the name must end in .cube or .npy");
  const AtomicFile trial(path_);
}

void Output::write(const Crystal& crystal, const Density& density) const {
  AtomicFile file(path_);
  writer_(file, crystal, density);
  file.commit();
}

}  // namespace app
