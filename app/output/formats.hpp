// The formats that a field can be written in.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "density/density.hpp"
#include "output/atomic_file.hpp"

namespace app {

// Some components of a density, or parts of an orbital.
struct Field {
  const double* values;  // (component, i1, i2, i3), the last fastest
  std::int64_t components;
  Box box;

  // One short line of text each. Readers of cube files look for keywords in the second, so it must hold
  // nothing from the input.
  std::string title;
  std::string subtitle;

  // For a field that is not periodic: its first component at a point, moved on by a lattice vector.
  std::function<double(std::int64_t, const Miller&)> in_cell = {};
};

// `source` may be any bytes.
std::string title_of(const std::string& source);

// Gaussian cube, laid out as pp.x does. It holds the first component.
void write_cube(AtomicFile& file, const Crystal& crystal, const Field& field);

// XCrySDen's format, with lengths in angstrom. It holds the first component.
void write_xsf(AtomicFile& file, const Crystal& crystal, const Field& field);

// NumPy's format: float64 of shape (components, n1, n2, n3).
void write_npy(AtomicFile& file, const Crystal& crystal, const Field& field);

// A file still to be written, in the format that its extension names in either case.
class Output {
 public:
  // Refuses an unknown format or a place that cannot be written, before any work is spent.
  explicit Output(std::filesystem::path path, bool may_be_table = false);

  bool is_table() const { return writer_ == nullptr; }
  bool holds_one_field() const { return writer_ != write_npy; }

  void write(const Crystal& crystal, const Field& field) const;
  void write(const std::string& table) const;

 private:
  std::filesystem::path path_;
  void (*writer_)(AtomicFile&, const Crystal&, const Field&) = nullptr;
};

}  // namespace app
