#include "reference.hpp"

#include <cmath>
#include <complex>
#include <cstdint>

#include "support/records.hpp"

namespace test {
namespace {

using Complex = std::complex<double>;

// Sums over the slowest axis, of length n, and makes the result the fastest.
std::vector<Complex> fourier_sum(const std::vector<Complex>& box, int n) {
  const std::size_t lines = box.size() / n;
  std::vector<Complex> sums(box.size());
  for (int x = 0; x < n; ++x) {
    for (int h = 0; h < n; ++h) {
      const Complex phase = std::polar(1.0, 2 * M_PI * (h * x % n) / n);
      for (std::size_t line = 0; line < lines; ++line) sums[line * n + x] += phase * box[h * lines + line];
    }
  }
  return sums;
}

std::size_t points(const Grid& grid) { return std::size_t{1} * grid[0] * grid[1] * grid[2]; }

}  // namespace

std::vector<Field> stored_density(const std::string& path, const Grid& grid) {
  const std::vector<std::string> file = records(path);
  const auto miller = elements<std::int32_t>(file.at(2));
  std::vector<Field> components;
  for (std::size_t record = 3; record < file.size(); ++record) {
    const auto coefficients = elements<Complex>(file[record]);
    std::vector<Complex> box(points(grid));
    for (std::size_t g = 0; g < coefficients.size(); ++g) {
      int slot = 0;
      for (int axis = 0; axis < 3; ++axis) {
        slot = slot * grid[axis] + (miller.at(3 * g + axis) + grid[axis]) % grid[axis];
      }
      box.at(slot) = coefficients[g];
    }
    for (const int n : grid) box = fourier_sum(box, n);
    components.emplace_back();
    for (const Complex value : box) components.back().push_back(value.real());
  }
  return components;
}

std::vector<Field> read_npy(const std::string& path, int components, const Grid& grid) {
  const std::string file = read_file(path);
  const std::size_t start = 10 + elements<std::uint16_t>(file.substr(8, 2)).at(0);
  const std::size_t bytes = points(grid) * sizeof(double);

  std::string header = "{'descr': '<f8', 'fortran_order': False, 'shape': (" + std::to_string(components);
  for (const int n : grid) header += ", " + std::to_string(n);
  header += "), }";
  header.resize(start - 11, ' ');
  if (file.substr(0, 8) != std::string("\x93NUMPY\1\0", 8) || file.substr(10, start - 10) != header + "\n" ||
      start % 64 != 0 || file.size() != start + components * bytes) {
    throw std::runtime_error("unexpected header or length: " + file.substr(10, start - 10));
  }
  std::vector<Field> fields(components);
  for (int i = 0; i < components; ++i) fields[i] = elements<double>(file.substr(start + i * bytes, bytes));
  return fields;
}

double relative_error(const Field& actual, const Field& expected) {
  double error = 0;
  double size = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    error = std::hypot(error, actual.at(i) - expected[i]);
    size = std::hypot(size, expected[i]);
  }
  return error / size;
}

}  // namespace test
