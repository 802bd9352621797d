// Exchange and the transforms, made of another library's FFT.
#pragma once

#include "planewave/problem.hpp"

namespace bench::exchange {

using planewave::Complex;
using planewave::Extents;
using planewave::Problem;

// For the bands of one sphere. Pointers are on the device, and arrays are dense with the last axis fastest.
class Peer {
 public:
  virtual ~Peer() = default;
  virtual void to_grid(Index bands, const Complex* psi, Complex* fields) = 0;
  // Leaves the fields as they are.
  virtual void to_sphere(Index bands, const Complex* fields, Complex* psi) = 0;
  // rho += sum_b w_b a_b conj(b_b)
  virtual void add_pair_density(Index bands, const Complex* a, const Complex* b, const double* weights,
                                Complex* rho) = 0;
  // sums_i = sum_j w_j phi_j IFFT[kernel FFT[conj(phi_j) psi_i]], with `bands` of each on the grid.
  virtual void sum_pairs(Index bands, const Complex* psi, const Complex* phi, const double* weights,
                         const double* kernel, Complex* sums) = 0;
};

// Transforms `batch` bands at a time, or as many pairs in a tile that is as near to square as can be. `batch`
// is a power of two that divides the number of bands; for pairs, the tile's sides do.
std::unique_ptr<Peer> cufft_peer(const Problem& waves, int batch);

// With a band or a pair on each thread. Bands reach the grid by a transform of the cleared field, or else
// by one out of a box whose zeros stay.
std::unique_ptr<Peer> fftw_peer(const Problem& waves, int threads, bool in_place);

}  // namespace bench::exchange
