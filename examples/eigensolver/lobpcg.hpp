// The lowest eigenvalues of T + V + V_nl by LOBPCG. Bands stay on the context's device; only matrices of the
// size of the block go to the host.
#pragma once

#include <algorithm>
#include <complex>
#include <cstddef>
#include <optional>
#include <psikern/psikern.hpp>
#include <stdexcept>
#include <vector>

using Complex = std::complex<double>;

extern "C" void zhegv_(const int* type, const char* job, const char* triangle, const int* n, Complex* a,
                       const int* lda, Complex* b, const int* ldb, double* values, Complex* work,
                       const int* work_size, double* real_work, int* info, std::size_t, std::size_t);

// Solves h c = value s c in the first n rows and columns of matrices of the given size. The solutions replace
// the rows of h. Fails if the basis is linearly dependent.
inline bool diagonalize(int n, int size, std::vector<Complex>& h, std::vector<Complex> s,
                        std::vector<double>& values) {
  const int type = 1, work_size = 2 * n;
  std::vector<Complex> work(work_size);
  std::vector<double> real_work(3 * n);
  int info = 0;
  zhegv_(&type, "V", "U", &n, h.data(), &size, s.data(), &size, values.data(), work.data(), &work_size,
         real_work.data(), &info, 1, 1);
  return info == 0;
}

// V_nl = sum |beta_i> D_ij <beta_j|
struct Nonlocal {
  psikern::atoms atoms;
  psikern::buffer<Complex> forms;  // (channel, G)
  psikern::view<const double> d;   // (atom, n, n)
};

struct Hamiltonian {
  psikern::sphere sphere;
  psikern::view<const double> kinetic;    // (G)
  psikern::view<const double> potential;  // (n1, n2, n3)
  std::optional<Nonlocal> nonlocal;
};

// Improves the bands in `start` until the lowest `wanted` have residuals below `tolerance`.
inline std::vector<double> lobpcg(psikern::context& ctx, const Hamiltonian& hamiltonian,
                                  psikern::view<const Complex> start, int wanted, double tolerance) {
  const int bands = static_cast<int>(start.extent(0)), size = 3 * bands;
  const std::int64_t plane_waves = start.extent(1);

  // The basis holds the bands x, their preconditioned residuals w and their last steps p.
  psikern::buffer<Complex> basis(ctx, {size, plane_waves}), h_basis(ctx, {size, plane_waves}),
      step(ctx, {bands, plane_waves});
  psikern::buffer<Complex> matrix(ctx, {size, size});
  psikern::buffer<double> energies(ctx, bands), norms(ctx, bands), kinetic_energies(ctx, bands);
  const auto block = [&](psikern::buffer<Complex>& all, int which) {
    return all.view().slice(0, which * bands, bands);
  };
  const auto x = block(basis, 0), w = block(basis, 1);
  const auto apply = [&](int which) {
    psikern::apply_potential(ctx, hamiltonian.sphere, hamiltonian.potential, block(basis, which),
                             block(h_basis, which), {hamiltonian.kinetic});
    if (const std::optional<Nonlocal>& v = hamiltonian.nonlocal) {
      psikern::apply_nonlocal(ctx, v->atoms, v->forms, v->d, block(basis, which), block(h_basis, which),
                              {1, 1});
    }
  };
  const auto overlaps = [&](psikern::buffer<Complex>& kets) {
    psikern::gemm(ctx, 1, kets, psikern::conjugated(psikern::transposed(basis)), 0, matrix);
    return matrix.download(ctx);
  };

  psikern::copy(ctx, start, x);
  apply(0);
  for (int iteration = 0; iteration < 200; ++iteration) {
    // Rayleigh-Ritz. The basis grows by a block in each of the first steps, and loses p if it is dependent.
    const std::vector<Complex> h = overlaps(h_basis), s = overlaps(basis);
    std::vector<Complex> solutions = h;
    std::vector<double> values(size);
    int used = bands * std::min(iteration + 1, 3);
    while (!diagonalize(used, size, solutions, s, values)) {
      solutions = h;
      used -= bands;
      if (used == 0) throw std::runtime_error("the bands are linearly dependent");
    }
    matrix.upload(ctx, solutions.data(), matrix.size());
    energies.upload(ctx, values.data(), bands);

    // p = the part of the new bands that comes from w and p; x = the rest + p.
    const auto mix = matrix.view().slice(0, 0, bands);
    for (psikern::buffer<Complex>* all : {&basis, &h_basis}) {
      psikern::gemm(ctx, 1, mix.slice(1, bands, used - bands), all->view().slice(0, bands, used - bands), 0,
                    step);
      psikern::copy(ctx, step, block(*all, 2));
      psikern::gemm(ctx, 1, mix.slice(1, 0, bands), block(*all, 0), 1, step);
      psikern::copy(ctx, step, block(*all, 0));
    }

    psikern::band_residual(ctx, block(h_basis, 0), x, energies, w, norms);
    if (psikern::min_max(ctx, norms.view().slice(0, 0, wanted)).max < tolerance) {
      values.resize(wanted);
      return values;
    }

    psikern::band_kinetic_energy(ctx, hamiltonian.kinetic, x, kinetic_energies);
    psikern::band_precondition_teter(ctx, w, hamiltonian.kinetic, kinetic_energies);
    psikern::band_normalize(ctx, w, norms);
    apply(1);
  }
  throw std::runtime_error("LOBPCG did not converge");
}
