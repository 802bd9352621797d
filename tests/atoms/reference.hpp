// The formulas of psikern/c/atoms.h, written out, with the standard library's special functions.
#pragma once

#include "psikern/atoms.hpp"
#include "support/values.hpp"

namespace test {

using Direction3 = std::array<double, 3>;
constexpr double half_turn = 3.141592653589793238463;

double real_harmonic(int l, int m, const Direction3& vector);

// Lagrange's polynomial through four points, or the spline from a dense solution of its conditions.
class Curve {
 public:
  Curve(std::vector<double> table, double step, psikern::interpolation kind);
  double operator()(double q) const;

 private:
  std::vector<double> table_, curvature_;
  double step_;
};

// Arrays are dense, with the last axis fastest.
struct Crystal {
  // Atoms of any species anywhere, and Miller indices of which no two are equal or opposite. Most lists have
  // G = 0.
  Crystal(Random& random, std::vector<int> counts, Index atom_count, Index wave_count,
          const psikern::atoms_options& chosen = {});

  psikern::atoms plan(const psikern::context& ctx) const {
    return {ctx,      psikern::view(positions.data(), {atoms, 3}), species,
            channels, psikern::view(miller.data(), {waves, 3}),    options};
  }

  Index channels_of(Index atom) const { return channels[species[atom]]; }
  Index first_form(Index atom) const;
  Index first_projector(Index atom) const;
  Wide phase(Index atom, Index g) const;
  bool is_origin(Index g) const {
    return miller[3 * g] == 0 && miller[3 * g + 1] == 0 && miller[3 * g + 2] == 0;
  }
  // conj(f) psi, as a term of a sum over G.
  Wide term(Wide f, Wide psi, Index g) const;

  std::vector<Wide> project(const std::vector<Wide>& forms, const std::vector<Wide>& psi, Index rows) const;
  std::vector<Wide> expand(const std::vector<Wide>& forms, const std::vector<Wide>& projections,
                           Index rows) const;

  // `leading` are the axes of the matrices before (atom, n, n).
  std::vector<Wide> apply(const std::vector<Wide>& matrices, const std::vector<Index>& leading, Index n,
                          const std::vector<Wide>& projections, Index bands, Index spins) const;
  std::vector<Wide> density_matrices(const std::vector<Wide>& projections, const std::vector<Wide>& weights,
                                     Index spins, const std::vector<Index>& leading, Index n) const;
  // Whether element `at` of matrices (..., atom, n, n) belongs to two channels.
  bool is_used(Index at, Index n) const {
    return std::max(at % n, at / n % n) < channels_of(at / (n * n) % atoms);
  }

  psikern::atoms_options options;
  std::vector<int> channels, species, miller;
  std::vector<double> positions;
  Index atoms, waves, forms_count = 0, projectors = 0, widest = 0;
};

// Random labels, signs and tables for a crystal.
struct Charges {
  Charges(Random& random, const Crystal& crystal, int highest_l, psikern::interpolation kind);

  psikern::augmentation plan(const psikern::atoms& atoms) const {
    return {atoms,         cell, psikern::view(labels.data(), {signs.size(), 3}),
            tables_view(), step, {interpolation, signs}};
  }
  psikern::view<const double> tables_view() const { return {tables.data(), {kinds, degrees, pairs, points}}; }

  // Q(a, i, j, G) for n channels, from the addition theorem and Fejer's quadrature.
  std::vector<Wide> functions(const Crystal& crystal, Index n) const;

  static constexpr Index pairs = 6, points = 12;
  psikern::lattice cell = {5, 0.5, 0, -1, 6, 0.25, 0.5, 1, -7};
  psikern::interpolation interpolation;
  Index kinds, degrees;
  double step = 0;
  std::vector<int> labels, signs;
  std::vector<double> tables;
};

}  // namespace test
