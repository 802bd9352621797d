// The baseline: SpFFT's distributed transform, which gives each rank some columns and some planes of the box.
#pragma once

#include <mpi.h>

#include <algorithm>
#include <spfft/spfft.hpp>

#include "clones.hpp"
#include "planewave/problem.hpp"

namespace bench::mpi {

using planewave::Complex;

// One rank's part of a problem. Its planes are a range along the first axis.
struct Part {
  planewave::Extents extents;
  std::vector<int> miller;
  Index first_plane, planes;

  Index waves() const { return static_cast<Index>(miller.size()) / 3; }
  Index plane_points() const { return extents[1] * extents[2]; }
};

class SpfftRanks {
 public:
  // With a batch of several bands, SpFFT overlaps the messages of one with the arithmetic of another.
  SpfftRanks(const Part& part, SpfftExchangeType exchange, int batch)
      : part_(part), units_(batch, SPFFT_PU_HOST) {
    std::vector<int> miller = part.miller;
    for (std::size_t i = 0; i < miller.size(); i += 3) std::swap(miller[i], miller[i + 2]);
    const auto n = [&](int axis) { return static_cast<int>(part.extents[axis]); };
    for (int i = 0; i < batch; ++i) {
      transforms_.emplace_back(1, MPI_COMM_WORLD, exchange, SPFFT_PU_HOST, SPFFT_TRANS_C2C, n(2), n(1), n(0),
                               static_cast<int>(part.planes), static_cast<int>(part.waves()),
                               SPFFT_INDEX_TRIPLETS, miller.data());
    }
  }

  // `rho` and `v` are this rank's planes.
  void add_density(Index bands, const Complex* psi, const double* weights, double* rho) {
    for (Index first = 0; first < bands; first += batch()) {
      const int count = to_grid(psi, first, bands);
      for (int i = 0; i < count; ++i) add_squares(box(i), weights[first + i], rho);
    }
  }

  void apply_potential(Index bands, const Complex* psi, const double* v, Complex* out) {
    std::vector<SpfftScalingType> scalings(batch(), SPFFT_FULL_SCALING);
    std::vector<double*> results(batch());
    for (Index first = 0; first < bands; first += batch()) {
      const int count = to_grid(psi, first, bands);
      for (int i = 0; i < count; ++i) {
        multiply(v, box(i));
        results[i] = reinterpret_cast<double*>(out + (first + i) * part_.waves());
      }
      spfft::multi_transform_forward(count, transforms_.data(), units_.data(), results.data(),
                                     scalings.data());
    }
  }

 private:
  int batch() const { return static_cast<int>(transforms_.size()); }
  Complex* box(int i) { return reinterpret_cast<Complex*>(transforms_[i].space_domain_data(SPFFT_PU_HOST)); }

  int to_grid(const Complex* psi, Index first, Index bands) {
    std::vector<const double*> inputs;
    for (Index band = first; band < std::min(first + batch(), bands); ++band)
      inputs.push_back(reinterpret_cast<const double*>(psi + band * part_.waves()));
    const int count = static_cast<int>(inputs.size());
    spfft::multi_transform_backward(count, transforms_.data(), inputs.data(), units_.data());
    return count;
  }

  BENCH_FOR_EACH_ISA void add_squares(const Complex* values, double weight, double* rho) const {
    const Index points = part_.planes * part_.plane_points();
    for (Index i = 0; i < points; ++i)
      rho[i] += weight * (values[i].real() * values[i].real() + values[i].imag() * values[i].imag());
  }

  BENCH_FOR_EACH_ISA void multiply(const double* v, Complex* values) const {
    const Index points = part_.planes * part_.plane_points();
    for (Index i = 0; i < points; ++i) values[i] *= v[i];
  }

  const Part& part_;
  std::vector<SpfftProcessingUnitType> units_;
  std::vector<spfft::Transform> transforms_;
};

}  // namespace bench::mpi
