// The fused path: the passes as launches of one shape's kernels.
#pragma once

#include "planewave/gpu/device_path.hpp"
#include "planewave/gpu/planner.hpp"
#include "planewave/gpu/variant.hpp"

namespace psk::planewave {

// The parts of a table that starts at `memory`, and its size.
std::pair<TurnTable, Index> turn_table(const Shape& shape, const void* memory);

EntrySet entries_of(const Job& job);
// Those that the planes of this shape need besides.
EntrySet line_entries(const Shape& shape);

class FusedPath final : public DevicePath {
 public:
  FusedPath(Context& user, const Device& runner, const Box& geometry, const Job& work, const Variant& variant,
            Pruning pruning);

  const char* name() const override;
  Index slab_bytes(Side side, int function) const override;
  bool in_place() const override;
  Needs needs(Index unit_bytes) const override { return {unit_bytes + sheet_bytes(), 0, 0, max_batch}; }
  Batching choose_batching(Index unit_bytes, Index budget) override;

  void columns_in(const Team& team, const ColumnWork& work) const override;
  void planes(const Team& team) const override;
  void columns_out(const Team& team, const ColumnWork& work) const override;
  void pairs_out(const Team& team) const override;
  void turn(const Team& team) const override;
  void pairs_in(const Team& team) const override;
  void end(char* shared) const override;

 private:
  Index plane_blocks() const { return Index{range_} * shape_.parts(); }
  // Of one unit.
  Index sheet_bytes() const;
  void split_planes(const Team& team, PlaneArguments arguments) const;
  double rounds(Index blocks) const;
  int source_groups(Index targets, double cost_of_several) const;
  ColumnArguments column_arguments(const ColumnWork& work, const WindowTables& tables, int side) const;
  PlaneArguments plane_arguments(const Team& team, int groups) const;

  const Variant& variant_;
  const Shape& shape_;
  Pruning pruning_;
  Index resident_;  // plane blocks
  int range_;       // planes in a launch; the fewest, until the batching is chosen
  const WindowTables* in_[2] = {};
  const WindowTables* out_ = nullptr;
  int groups_ = 1;
};

}  // namespace psk::planewave
