#pragma once

#include "gpu/module.hpp"
#include "planewave/gpu/fused.hpp"

namespace psk::planewave {

// The fused kernels of one shape, loaded on the current device.
class CompiledKernels : public FusedKernels {
 public:
  CompiledKernels(const Context& context, const Shape& chosen, bool pruned, const std::string& column_cubin,
                  const std::string& plane_cubin);

 private:
  void launch_columns(const Context& context, bool back, Index blocks,
                      const ColumnArguments& arguments) const override;
  void launch_planes(const Context& context, Index blocks, const PlaneArguments& arguments) const override;
  void launch(const Context& context, const AddPartialSums& step) const override;
  void launch(const Context& context, const Unpack& step) const override;

  gpu::Module column_module_, plane_module_;
  gpu::Function columns_forward_, planes_, columns_back_;
};

}  // namespace psk::planewave
