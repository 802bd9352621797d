#pragma once

#include <mutex>
#include <optional>

#include "context/memory.hpp"
#include "planewave/gpu/shape.hpp"
#include "planewave/plans.hpp"

namespace psk::planewave {

// A sphere inside one window. The columns of each x form a single interval in y that takes in any holes.
struct WindowTables {
  WindowTables(const Context& context, const Box& box, const Sites& sites, bool pruned);

  int tiles;
  Table<Interval> intervals;
  Table<ColumnPlace> places;
  Table<int> strips;
  Table<int> entries;
};

// Tables are made when first asked for: most spheres only ever need one set.
class GpuSphere : public Sphere {
 public:
  GpuSphere(const Box& box, Sites sites) : Sphere(sites), box_(box), sites_(std::move(sites)) {}

  const WindowTables& tables(const Context& context, bool pruned) const;
  // The point of the box (z, y, x) of each entry; negative for the mirror image of G = 0.
  const Table<int>& points(const Context& context) const;

 private:
  Box box_;
  Sites sites_;
  mutable std::mutex mutex_;
  mutable std::optional<WindowTables> tables_[2];
  mutable std::optional<Table<int>> points_;
};

}  // namespace psk::planewave
