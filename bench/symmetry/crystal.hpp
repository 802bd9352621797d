// Space groups, their Miller spheres, and tables for a whole Fourier box. The tests use them too.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstdint>
#include <set>
#include <tuple>
#include <vector>

#include "psikern/symmetry.hpp"

namespace crystal {

using Index = std::int64_t;
using Triple = std::array<int, 3>;
using Matrix = std::array<double, 9>;

struct Operation {
  std::array<int, 9> rotation;
  Triple twelfths;  // the translation
  int time_reversal;
};

inline bool operator<(const Operation& a, const Operation& b) {
  return std::tie(a.rotation, a.twelfths, a.time_reversal) <
         std::tie(b.rotation, b.twelfths, b.time_reversal);
}

constexpr std::array<int, 9> identity = {1, 0, 0, 0, 1, 0, 0, 0, 1};
constexpr std::array<int, 9> inversion = {-1, 0, 0, 0, -1, 0, 0, 0, -1};
constexpr std::array<int, 9> swap_xy = {0, 1, 0, 1, 0, 0, 0, 0, 1};

inline int wrapped(int value, int period) { return (value % period + period) % period; }

inline Operation operator*(const Operation& a, const Operation& b) {
  Operation result = {{}, a.twelfths, a.time_reversal ^ b.time_reversal};
  for (int i = 0; i < 3; ++i) {
    for (int k = 0; k < 3; ++k) {
      for (int j = 0; j < 3; ++j) result.rotation[3 * i + j] += a.rotation[3 * i + k] * b.rotation[3 * k + j];
      result.twelfths[i] = wrapped(result.twelfths[i] + a.rotation[3 * i + k] * b.twelfths[k], 12);
    }
  }
  return result;
}

// The arrays that a plan is made from.
struct Crystal {
  Matrix cell;
  std::vector<int> rotations;
  std::vector<double> translations;
  std::vector<int> time_reversal;

  Index order() const { return static_cast<Index>(time_reversal.size()); }

  psikern::symmetry plan(psikern::context& ctx, const std::vector<Triple>& miller) const {
    return {ctx,
            psikern::view<const double>(cell.data(), {3, 3}),
            psikern::view<const int>(rotations.data(), {order(), 3, 3}),
            psikern::view<const double>(translations.data(), {order(), 3}),
            time_reversal,
            psikern::view<const int>(reinterpret_cast<const int*>(miller.data()), {miller.size(), 3})};
  }

  // R^T h
  Triple image(Index g, const Triple& h) const {
    Triple result = {};
    for (int i = 0; i < 9; ++i) result[i % 3] += h[i / 3] * rotations[9 * g + i];
    return result;
  }

  // exp(-2 pi i h.t), for the exact twelfths.
  std::complex<double> phase(Index g, const Triple& h) const {
    int twelfths = 0;
    for (int i = 0; i < 3; ++i)
      twelfths += h[i] * static_cast<int>(std::lround(12 * translations[3 * g + i]));
    return std::polar(1.0, -M_PI * wrapped(twelfths, 12) / 6);
  }

  // det(C) C, with C the Cartesian rotation.
  Matrix spin_rotation(Index g) const {
    const Matrix dual = reciprocal();
    Matrix c = {};
    for (int ab = 0; ab < 9; ++ab) {
      for (int ij = 0; ij < 9; ++ij) {
        c[ab] += cell[ij / 3 * 3 + ab / 3] * rotations[9 * g + ij] * dual[ij % 3 * 3 + ab % 3];
      }
    }
    const double sign = determinant(c) > 0 ? 1 : -1;
    for (double& entry : c) entry *= sign;
    return c;
  }

  // The indices with |G| / (2 pi) below `radius`.
  std::vector<Triple> sphere(double radius) const {
    const Matrix dual = reciprocal();
    const auto reach = [&](std::size_t i) {
      return static_cast<int>(radius * std::hypot(cell[3 * i], cell[3 * i + 1], cell[3 * i + 2]));
    };
    const Triple most = {reach(0), reach(1), reach(2)};
    std::vector<Triple> miller;
    for (int h = -most[0]; h <= most[0]; ++h) {
      for (int k = -most[1]; k <= most[1]; ++k) {
        for (int l = -most[2]; l <= most[2]; ++l) {
          const auto g = [&](int a) { return h * dual[a] + k * dual[3 + a] + l * dual[6 + a]; };
          if (g(0) * g(0) + g(1) * g(1) + g(2) * g(2) < radius * radius) miller.push_back({h, k, l});
        }
      }
    }
    return miller;
  }

 private:
  static double cofactor(const Matrix& m, int entry) {
    const auto at = [&](int down, int right) { return m[(entry / 3 + down) % 3 * 3 + (entry + right) % 3]; };
    return at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
  }

  static double determinant(const Matrix& m) {
    return m[0] * cofactor(m, 0) + m[1] * cofactor(m, 1) + m[2] * cofactor(m, 2);
  }

  // Row i has the product 1 with lattice vector i, and 0 with the others.
  Matrix reciprocal() const {
    Matrix dual = {};
    for (int entry = 0; entry < 9; ++entry) dual[entry] = cofactor(cell, entry) / determinant(cell);
    return dual;
  }
};

// The identity comes first.
inline Crystal generate(const Matrix& cell, const std::vector<Operation>& generators) {
  std::vector<Operation> group = {{identity, {}, 0}};
  std::set<Operation> seen = {group[0]};
  Crystal result = {cell, {}, {}, {}};
  for (std::size_t g = 0; g < group.size(); ++g) {
    const Operation operation = group[g];
    for (const Operation& generator : generators) {
      if (seen.insert(operation * generator).second) group.push_back(operation * generator);
    }
    result.rotations.insert(result.rotations.end(), operation.rotation.begin(), operation.rotation.end());
    for (const int twelfths : operation.twelfths) result.translations.push_back(twelfths / 12.0);
    result.time_reversal.push_back(operation.time_reversal);
  }
  return result;
}

// 48 operations, half of them with a translation.
inline Crystal diamond() {
  return generate({0, 0.5, 0.5, 0.5, 0, 0.5, 0.5, 0.5, 0},
                  {{swap_xy, {}, 0}, {{0, 1, 0, 0, 0, 1, -1, -1, -1}, {}, 0}, {inversion, {3, 3, 3}, 0}});
}

// A cube of copies^3 simple cubic cells, whose neighbours have opposite spins if `time_reversal` is 1.
inline Crystal supercell(int copies, int time_reversal) {
  return generate({1, 0, 0, 0, 1, 0, 0, 0, 1}, {{swap_xy, {}, 0},
                                                {{0, 1, 0, 0, 0, 1, -1, 0, 0}, {}, 0},
                                                {{-1, 0, 0, 0, 1, 0, 0, 0, 1}, {}, 0},
                                                {identity, {12 / copies, 0, 0}, time_reversal}});
}

struct Tables {
  Index slots;
  std::vector<int> index;
  std::vector<int> multiplicity;
  std::vector<std::complex<double>> phase;
  std::vector<double> spin_rotations;

  Index classes() const { return static_cast<Index>(multiplicity.size()); }
};

inline int box_position(const Triple& h, int side) {
  return (wrapped(h[0], side) * side + wrapped(h[1], side)) * side + wrapped(h[2], side);
}

// The classes of a Fourier box of side^3 points, with a slot for every operation, as JDFTx keeps them.
inline Tables box_tables(const Crystal& crystal, int side) {
  Tables tables = {crystal.order(), {}, {}, {}, {}};
  const auto frequency = [&](int digit) { return 2 * digit > side ? digit - side : digit; };
  const int size = side * side * side;
  std::vector<bool> taken(size);
  for (int first = 0; first < size; ++first) {
    if (taken[first]) continue;
    const Triple h = {frequency(first / side / side), frequency(first / side % side),
                      frequency(first % side)};
    for (Index g = 0; g < crystal.order(); ++g) {
      const int position = box_position(crystal.image(g, h), side);
      taken[position] = true;
      tables.index.push_back(position);
      tables.phase.push_back(crystal.phase(g, h));
    }
    const auto end = tables.index.end();
    tables.multiplicity.push_back(static_cast<int>(std::count(end - tables.slots, end, first)));
  }
  for (Index g = 0; g < crystal.order(); ++g) {
    for (const double entry : crystal.spin_rotation(g)) tables.spin_rotations.push_back(entry);
  }
  return tables;
}

}  // namespace crystal
