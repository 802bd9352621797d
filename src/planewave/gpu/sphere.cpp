#include "planewave/gpu/sphere.hpp"

#include <algorithm>
#include <numeric>

#include "planewave/butterfly.hpp"
#include "planewave/constants.hpp"

namespace psk::planewave {

namespace {

// body(member, site)
template <class Body>
void for_sites(const std::vector<Sites>& members, const Body& body) {
  for (std::size_t member = 0; member < members.size(); ++member) {
    for (const Site& site : members[member].list) body(static_cast<Index>(member), site);
  }
}

Bounds reach_of(const std::vector<Sites>& members) {
  Bounds reach = {};
  for (const Sites& sites : members) reach = wider(reach, sites.reach);
  return reach;
}

}  // namespace

WindowTables::WindowTables(const Context& context, const Box& box, const std::vector<Sites>& members,
                           const Bounds& bounds) {
  const Window z = window_of(box, z_axis, bounds);
  const Window y = window_of(box, y_axis, bounds);
  const Window x = window_of(box, x_axis, bounds);
  const int sector = columns_per_sector(box.real_bytes());
  const int pitch = round_up(x.width, sector);

  // Neighbours that share a sector of the slab share their interval.
  std::vector<Interval> interval_of(pitch);
  for_sites(members, [&](Index /*member*/, const Site& site) {
    Interval& interval = interval_of[(site.h[x_axis] - x.first) / sector * sector];
    const int at = site.h[y_axis] - y.first;
    const int first = interval.count == 0 ? at : smaller<int>(interval.first, at);
    const int end = larger(interval.first + interval.count, at + 1);
    interval = {static_cast<unsigned short>(first), static_cast<unsigned short>(end - first)};
  });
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

  std::vector<int> entry_of(members.size() * place_of.size() * z.width, -1);
  for_sites(members, [&](Index member, const Site& site) {
    const Index column = column_at[(site.h[y_axis] - y.first) * pitch + site.h[x_axis] - x.first];
    const Index tile = member * tiles + column / columns;
    entry_of[(tile * z.width + site.h[z_axis] - z.first) * columns + column % columns] = site.entry;
  });
  std::vector<int> by_strip(tiles);
  std::iota(by_strip.begin(), by_strip.end(), 0);
  const auto strip_of = [&](Index tile) { return place_of[tile * columns].x / columns; };
  std::stable_sort(by_strip.begin(), by_strip.end(), [&](int a, int b) { return strip_of(a) < strip_of(b); });

  const Index at[] = {bundle_.add(by_strip), bundle_.add(interval_of), bundle_.add(place_of),
                      bundle_.add(entry_of)};
  bundle_.upload(context);
  strips = bundle_.at<int>(at[0]);
  intervals = bundle_.at<Interval>(at[1]);
  places = bundle_.at<ColumnPlace>(at[2]);
  entries = bundle_.at<int>(at[3]);
}

BoxTables::BoxTables(const Context& context, const Box& box, const std::vector<Sites>& members,
                     const Sphere& sphere) {
  const Index count = sphere.count;
  std::vector<BoxEntry> all(members.size() * count * (sphere.gamma ? 2 : 1), {0, -1});
  for_sites(members, [&](Index member, const Site& site) {
    int point = 0;
    for (int axis = 0; axis < 3; ++axis)
      point = point * box.extent[axis] + slot_of(site.h[axis], box.extent[axis]);
    all[member * count + site.entry] = {site.entry, point};
  });
  for (auto first = all.begin(); first != all.end(); first += count)
    std::sort(first, first + count, [](BoxEntry a, BoxEntry b) { return a.point < b.point; });
  std::vector<Complex<double>> phase_of(box.extent[z_axis]);
  for (Index z = 0; z < box.extent[z_axis]; ++z)
    phase_of[z] = unit_root(box.bound[z_axis] * z, box.extent[z_axis]);

  const Index at[] = {bundle_.add(all), bundle_.add(in_precision(phase_of, box.single))};
  bundle_.upload(context);
  entries = bundle_.at<BoxEntry>(at[0]);
  phases = bundle_.at<char>(at[1]);
}

GpuSphere::GpuSphere(const Box& box, Sites sites)
    : Sphere(sites), reach(sites.reach), bounds(bounds_for(box, reach)), box_(box) {
  members_.push_back(std::move(sites));
}

GpuSphere::GpuSphere(const Box& box, std::vector<Sites> members, int room)
    : Sphere(room),
      reach(reach_of(members)),
      bounds(bounds_for(box, reach)),
      box_(box),
      members_(std::move(members)) {}

const WindowTables& GpuSphere::tables(const Context& context, const Bounds& of_window) const {
  const std::lock_guard<std::mutex> lock(mutex_);
  return tables_.try_emplace(of_window, context, box_, members_, of_window).first->second;
}

const BoxTables& GpuSphere::box_tables(const Context& context) const {
  const std::lock_guard<std::mutex> lock(mutex_);
  return box_tables_ ? *box_tables_ : box_tables_.emplace(context, box_, members_, *this);
}

}  // namespace psk::planewave
