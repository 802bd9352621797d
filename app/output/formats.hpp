// The formats that a density can be written in.
#pragma once

#include <filesystem>

#include "crystal.hpp"
#include "output/atomic_file.hpp"

namespace app {

// Gaussian cube, laid out as pp.x does. It holds the first component.
void write_cube(AtomicFile& file, const Crystal& crystal, const Density& density);

// NumPy's format: float64 of shape (components, n1, n2, n3).
void write_npy(AtomicFile& file, const Crystal& crystal, const Density& density);

// A file still to be written, in the format that its extension names.
class Output {
 public:
  // Refuses an unknown format or a place that cannot be written, before any work is spent.
  explicit Output(std::filesystem::path path);

  void write(const Crystal& crystal, const Density& density) const;

 private:
  std::filesystem::path path_;
  void (*writer_)(AtomicFile&, const Crystal&, const Density&) = nullptr;
};

}  // namespace app
