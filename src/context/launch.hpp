// Runs a functor (core/functor.hpp) over arrays of one shape, on the context's back end. The arrays come in
// the order of the functor's operands and have their types. The family's CPU and GPU files instantiate the
// functor.
#pragma once

#include "context/context.hpp"
#include "cpu/launch.hpp"
#include "gpu/tiling.hpp"

namespace psk {

// Plans a reduction on the GPU and takes its scratch memory.
gpu::Teams gpu_teams(Context& context, const gpu::Tiling& tiling, Index results, Index total_bytes);

template <class Map, class... Arrays>
void map(Context& context, const Map& functor, const Arrays&... arrays) {
  static_assert(sizeof...(Arrays) == Map::Operands::count);
  const Traversal traversal({&arrays...}, false);
  if (traversal.layout.size == 0) return;
  if constexpr (gpu::built) {
    if (context.on_gpu()) {
      const gpu::Tiling tiling(traversal.layout, gpu::lane_shape(typename Map::Operands{}));
      return gpu::map(context.queue(), functor, traversal, tiling);
    }
  }
  cpu::map(context.isa(), context.threads(), functor, traversal);
}

// One result, or one for each index of the first axis.
enum class Over { all, all_but_first };

template <class Reduction, class... Arrays>
void reduce(Context& context, Over axes, const Reduction& functor, const Arrays&... arrays) {
  static_assert(sizeof...(Arrays) == Reduction::Operands::count);
  const Traversal traversal({&arrays...}, axes == Over::all_but_first);
  if (traversal.results == 0) return;
  if constexpr (gpu::built) {
    if (context.on_gpu()) {
      const gpu::Tiling tiling(traversal.layout, gpu::lane_shape(typename Reduction::Operands{}));
      return gpu::reduce(context.queue(), functor, traversal, tiling,
                         gpu_teams(context, tiling, traversal.results, sizeof(typename Reduction::Total)));
    }
  }
  cpu::reduce(context.isa(), context.threads(), functor, traversal);
}

}  // namespace psk
