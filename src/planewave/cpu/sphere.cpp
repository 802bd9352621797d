#include "planewave/cpu/sphere.hpp"

#include <algorithm>

namespace psk::planewave {
namespace {

constexpr int empty = -1;

struct Column {
  const Site* begin;
  const Site* end;
  int index;  // in a slab
};

// By x, then y.
std::vector<Column> columns_of(const Sites& sites) {
  std::vector<Column> columns;
  for (const Site& site : sites.list) {
    const Site* const last = columns.empty() ? nullptr : columns.back().begin;
    if (last == nullptr || site.h[y_axis] != last->h[y_axis] || site.h[x_axis] != last->h[x_axis]) {
      columns.push_back({&site, &site, 0});
    }
    ++columns.back().end;
  }
  return columns;
}

// Columns that follow each other in a slab should share the cache lines of their coefficients, whatever order
// the caller keeps those in. So they go by the entry nearest to z = 0, with mirror images in reverse.
std::vector<Column*> in_slab_order(std::vector<Column>& columns, int count) {
  std::vector<std::pair<int, Column*>> keyed;
  keyed.reserve(columns.size());
  for (Column& column : columns) {
    const Site* const central = std::min_element(column.begin, column.end, [](const Site& a, const Site& b) {
      return magnitude(a.h[z_axis]) < magnitude(b.h[z_axis]);
    });
    keyed.emplace_back(central->entry < count ? central->entry : count - 1 - central->entry, &column);
  }
  std::sort(keyed.begin(), keyed.end());
  std::vector<Column*> order(keyed.size());
  std::transform(keyed.begin(), keyed.end(), order.begin(), [](const auto& pair) { return pair.second; });
  return order;
}

// Appends the tables of one line whose index i is kept at place[i], or nowhere.
void add_line(const Stages& stages, const std::vector<int>& place, int zeros, int unwanted,
              std::vector<int>& reads, std::vector<int>& writes) {
  const std::size_t start = reads.size();
  reads.resize(start + place.size());
  writes.resize(start + place.size());
  fill_tables(
      stages, static_cast<int>(place.size()), [&](int i) { return place[i]; }, zeros, unwanted, &reads[start],
      &writes[start]);
}

}  // namespace

CpuSphere::CpuSphere(const Box& box, const Sites& sites, const Stages& along_y, const Stages& along_x)
    : Sphere(sites) {
  const int ny = box.extent[y_axis];
  const int nx = box.extent[x_axis];
  std::vector<Column> columns = columns_of(sites);
  layout_ = sized_layout(box, static_cast<int>(columns.size()));
  layout_.gamma = sites.gamma;
  for (const Axis axis : {z_axis, y_axis, x_axis}) {
    layout_.narrow[axis] = std::all_of(sites.list.begin(), sites.list.end(), [&](const Site& site) {
      return in_narrow_line(site.h[axis], box.extent[axis]);
    });
  }

  entries_.reserve(sites.list.size());
  for (Column* column : in_slab_order(columns, count)) {
    column->index = static_cast<int>(column_start_.size());
    column_start_.push_back(static_cast<int>(entries_.size()));
    for (const Site* site = column->begin; site != column->end; ++site) {
      const bool mirrored = site->entry >= count;
      entries_.push_back({mirrored ? site->entry - count : site->entry, mirrored,
                          static_cast<unsigned>(slot_of(site->h[z_axis], box.extent[z_axis]))});
    }
  }
  column_start_.push_back(static_cast<int>(entries_.size()));
  entries_.resize(entries_.size() + entries_ahead);

  std::vector<int> line_at(nx, empty);
  for (auto column = columns.begin(); column != columns.end(); ++layout_.lines) {
    const int h = column->begin->h[x_axis];
    line_at[slot_of(h, nx)] = layout_.lines * layout_.line_pitch;
    std::vector<int> column_at(ny, empty);
    for (; column != columns.end() && column->begin->h[x_axis] == h; ++column) {
      column_at[slot_of(column->begin->h[y_axis], ny)] = column->index;
    }
    add_line(along_y, column_at, layout_.slab_elements - 2, layout_.slab_elements - 1, y_reads_, y_writes_);
  }
  const int zero_line = layout_.lines * layout_.line_pitch;
  add_line(along_x, line_at, zero_line, zero_line + layout_.line_pitch, x_reads_, x_writes_);
  for (int i = 0; i < nx; ++i) {
    const int line = line_at[slot_of(-along_x.list[0].reads[i] / steps_per_element, nx)];
    x_returns_.push_back((line == empty ? zero_line + layout_.line_pitch : line) * steps_per_element);
  }

  layout_.column_start = column_start_.data();
  layout_.entries = entries_.data();
  layout_.y_reads = y_reads_.data();
  layout_.y_writes = y_writes_.data();
  layout_.x_reads = x_reads_.data();
  layout_.x_writes = x_writes_.data();
  layout_.x_returns = x_returns_.data();
}

}  // namespace psk::planewave
