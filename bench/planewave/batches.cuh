// Takes a GPU baseline through the batches of a call, at once or into a graph.
#pragma once

#include <utility>

#include "gpu.hpp"
#include "planewave/cufft.cuh"
#include "planewave/gpu_pipelines.hpp"

namespace bench::planewave {

class CudaPipeline : public BatchedPipeline {
 public:
  explicit CudaPipeline(const Problem& problem) : p_(problem) {}

  void add_density(Index bands, double* rho) final {
    for (Index first = 0; first < bands; first += batch_) add_batch(psi(first), p_.weights + first, rho);
  }

  void apply_potential(Index bands, Complex* out) final {
    for (Index first = 0; first < bands; first += batch_)
      apply_to_batch(psi(first), reinterpret_cast<double2*>(out) + first * p_.plane_waves());
  }

  std::function<void()> graph_of(const std::function<void()>& calls) final {
    stream_ = capturing_stream();
    cudaStreamBeginCapture(stream_, cudaStreamCaptureModeRelaxed);
    try {
      calls();
    } catch (...) {
      end_capture();
      throw;
    }
    const std::shared_ptr<CUgraphExec_st> graph = end_capture();
    gpu::check_errors();
    return [graph] { cudaGraphLaunch(graph.get(), nullptr); };
  }

 protected:
  virtual void add_batch(const double2* psi, const double* weights, double* rho) = 0;
  virtual void apply_to_batch(const double2* psi, double2* out) = 0;

  const double2* psi(Index first) const {
    return reinterpret_cast<const double2*>(p_.psi) + first * p_.plane_waves();
  }

  const Problem& p_;
  int batch_ = 0;
  cudaStream_t stream_ = nullptr;

 private:
  // It outlives the plans that have been given it.
  static cudaStream_t capturing_stream() {
    static const cudaStream_t stream = [] {
      cudaStream_t made = nullptr;
      gpu::check_status(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking), "cudaStreamCreateWithFlags");
      return made;
    }();
    return stream;
  }

  std::shared_ptr<CUgraphExec_st> end_capture() {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t ready = nullptr;
    cudaStreamEndCapture(std::exchange(stream_, nullptr), &graph);
    if (graph == nullptr) return nullptr;
    cudaGraphInstantiate(&ready, graph, 0);
    cudaGraphDestroy(graph);
    return {ready, cudaGraphExecDestroy};
  }
};

}  // namespace bench::planewave
