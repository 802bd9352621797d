// The general path: whole boxes, transformed by cuFFT.
#pragma once

#include "planewave/gpu/device_path.hpp"

namespace psk::planewave {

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

 private:
  void transform(const Team& team, int sign, char* boxes, Index count) const;

  // Plan i takes plan_step^i boxes.
  static constexpr int plan_step = 4;
  static constexpr int most_plans = 4;
  static constexpr Index boxes_of(int plan) { return plan == 0 ? 1 : plan_step * boxes_of(plan - 1); }
  // What the first `plans` need.
  Index work_bytes(int plans) const;
  Index most_units() const;

  const BoxTransform* ffts_[most_plans] = {};
  int plans_ = 0;
  Index box_bytes_;
  const int* in_points_[2] = {};
  const int* out_points_ = nullptr;
};

}  // namespace psk::planewave
