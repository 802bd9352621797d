// The general path: boxes that cuFFT transforms. Where the spheres are within the grid's bound along z, their
// planes are moved together, and only those are transformed along x and y.
#pragma once

#include "gpu/fft.hpp"
#include "planewave/gpu/device_path.hpp"

namespace psk::planewave {

// All the transforms that the path may ask of a device.
std::vector<gpu::FftShape> transform_shapes(const Box& box);

class GeneralPath final : public DevicePath {
 public:
  GeneralPath(Context& user, const Device& runner, const Box& geometry, const Job& work);

  const char* name() const override { return "general"; }
  Index slab_bytes(Side /*side*/, int /*function*/) const override { return box_bytes_; }
  bool in_place() const override { return true; }
  Needs needs(Index unit_bytes) const override;
  Batching choose_batching(Index unit_bytes, Index budget) override;

  void columns_in(const Team& team, const ColumnWork& work) const override;
  void planes(const Team& team) const override;
  void columns_out(const Team& team, const ColumnWork& work) const override;
  void pairs_out(const Team& team) const override;
  void turn(const Team& team) const override;
  void pairs_in(const Team& team) const override;
  void end(char* shared) const override;

 private:
  Index largest_group() const { return Index{1} << (sizes_ - 1); }
  // What the transforms of the first `sizes` sizes of a group need.
  Index work_bytes(int sizes) const;
  Index most_units() const;
  Index most_padding() const;
  Index sums_bytes() const;
  Index padded(Index slabs, Index room) const;
  Boxes boxes_at(char* slabs, const Units& units, Batch batch) const;
  void transform(const Team& team, int sign, char* slabs, Index count) const;

  const BoxTransforms& transforms_;
  Index box_bytes_;
  int sizes_;  // groups have 1, 2, 4 ... slabs
  bool pruned_;
  Index sums_ = 1;  // of a density, which let more threads work on a small box
  Index room_ = 0;  // for slabs, in the scratch memory of one function
  const BoxTables* in_[2] = {};
  const BoxTables* out_ = nullptr;
};

}  // namespace psk::planewave
