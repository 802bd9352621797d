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

// Each call takes the first `bands` bands.
class Pipeline {
 public:
  virtual ~Pipeline() = default;
  virtual void add_density(Index bands, double* rho) = 0;
  virtual void apply_potential(Index bands, Complex* out) = 0;
};

// Clear, scatter, transform, then accumulate, or multiply, transform back and gather; `batch` bands at a
// time.
std::unique_ptr<Pipeline> cufft_pipeline(const Problem& problem, int batch);
// The same with a band on each thread.
std::unique_ptr<Pipeline> fftw_pipeline(const Problem& problem, int threads);
// `teams` bands at a time, each on `threads` threads of SpFFT's own.
std::unique_ptr<Pipeline> spfft_pipeline(const Problem& problem, int teams, int threads);

}  // namespace bench::planewave
