#pragma once

#include <vector>

#include "planewave/cpu/passes.hpp"
#include "planewave/plans.hpp"

namespace psk::planewave {

// Owns the tables of a CpuLayout.
class CpuSphere : public Sphere {
 public:
  CpuSphere(const Box& box, const Sites& sites, const Stages& along_y, const Stages& along_x);

  const CpuLayout& layout() const { return layout_; }

 private:
  std::vector<int> column_start_;
  std::vector<ColumnEntry> entries_;
  std::vector<int> y_reads_, y_writes_, x_reads_, x_writes_, x_returns_;
  CpuLayout layout_ = {};
};

}  // namespace psk::planewave
