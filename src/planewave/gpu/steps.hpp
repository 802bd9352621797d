// Small steps around the transforms. Each is called as at<Real, Stored>(i) for every i below its size().
#pragma once

#include <variant>

#include "planewave/gpu/box_steps.hpp"
#include "planewave/gpu/fused_steps.hpp"
#include "planewave/plans.hpp"

namespace psk::planewave {

template <class Known, int First = 0, bool Done = First == kernel_count>
struct WithKernelSteps {
  using Type = Known;
};

template <class... Known, int First>
struct WithKernelSteps<std::variant<Known...>, First, false> {
  static constexpr auto kernel = static_cast<Kernel>(First);
  using More = std::conditional_t<
      traits_of(kernel).pairs(),
      std::variant<Known..., PairDensities<kernel>, SumPairs<kernel, false>, SumPairs<kernel, true>>,
      std::variant<Known..., InRealSpace<kernel>>>;
  using Type = typename WithKernelSteps<More, First + 1>::Type;
};

using Step =
    WithKernelSteps<std::variant<Unpack, Restack, AddPartialSums, FillTurnTable, FindIntervals,
                                 FindLiveColumns, Scatter, Gather, CopyCoulomb, MultiplyByCoulomb>>::Type;

inline Extents extents_of(const Box& box) {
  return {box.extent[z_axis], box.extent[y_axis], box.extent[x_axis]};
}

void launch_step(const gpu::Queue& queue, const Box& box, const Step& step);

}  // namespace psk::planewave
