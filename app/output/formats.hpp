// The formats that a density can be written in.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "density/density.hpp"
#include "output/atomic_file.hpp"

namespace app {

// Some components of a density.
struct Field {
  const double* values;  // (component, i1, i2, i3), the last fastest
  std::int64_t components;
  Box box;

  // One short line of text each. Readers of cube files look for keywords in the second, so it must hold
  // nothing from the input.
  std::string title;
  std::string subtitle;
};

// Gaussian cube, laid out as pp.x does. It holds the first component.
void write_cube(AtomicFile& file, const Crystal& crystal, const Field& field);

// XCrySDen's format, with lengths in angstrom. It holds the first component.
void write_xsf(AtomicFile& file, const Crystal& crystal, const Field& field);

// NumPy's format: float64 of shape (components, n1, n2, n3).
void write_npy(AtomicFile& file, const Crystal& crystal, const Field& field);

// A file still to be written, in the format that its extension names.
class Output {
 public:
  // Refuses an unknown format or a place that cannot be written, before any work is spent.
  explicit Output(std::filesystem::path path);

  // Writes one component or, if none is named, as many as the format holds. `source` may be any bytes.
  void write(const Crystal& crystal, const Density& density, std::optional<std::int64_t> component,
             const std::string& source) const;

 private:
  std::filesystem::path path_;
  void (*writer_)(AtomicFile&, const Crystal&, const Field&) = nullptr;
};

}  // namespace app
