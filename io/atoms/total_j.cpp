#include "atoms/total_j.hpp"

#include <cmath>

namespace io {
namespace {

// The share of the complex harmonic Y_l^mu, with the sign (-1)^mu, in the real one Y_lm.
std::complex<double> complex_share(int m, int mu) {
  if (std::abs(mu) != std::abs(m)) return 0;
  if (m == 0) return 1;
  const double sign = mu > 0 && mu % 2 != 0 ? -1 : 1;
  return sign * std::sqrt(0.5) * (m > 0 ? std::complex<double>(1) : std::complex<double>(0, mu > 0 ? -1 : 1));
}

// L.sigma is ((Lz, L-), (L+, -Lz)), and keeps mu + the spin's z.
std::complex<double> l_dot_sigma(int l, int m, int s, int m2, int s2) {
  std::complex<double> sum = 0;
  for (int from = -l; from <= l; ++from) {
    const int to = from + s - s2;
    const double element = s == s2 ? (1 - 2 * s) * from : std::sqrt(l * (l + 1) - from * to);
    sum += std::conj(complex_share(m, to)) * element * complex_share(m2, from);
  }
  return sum;
}

}  // namespace

std::complex<double> onto_total_j(int l, double j, int m, int s, int m2, int s2) {
  const double one = m == m2 && s == s2 ? 1 : 0;
  if (j == 0) return one;
  const std::complex<double> coupling = l_dot_sigma(l, m, s, m2, s2);
  return (j > l ? (l + 1) * one + coupling : l * one - coupling) / (2.0 * l + 1);
}

}  // namespace io
