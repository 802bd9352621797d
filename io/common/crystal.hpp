// Geometry, in bohr.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

namespace io {

using Vector = std::array<double, 3>;
using Matrix = std::array<Vector, 3>;     // rows
using Box = std::array<std::int64_t, 3>;  // grid points along each lattice vector
using Miller = std::array<std::int32_t, 3>;

constexpr double two_pi = 6.283185307179586476925;

inline std::int64_t point_count(const Box& box) { return box[0] * box[1] * box[2]; }

inline double dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

inline Vector cross(const Vector& a, const Vector& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

inline Vector scaled(const Vector& a, double factor) { return {a[0] * factor, a[1] * factor, a[2] * factor}; }

// M x
inline Vector product(const Matrix& m, const Vector& x) { return {dot(m[0], x), dot(m[1], x), dot(m[2], x)}; }

// M^T x: the sum of x[i] times row i.
inline Vector combine_rows(const Matrix& m, const Vector& x) {
  Vector sum = {};
  for (int i = 0; i < 3; ++i) sum[i] = x[0] * m[0][i] + x[1] * m[1][i] + x[2] * m[2][i];
  return sum;
}

inline double determinant(const Matrix& m) { return dot(m[0], cross(m[1], m[2])); }

struct Atom {
  std::string species;
  Vector position;        // Cartesian
  int atomic_number = 0;  // 0 if it is not known
};

// x' = R x + t on fractional coordinates. R holds integers.
struct Operation {
  Matrix rotation;
  Vector translation;
  bool time_reversal;
};

struct Crystal {
  Matrix cell;  // a1, a2, a3
  std::vector<Atom> atoms;
  std::vector<Operation> operations;

  double volume() const { return std::abs(determinant(cell)); }

  // b1, b2, b3, with a_i . b_j = 2 pi delta_ij.
  Matrix reciprocal_cell() const {
    const double factor = two_pi / determinant(cell);
    return {scaled(cross(cell[1], cell[2]), factor), scaled(cross(cell[2], cell[0]), factor),
            scaled(cross(cell[0], cell[1]), factor)};
  }

  Vector fractional(const Vector& position) const {
    return scaled(product(reciprocal_cell(), position), 1 / two_pi);
  }
};

}  // namespace io
