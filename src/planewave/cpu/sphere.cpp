#include "planewave/cpu/sphere.hpp"

#include <climits>

namespace psk::planewave {
namespace {

constexpr int empty = -1;

// Appends the tables of one line whose index i is kept at place[i], or nowhere.
void add_line(const Line& line, const std::vector<int>& place, int zeros, int unwanted,
              std::vector<int>& reads, std::vector<int>& writes) {
  for (const int at : line.reading(place)) reads.push_back(at == empty ? zeros : at);
  for (const int at : line.writing_back(place)) writes.push_back(at == empty ? unwanted : at);
}

}  // namespace

CpuSphere::CpuSphere(const Box& box, const Sites& sites, const Line& along_y, const Line& along_x)
    : Sphere(sites) {
  std::vector<Site> columns;
  entries_.reserve(sites.list.size());
  for (const Site& site : sites.list) {
    if (columns.empty() || site.h[y_axis] != columns.back().h[y_axis] ||
        site.h[x_axis] != columns.back().h[x_axis]) {
      columns.push_back(site);
      column_start_.push_back(static_cast<int>(entries_.size()));
    }
    entries_.push_back({site.entry, slot_of(site.h[z_axis], box.extent[z_axis])});
  }
  column_start_.push_back(static_cast<int>(entries_.size()));

  const int ny = box.extent[y_axis];
  const int nx = box.extent[x_axis];
  layout_.columns = static_cast<int>(columns.size());
  // Odd pitches spread strided accesses over the sets of the caches.
  layout_.slab_elements = round_up(layout_.columns, max_lanes) + 3;
  layout_.line_pitch = ny | 1;
  if (Index{nx + 2} * layout_.line_pitch > INT_MAX)
    refuse("a plane of ", nx, " by ", ny, " points is too large");

  std::vector<int> line_at(nx, empty);
  for (int column = 0; column < layout_.columns; ++layout_.lines) {
    const int h = columns[column].h[x_axis];
    line_at[slot_of(h, nx)] = layout_.lines * layout_.line_pitch;
    std::vector<int> column_at(ny, empty);
    for (; column < layout_.columns && columns[column].h[x_axis] == h; ++column) {
      column_at[slot_of(columns[column].h[y_axis], ny)] = column;
    }
    add_line(along_y, column_at, layout_.slab_elements - 2, layout_.slab_elements - 1, y_reads_, y_writes_);
  }
  const int zero_line = layout_.lines * layout_.line_pitch;
  add_line(along_x, line_at, zero_line, zero_line + layout_.line_pitch, x_reads_, x_writes_);

  layout_.column_start = column_start_.data();
  layout_.entries = entries_.data();
  layout_.y_reads = y_reads_.data();
  layout_.y_writes = y_writes_.data();
  layout_.x_reads = x_reads_.data();
  layout_.x_writes = x_writes_.data();
}

}  // namespace psk::planewave
