// The GPU's baselines, whose settings are chosen at run time.
#pragma once

#include <functional>

#include "planewave/problem.hpp"

namespace bench::planewave {

// Works on the default stream. The bands of a call are a multiple of the batch.
class BatchedPipeline : public Pipeline {
 public:
  // The most points in the boxes of a batch that are worth their memory.
  virtual Index most_points() const = 0;
  // Comes before the first call.
  virtual void set_batch(int batch) = 0;
  // Choose the fastest kernels for this batch, and leave rubbish in the result.
  virtual void tune_density(double* /*rho*/) {}
  virtual void tune_potential(Complex* /*out*/) {}
  // The same calls as one CUDA graph, which serves until the settings change.
  virtual std::function<void()> graph_of(const std::function<void()>& calls) = 0;
};

// Clear, scatter, transform, then accumulate, or multiply, transform back and gather.
std::unique_ptr<Pipeline> cufft_pipeline(const Problem& problem);
// The same with a transform for each axis, the first on the occupied columns and the second on the occupied
// planes.
std::unique_ptr<Pipeline> pruned_cufft_pipeline(const Problem& problem);

// Three such passes of block transforms, with the scatter, the gather and the step in real space fused in.
// These are there if BENCH_WITH_CUFFTDX is defined.
bool cufftdx_serves(const Problem& problem);
std::unique_ptr<Pipeline> cufftdx_pipeline(const Problem& problem);

}  // namespace bench::planewave
