#include "planewave/gpu/sphere.hpp"

#include <algorithm>
#include <numeric>

#include "planewave/gpu/planner.hpp"

namespace psk::planewave {

WindowTables::WindowTables(const Context& context, const Box& box, const Sites& sites, bool pruned) {
  const Window z = window_of(box, z_axis, pruned);
  const Window y = window_of(box, y_axis, pruned);
  const Window x = window_of(box, x_axis, pruned);
  const int sector = columns_per_sector(box.real_bytes());
  const int pitch = round_up(x.width, sector);

  // Neighbours that share a sector of the slab share their interval.
  std::vector<Interval> interval_of(pitch);
  for (const Site& site : sites.list) {
    Interval& interval = interval_of[(site.h[x_axis] - x.first) / sector * sector];
    const int at = site.h[y_axis] - y.first;
    const int first = interval.count == 0 ? at : smaller<int>(interval.first, at);
    const int end = larger(interval.first + interval.count, at + 1);
    interval = {static_cast<unsigned short>(first), static_cast<unsigned short>(end - first)};
  }
  for (int i = 0; i < pitch; ++i) interval_of[i] = interval_of[i - i % sector];

  std::vector<ColumnPlace> place_of;
  std::vector<int> column_at(Index{y.width} * pitch);
  for (int row = 0; row < y.width; ++row) {
    for (int i = 0; i < pitch; ++i) {
      if (row < interval_of[i].first || row >= interval_of[i].first + interval_of[i].count) continue;
      column_at[row * pitch + i] = static_cast<int>(place_of.size());
      place_of.push_back({static_cast<short>(i), static_cast<short>(row)});
    }
  }
  const int columns = tile_columns_of(box);
  tiles = ceil_div(static_cast<int>(place_of.size()), columns);
  place_of.resize(Index{tiles} * columns, {0, -1});

  std::vector<int> entry_of(place_of.size() * z.width, -1);
  for (const Site& site : sites.list) {
    const Index column = column_at[(site.h[y_axis] - y.first) * pitch + site.h[x_axis] - x.first];
    entry_of[(column / columns * z.width + site.h[z_axis] - z.first) * columns + column % columns] =
        site.entry;
  }
  std::vector<int> by_strip(tiles);
  std::iota(by_strip.begin(), by_strip.end(), 0);
  const auto strip_of = [&](Index tile) { return place_of[tile * columns].x / columns; };
  std::stable_sort(by_strip.begin(), by_strip.end(), [&](int a, int b) { return strip_of(a) < strip_of(b); });

  strips = {context, by_strip};
  intervals = {context, interval_of};
  places = {context, place_of};
  entries = {context, entry_of};
}

const WindowTables& GpuSphere::tables(const Context& context, bool pruned) const {
  const std::lock_guard<std::mutex> lock(mutex_);
  std::optional<WindowTables>& tables = tables_[pruned ? 1 : 0];
  if (!tables) tables.emplace(context, box_, sites_, pruned);
  return *tables;
}

const Table<int>& GpuSphere::points(const Context& context) const {
  const std::lock_guard<std::mutex> lock(mutex_);
  if (points_) return *points_;
  std::vector<int> point_of(Index{count} * (gamma ? 2 : 1), -1);
  for (const Site& site : sites_.list) {
    int point = 0;
    for (int axis = 0; axis < 3; ++axis)
      point = point * box_.extent[axis] + slot_of(site.h[axis], box_.extent[axis]);
    point_of[site.entry] = point;
  }
  return points_.emplace(context, point_of);
}

}  // namespace psk::planewave
