#include "reference.hpp"

#include <cmath>
#include <complex>
#include <cstdint>

#include "hdf5_editor.hpp"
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

struct Coefficients {
  std::vector<std::int32_t> miller;
  std::vector<std::vector<double>> components;  // real and imaginary parts in turn
};

Coefficients read_dat(const std::string& path) {
  const std::vector<std::string> file = records(path);
  Coefficients stored = {elements<std::int32_t>(file.at(2)), {}};
  for (std::size_t i = 3; i < file.size(); ++i) stored.components.push_back(elements<double>(file[i]));
  return stored;
}

Coefficients read_hdf5(const std::string& path) {
  Hdf5Editor file(path, H5F_ACC_RDONLY);
  const std::vector<double> miller = file.read("MillerIndices");
  Coefficients stored = {{miller.begin(), miller.end()}, {}};
  for (const char* name : {"rhotot_g", "rhodiff_g", "m_x", "m_y", "m_z"}) {
    if (file.has(name)) stored.components.push_back(file.read(name));
  }
  return stored;
}

int slot(const std::int32_t* miller, int sign, const Grid& grid) {
  int index = 0;
  for (int axis = 0; axis < 3; ++axis)
    index = index * grid[axis] + (sign * miller[axis] + grid[axis]) % grid[axis];
  return index;
}

}  // namespace

std::vector<Field> stored_density(const std::string& path, const Grid& grid) {
  const Coefficients stored =
      std::filesystem::path(path).extension() == ".dat" ? read_dat(path) : read_hdf5(path);
  std::vector<Field> components;
  for (const std::vector<double>& parts : stored.components) {
    std::vector<Complex> box(points(grid));
    // The conjugates complete a half sphere, and a whole one overwrites them.
    for (const int sign : {-1, 1}) {
      for (std::size_t g = 0; g < parts.size() / 2; ++g) {
        box.at(slot(&stored.miller.at(3 * g), sign, grid)) = {parts[2 * g], sign * parts[2 * g + 1]};
      }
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
