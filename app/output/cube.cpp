#include <charconv>
#include <cstdlib>

#include "io.hpp"
#include "output/formats.hpp"

namespace app {
namespace {

std::string columns(const Vector& v) { return text(" {:11.6f} {:11.6f} {:11.6f}\n", v[0], v[1], v[2]); }

// Moved into the cell by pp.x's rule, under which a fractional coordinate of exactly 0 becomes 1.
Vector wrapped(const Crystal& crystal, const Vector& position) {
  Vector fractional = crystal.fractional(position);
  for (double& x : fractional) x -= std::round(x - 0.5);
  return combine_rows(crystal.cell, fractional);
}

// Fortran's E13.5, as in "  0.56906E-02". Its exponent has two digits.
void append_value(std::string& line, double value) {
  const double magnitude = std::abs(value);
  if (magnitude < 1e-99) {
    line += "  0.00000E+00";
    return;
  }
  char digits[16] = {};  // 5.6906e-03
  std::to_chars(digits, digits + sizeof digits - 1, magnitude, std::chars_format::scientific, 4);
  const long exponent = std::strtol(digits + 7, nullptr, 10) + 1;
  line.append(value < 0 ? " -0." : "  0.").append(digits, 1).append(digits + 2, 4);
  line.append(exponent < 0 ? "E-" : "E+").append(std::abs(exponent) < 10 ? "0" : "");
  line += std::to_string(std::abs(exponent));
}

}  // namespace

void write_cube(AtomicFile& file, const Crystal& crystal, const Field& field) {
  file.write(text("{}\n{}\n", field.title, field.subtitle));
  file.write(text("{:5}{}", crystal.atoms.size(), columns({0, 0, 0})));
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t points = field.box[axis];
    file.write(text("{:5}{}", points, columns(scaled(crystal.cell[axis], 1 / static_cast<double>(points)))));
  }
  for (const Atom& atom : crystal.atoms) {
    const int number = atom.atomic_number;
    file.write(text("{:5}{:12.6f}{}", number, 1.0 * number, columns(wrapped(crystal, atom.position))));
  }

  // Six values to a line, and a new line for each run of the last axis.
  const std::int64_t length = field.box[2];
  std::string lines;
  for (std::int64_t start = 0; start < point_count(field.box); start += length) {
    lines.clear();
    for (std::int64_t i = 1; i <= length; ++i) {
      append_value(lines, field.values[start + i - 1]);
      if (i % 6 == 0 || i == length) lines += '\n';
    }
    file.write(lines);
  }
}

}  // namespace app
