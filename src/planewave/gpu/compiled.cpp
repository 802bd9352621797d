#include "planewave/gpu/compiled.hpp"

namespace psk::planewave {

CompiledKernels::CompiledKernels(const Context& context, const Shape& chosen, bool pruned,
                                 const std::string& column_cubin, const std::string& plane_cubin)
    : FusedKernels(context, chosen, pruned, context.queue().limits->multiprocessors),
      column_module_(context.queue(), column_cubin),
      plane_module_(context.queue(), plane_cubin),
      columns_forward_(
          column_module_.function("columns_forward", shape.column_threads, shape.column_shared_bytes())),
      planes_(plane_module_.function("planes", shape.plane_threads, shape.plane_shared_bytes())),
      columns_back_(
          column_module_.function("columns_back", shape.column_threads, shape.column_shared_bytes())) {}

void CompiledKernels::launch_columns(const Context& context, bool back, Index blocks,
                                     const ColumnArguments& arguments) const {
  (back ? columns_back_ : columns_forward_).launch(context.queue(), blocks, &arguments);
}

void CompiledKernels::launch_planes(const Context& context, Index blocks,
                                    const PlaneArguments& arguments) const {
  planes_.launch(context.queue(), blocks, &arguments);
}

void CompiledKernels::launch(const Context& context, const AddPartialSums& step) const {
  launch_step(context.queue(), shape.real_bytes == 4, step);
}

void CompiledKernels::launch(const Context& context, const Unpack& step) const {
  launch_step(context.queue(), shape.real_bytes == 4, step);
}

}  // namespace psk::planewave
