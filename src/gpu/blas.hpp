// cuBLAS, loaded on first use.
#pragma once

#include <map>

#include "core/blas_product.hpp"
#include "gpu/runtime.hpp"

namespace psk::gpu {

// cuBLAS works in scratch memory, since it would otherwise add allocations to a captured graph. The limits
// are the least that it advises, and what it asks for on Hopper.
constexpr Index least_workspace = Index{16} << 10;
constexpr Index best_workspace = Index{32} << 20;
constexpr Index workspace_alignment = 256;

// A handle that queues its work on one stream. One thread uses it at a time.
class Blas {
 public:
  // Handles by the identity of their CUDA context, which a reset changes.
  using Handles = std::multimap<unsigned long long, void*>;

  explicit Blas(const Queue& queue);
  // The handle's work must have ended.
  ~Blas();
  Blas(const Blas&) = delete;
  Blas& operator=(const Blas&) = delete;

  void set_workspace(void* workspace, Index bytes) const;
  void gemm(const blas::Product& product) const;

 private:
  Handles::node_type node_;  // so that giving it back allocates nothing
};

}  // namespace psk::gpu
