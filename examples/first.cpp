// Normalises two bands, builds their density, and counts its electrons.
#include <cmath>
#include <complex>
#include <iostream>
#include <psikern/psikern.hpp>

int main() try {
  auto ctx = psikern::context::cpu();  // nothing else changes for psikern::context::cuda(0, nullptr)

  const int miller[] = {0, 0, 0, 1, 0, 0, 0, -1, 2};  // three plane waves
  const psikern::grid grid(ctx, {8, 9, 10});
  const psikern::sphere sphere(grid, psikern::view(miller, {3, 3}));

  psikern::buffer<std::complex<double>> psi(ctx, {2, 3}, {1, {0, 2}, 3, {4, -1}, 0, 5});  // (band, G)
  psikern::buffer<double> norms(ctx, {2});
  psikern::band_normalize(ctx, psi, norms);

  const psikern::buffer<double> occupations(ctx, {2}, {2, 1});
  psikern::buffer<double> rho(ctx, {8, 9, 10});
  psikern::accumulate_density(ctx, sphere, psi, occupations, rho);

  const double electrons = psikern::sum(ctx, rho).real() / static_cast<double>(rho.size());
  std::cout << "electrons: " << electrons << "\n";
  return std::abs(electrons - 3) < 1e-12 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
