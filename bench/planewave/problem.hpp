// A box of the plane-wave list with its data, and the pipelines that psikern is compared with.
#pragma once

#include <array>
#include <complex>
#include <memory>
#include <string>
#include <vector>

#include "random.hpp"

namespace bench::planewave {

using Complex = std::complex<double>;
using Extents = std::array<Index, 3>;

// Pointers are on the device; everything is dense with the last axis fastest.
struct Problem {
  Extents extents;
  std::vector<int> miller;  // (plane wave, 3)
  std::vector<int> slots;   // of each plane wave in the box
  const Complex* psi;
  const double* weights;
  const double* v;

  Index points() const { return extents[0] * extents[1] * extents[2]; }
  Index plane_waves() const { return static_cast<Index>(slots.size()); }
};

// The Miller indices h for which sum (h_i / n_i)^2 is small enough to keep, with no data. They are in
// lexicographic order, so G = 0 is in the middle and the list read backwards is that of -G.
template <class Keep>
Problem plane_waves_in(const Extents& n, Keep keep) {
  Problem problem = {n, {}, {}, nullptr, nullptr, nullptr};
  const auto part = [&](Index h, int axis) {
    return static_cast<double>(h * h) / static_cast<double>(n[axis] * n[axis]);
  };
  const Extents most = {(n[0] - 1) / 2, (n[1] - 1) / 2, (n[2] - 1) / 2};
  for (Index a = -most[0]; a <= most[0]; ++a) {
    for (Index b = -most[1]; b <= most[1]; ++b) {
      if (!keep(part(a, 0) + part(b, 1))) continue;
      for (Index c = -most[2]; c <= most[2]; ++c) {
        if (!keep(part(a, 0) + part(b, 1) + part(c, 2))) continue;
        for (const Index h : {a, b, c}) problem.miller.push_back(static_cast<int>(h));
        problem.slots.push_back(
            static_cast<int>(((a + n[0]) % n[0] * n[1] + (b + n[1]) % n[1]) * n[2] + (c + n[2]) % n[2]));
      }
    }
  }
  return problem;
}

// That of bands, which spans half of each axis.
inline Problem ellipsoid_in(const Extents& n) {
  return plane_waves_in(n, [](double square) { return 16 * square <= 1; });
}

// That of a density, which spans the box.
inline Problem inscribed_ellipsoid_in(const Extents& n) {
  return plane_waves_in(n, [](double square) { return 4 * square <= 1; });
}

// Each call takes the first `bands` bands.
class Pipeline {
 public:
  virtual ~Pipeline() = default;
  virtual void add_density(Index bands, double* rho) = 0;
  virtual void apply_potential(Index bands, Complex* out) = 0;
};

// On each thread a band is scattered into a cleared box, and transformed whole.
std::unique_ptr<Pipeline> fftw_pipeline(const Problem& problem, int threads);
// A band on each thread, which skips the empty columns and lines, and finishes one plane at a time.
std::unique_ptr<Pipeline> pruned_fftw_pipeline(const Problem& problem, int threads);
// `teams` bands at a time, each on `threads` threads of SpFFT's own.
std::unique_ptr<Pipeline> spfft_pipeline(const Problem& problem, int teams, int threads);

}  // namespace bench::planewave
