#include "planewave/box.hpp"

#include <algorithm>
#include <numeric>

namespace psk::planewave {
namespace {

constexpr Index max_points = (Index{1} << 31) - 1;

std::array<Index, 3> miller_row(const Array& miller, Index row) {
  std::array<Index, 3> h = {};
  for (int axis = 0; axis < 3; ++axis)
    h[axis] = miller.integer_at(row * miller.stride[0] + axis * miller.stride[1]);
  return h;
}

int wrapped(Index h, int extent) {
  const int slot = slot_of(h, extent);
  return 2 * slot >= extent ? slot - extent : slot;
}

// Stable counting sorts by z, y and x in turn.
void sort_sites(const Box& box, std::vector<Site>& sites) {
  std::vector<Site> sorted(sites.size());
  for (const Axis axis : {z_axis, y_axis, x_axis}) {
    const int half = box.extent[axis] / 2;
    std::vector<int> start(box.extent[axis] + 1);
    for (const Site& site : sites) ++start[site.h[axis] + half + 1];
    std::partial_sum(start.begin(), start.end(), start.begin());
    for (const Site& site : sites) sorted[start[site.h[axis] + half]++] = site;
    sites.swap(sorted);
  }
}

Message entry_text(const Array& miller, int entry) {
  const Index row = entry % miller.extent[0];
  return Message::of(row == entry ? "" : "the mirror image of ", piece::row(miller.name, row), " ",
                     tuple_text(3, miller_row(miller, row).data()));
}

}  // namespace

Index rough_part(Index n, int largest) {
  for (int factor = 2; factor <= largest; ++factor) {
    while (n % factor == 0) n /= factor;
  }
  return n;
}

bool Box::smooth() const { return rough_part(points(), 13) == 1; }

Box checked_box(const Index* extents, const psikern_grid_options& options) {
  dereference(extents, "extents");
  for (int axis = 0; axis < 3; ++axis) {
    if (extents[axis] < 1 || extents[axis] > max_extent) {
      refuse(piece::entry("extents", axis), " is ", extents[axis], ", expected 1 to ", max_extent);
    }
    if (options.miller_bound[axis] < 0)
      refuse(piece::entry("options.miller_bound", axis), " is ", options.miller_bound[axis]);
  }
  if (extents[0] * extents[1] * extents[2] > max_points) {
    refuse("the ", piece::name("extents"), " ", tuple_text(3, extents), " give more than ", max_points,
           " points");
  }
  if (options.precision != 0 && options.precision != PSIKERN_FLOAT32 &&
      options.precision != PSIKERN_FLOAT64) {
    refuse(piece::name("options.precision"), " is ", options.precision,
           ", expected PSIKERN_FLOAT32 or PSIKERN_FLOAT64");
  }

  Box box = {};
  box.single = options.precision == PSIKERN_FLOAT32;
  box.caller_axis = options.first_axis_fastest != 0 ? std::array{2, 1, 0} : std::array{0, 1, 2};
  if (extents[1] > extents[box.caller_axis[z_axis]])
    std::swap(box.caller_axis[z_axis], box.caller_axis[y_axis]);
  for (int axis = 0; axis < 3; ++axis) {
    const int n = box.extent[axis] = static_cast<int>(extents[box.caller_axis[axis]]);
    const int given = options.miller_bound[box.caller_axis[axis]];
    box.bound[axis] = given == 0 ? n / 4 + 1 : smaller(given, n);
  }
  return box;
}

Sites checked_sites(const Box& box, const Array& miller, bool gamma) {
  require_dtype(miller, {Dtype::i32, Dtype::i64});
  require_rank(miller, 2);
  require_extent(miller, 1, 3, "three indices for each plane wave");
  const Index most = gamma ? (box.points() + 1) / 2 : box.points();
  if (miller.extent[0] > most)
    refuse(Fault::shape, miller, " has ", miller.extent[0], " ", piece::rows(miller.name),
           ", but the grid has room for ", most);

  Sites sites = {{}, static_cast<int>(miller.extent[0]), -1, gamma, true};
  sites.list.reserve(Index{sites.count} * (gamma ? 2 : 1));
  for (int row = 0; row < sites.count; ++row) {
    const std::array<Index, 3> h = miller_row(miller, row);
    Site site = {{}, row};
    for (int axis = 0; axis < 3; ++axis) {
      site.h[axis] = wrapped(h[box.caller_axis[axis]], box.extent[axis]);
      if (magnitude(site.h[axis]) > box.bound[axis]) sites.within_bound = false;
    }
    sites.list.push_back(site);
    if (gamma && h == std::array<Index, 3>{}) {
      sites.origin = row;
    } else if (gamma) {
      for (int axis = 0; axis < 3; ++axis) site.h[axis] = wrapped(-site.h[axis], box.extent[axis]);
      sites.list.push_back({site.h, sites.count + row});
    }
  }

  sort_sites(box, sites.list);
  const auto clash = std::adjacent_find(sites.list.begin(), sites.list.end(),
                                        [](const Site& a, const Site& b) { return a.h == b.h; });
  if (clash != sites.list.end()) {
    refuse("in ", miller, ", ", entry_text(miller, clash[0].entry), " and ",
           entry_text(miller, clash[1].entry), " fall in the same slot of the grid");
  }
  return sites;
}

}  // namespace psk::planewave
