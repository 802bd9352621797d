// The two libraries that serve a product.
#pragma once

#include "context/context.hpp"
#include "core/blas_product.hpp"
#include "gpu/blas.hpp"

namespace psk::blas {

using gpu::best_workspace;
using gpu::least_workspace;
using gpu::workspace_alignment;

void system_gemm(const Product& product);

// Loads the GPU's BLAS and makes the context's handle on first use.
void open_gpu_blas(Context& context, void* workspace, Index bytes);
void gpu_gemm(Context& context, const Product& product);

}  // namespace psk::blas
