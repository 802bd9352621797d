#pragma once

#include "planewave/gpu_pipelines.hpp"
#include "planewave/operands.hpp"

namespace bench::planewave {

// A GPU's baseline on the first `bands` bands, with its fastest batch, and as a graph if that is faster.
Contender at_best_settings(Operands& operands, const std::string& name, BatchedPipeline& pipeline,
                           Index bands);

}  // namespace bench::planewave
