#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "context/memory.hpp"
#include "planewave/gpu/box_steps.hpp"
#include "planewave/gpu/planner.hpp"
#include "planewave/plans.hpp"

namespace psk::planewave {

// Spheres inside one window. They share their columns, and those of each x form a single interval in y that
// takes in any holes.
class WindowTables {
 public:
  WindowTables(const Context& context, const Box& box, const std::vector<Sites>& members,
               const Bounds& bounds);

  int tiles;
  const Interval* intervals;
  const ColumnPlace* places;
  const int* strips;
  const int* entries;

 private:
  Bundle bundle_;
};

// What the general path needs.
class BoxTables {
 public:
  BoxTables(const Context& context, const Box& box, const std::vector<Sites>& members, const Sphere& sphere);

  // For each member the plane waves, and then any mirror images, both in the order of their points.
  const BoxEntry* entries;
  const void* phases;  // exp(2 pi i bound z / nz), for the grid's bound along z and in its precision

 private:
  Bundle bundle_;
};

// Tables are made when first asked for: most spheres only ever need one set.
class GpuSphere : public Sphere {
 public:
  GpuSphere(const Box& box, Sites sites);
  // One that stands for a set.
  GpuSphere(const Box& box, std::vector<Sites> members, int room);

  const WindowTables& tables(const Context& context, const Bounds& of_window) const;
  const BoxTables& box_tables(const Context& context) const;

  const Bounds reach;
  const Bounds bounds;  // of its own window

 private:
  Box box_;
  std::vector<Sites> members_;
  mutable std::mutex mutex_;
  mutable std::map<Bounds, WindowTables> tables_;
  mutable std::optional<BoxTables> box_tables_;
};

}  // namespace psk::planewave
