#include "planewave/gpu/compiled.hpp"

namespace psk::planewave {

CompiledKernels::CompiledKernels(const Context& context, const Shape& chosen, bool pruned,
                                 const std::string& cubin)
    : FusedKernels(context, chosen, pruned, context.queue().limits->multiprocessors),
      module_(context.queue(), cubin),
      columns_forward_(
          module_.function("columns_forward", shape.column_threads, shape.column_shared_bytes())),
      planes_(module_.function("planes", shape.plane_threads, shape.plane_shared_bytes())),
      columns_back_(module_.function("columns_back", shape.column_threads, shape.column_shared_bytes())) {}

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
