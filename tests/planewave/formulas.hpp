// The operators by their formulas. Bands on the grid are (band, spin, point).
#pragma once

#include "planewave/reference.hpp"

namespace test {

struct Formulas {
  Triple box;
  Index spins = 1;

  Index points() const { return box[0] * box[1] * box[2]; }

  // rho + sum_b w_b u_b^+ sigma u_b, for as many components as rho has.
  Values plus_density(Values rho, const Values& weights, const Values& u) const;
  // (v + B.sigma) u, for a `v` of one or four components.
  Values times_potential(const Values& v, const Values& u) const;

  // `wavevectors` is (G, 3), and psi and the second result are on the sphere.
  Values plus_kinetic_density(Values tau, const Values& weights, const Waves& waves,
                              const Values& wavevectors, const Values& psi) const;
  Values kinetic_potential(const Values& v, const Waves& waves, const Values& wavevectors,
                           const Values& psi) const;

  // conj(phi_j) psi_i summed over spin, as (i, j, point).
  Values pair_products(const Values& psi, const Values& phi) const;
  // sum_j w_j phi_j potentials(i, j), without the sources of weight zero.
  Values sum_over_sources(const Values& potentials, const Values& phi, const Values& weights) const;
  // sum_j w_j phi_j IFFT[kernel FFT[conj(phi_j) psi_i]]
  Values exchange(const Values& psi, const Values& phi, const Values& weights, const Values& kernel) const;

  // kernel(-G), and the mean of that and kernel(G).
  Values mirrored(const Values& kernel) const;
  Values even_part(const Values& kernel) const;
};

// diagonal(G) psi(b, G)
Values times_diagonal(const Values& diagonal, Values psi);

// k + G in a random cell, as (G, 3). On a gamma sphere k is zero.
Values random_wavevectors(const Waves& waves, Random& random);

}  // namespace test
