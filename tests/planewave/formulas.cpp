#include "planewave/formulas.hpp"

namespace test {
namespace {

std::pair<Wide, Wide> times_pauli(Index axis, Wide up, Wide down) {
  const Wide i(0, 1);
  if (axis == 0) return {down, up};
  if (axis == 1) return {-i * down, i * up};
  return {up, -down};
}

Index size_of(const Values& values) { return static_cast<Index>(values.size()); }

// body(band, point, position of the first spin component, position of the last)
template <class Body>
void for_points(const Formulas& f, const Values& u, Body body) {
  const Index points = f.points();
  for (Index band = 0; band < size_of(u) / (f.spins * points); ++band) {
    for (Index r = 0; r < points; ++r)
      body(band, r, band * f.spins * points + r, ((band + 1) * f.spins - 1) * points + r);
  }
}

// The diagonal of d/dx along an axis.
Values derivative(const Values& wavevectors, Index axis) {
  Values diagonal;
  for (Index i = axis; i < size_of(wavevectors); i += 3) diagonal.push_back(Wide(0, 1) * wavevectors[i]);
  return diagonal;
}

}  // namespace

Values Formulas::plus_density(Values rho, const Values& weights, const Values& u) const {
  for_points(*this, u, [&](Index band, Index r, Index up, Index down) {
    const double w = weights[band].real();
    if (w == 0) return;
    rho[r] += w * (std::norm(u[up]) + (spins == 2 ? std::norm(u[down]) : 0));
    for (Index axis = 0; axis < 3 && size_of(rho) > points(); ++axis) {
      const auto [top, bottom] = times_pauli(axis, u[up], u[down]);
      rho[(axis + 1) * points() + r] += w * (std::conj(u[up]) * top + std::conj(u[down]) * bottom);
    }
  });
  return rho;
}

Values Formulas::times_potential(const Values& v, const Values& u) const {
  Values product(u.size());
  for_points(*this, u, [&](Index, Index r, Index up, Index down) {
    product[up] = v[r] * u[up];
    product[down] = v[r] * u[down];
    for (Index axis = 0; axis < 3 && size_of(v) > points(); ++axis) {
      const auto [top, bottom] = times_pauli(axis, u[up], u[down]);
      product[up] += v[(axis + 1) * points() + r] * top;
      product[down] += v[(axis + 1) * points() + r] * bottom;
    }
  });
  return product;
}

Values Formulas::plus_kinetic_density(Values tau, const Values& weights, const Waves& waves,
                                      const Values& wavevectors, const Values& psi) const {
  for (Index axis = 0; axis < 3; ++axis)
    tau = plus_density(tau, weights, sum_waves(waves, times_diagonal(derivative(wavevectors, axis), psi)));
  return tau;
}

Values Formulas::kinetic_potential(const Values& v, const Waves& waves, const Values& wavevectors,
                                   const Values& psi) const {
  Values result(psi.size());
  for (Index axis = 0; axis < 3; ++axis) {
    const Values d = derivative(wavevectors, axis);
    const Values flux = times_potential(v, sum_waves(waves, times_diagonal(d, psi)));
    const Values divergence = times_diagonal(d, project_on_waves(waves, flux));
    for (std::size_t i = 0; i < result.size(); ++i) result[i] -= divergence[i];
  }
  return result;
}

Values Formulas::pair_products(const Values& psi, const Values& phi) const {
  const Index n = points();
  const Index targets = size_of(psi) / (spins * n);
  const Index sources = size_of(phi) / (spins * n);
  Values products(targets * sources * n);
  for (Index pair = 0; pair < targets * sources; ++pair) {
    for (Index spin = 0; spin < spins; ++spin) {
      const Wide* const target = &psi[(pair / sources * spins + spin) * n];
      const Wide* const source = &phi[(pair % sources * spins + spin) * n];
      for (Index r = 0; r < n; ++r) products[pair * n + r] += std::conj(source[r]) * target[r];
    }
  }
  return products;
}

Values Formulas::sum_over_sources(const Values& potentials, const Values& phi, const Values& weights) const {
  const Index n = points();
  const Index sources = size_of(weights);
  const Index pairs = size_of(potentials) / n;
  Values sums(pairs / sources * spins * n);
  for (Index pair = 0; pair < pairs; ++pair) {
    const double w = weights[pair % sources].real();
    for (Index spin = 0; spin < spins && w != 0; ++spin) {
      Wide* const sum = &sums[(pair / sources * spins + spin) * n];
      const Wide* const source = &phi[(pair % sources * spins + spin) * n];
      for (Index r = 0; r < n; ++r) sum[r] += w * source[r] * potentials[pair * n + r];
    }
  }
  return sums;
}

Values Formulas::exchange(const Values& psi, const Values& phi, const Values& weights,
                          const Values& kernel) const {
  if (weights.empty()) return Values(psi.size());
  Waves every_slot = {box, {}};
  for (Index at = 0; at < points(); ++at) every_slot.miller.push_back(point_of(box, at));
  const Values spectra = project_on_waves(every_slot, pair_products(psi, phi));
  return sum_over_sources(sum_waves(every_slot, times_diagonal(kernel, spectra)), phi, weights);
}

Values Formulas::mirrored(const Values& kernel) const {
  Values result;
  for (Index at = 0; at < points(); ++at) result.push_back(kernel[slot(box, point_of(box, at), -1)]);
  return result;
}

Values Formulas::even_part(const Values& kernel) const {
  Values result = mirrored(kernel);
  for (Index at = 0; at < points(); ++at) result[at] = (result[at] + kernel[at]) / 2.0;
  return result;
}

Values times_diagonal(const Values& diagonal, Values psi) {
  for (std::size_t i = 0; i < psi.size(); ++i) psi[i] *= diagonal[i % diagonal.size()];
  return psi;
}

Values random_wavevectors(const Waves& waves, Random& random) {
  const std::vector<double> reciprocal = random.values<double>(9);
  const std::vector<double> k = waves.gamma ? std::vector<double>(3) : random.values<double>(3);
  Values wavevectors;
  for (const Triple& h : waves.miller) {
    for (int axis = 0; axis < 3; ++axis) {
      double part = k[axis];
      for (int row = 0; row < 3; ++row) part += static_cast<double>(h[row]) * reciprocal[3 * row + axis];
      wavevectors.emplace_back(part);
    }
  }
  return wavevectors;
}

}  // namespace test
