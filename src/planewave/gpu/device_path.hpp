// What the fused and the general path share.
#pragma once

#include "planewave/gpu/device.hpp"
#include "planewave/gpu/sphere.hpp"

namespace psk::planewave {

class DevicePath : public Path {
 public:
  void unpack(const Team& /*team*/, const ColumnWork& work) const final {
    launch(Unpack{work.out, work.units, work.batch, work.packed});
  }

 protected:
  DevicePath(Context& user, const Device& runner, const Box& geometry, const Job& work)
      : context(user), device(runner), box(geometry), job(work), traits(traits_of(work.kernel)) {}

  void launch(const Step& step) const { device.launch(context, step); }

  // From slabs of `points` potentials each; see SumPairs.
  template <bool ForSources>
  void sum_pairs(const Team& team, Index points, unsigned run = 1, unsigned used = 1) const {
    if (ForSources && !job.pairs.mutual) return;
    with_kernel<true>(job.kernel, [&](auto tag) {
      launch(
          SumPairs<decltype(tag)::value, ForSources>{job.pairs, team.batch, team.in[0], points, run, used});
    });
  }

  Field partial_sums(char* memory, Index count) const {
    return dense_fields(memory, box.extent[z_axis], box.extent[y_axis], box.extent[x_axis], job.field, count);
  }

  void add_partial_sums(char* memory, Index count) const {
    if (count > 0)
      launch(
          AddPartialSums{partial_sums(memory, count), static_cast<int>(count), job.field, extents_of(box)});
  }

  // Paired bands leave the z pass unscaled, with each slab as a unit, and are parted afterwards.
  static ColumnWork packing(ColumnWork work) {
    if (work.packed == nullptr) return work;
    work.out = work.out.packing_into(work.packed);
    work.batch = {0, work.batch.count * work.units.directions};
    work.units.directions = 1;
    return work;
  }

  static const GpuSphere& on_gpu(const Sphere* sphere) { return static_cast<const GpuSphere&>(*sphere); }

  Context& context;
  const Device& device;
  const Box& box;
  const Job& job;
  KernelTraits traits;
};

}  // namespace psk::planewave
