// The slots that a sphere occupies, from either form of the caller's list.
#include <algorithm>
#include <numeric>

#include "planewave/box.hpp"

namespace psk::planewave {
namespace {

using Miller = std::array<Index, 3>;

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

// miller_of(row) gives the indices of a row of `list`, in the caller's axes.
template <class MillerOf>
Sites sites_of(const Box& box, const Array& list, bool gamma, MillerOf miller_of) {
  const Index most = gamma ? (box.points() + 1) / 2 : box.points();
  if (list.extent[0] > most)
    refuse(Fault::shape, list, " has ", list.extent[0], " ", piece::rows(list.name),
           ", but the grid has room for ", most);

  Sites sites = {{}, static_cast<int>(list.extent[0]), -1, gamma, {}};
  sites.list.reserve(Index{sites.count} * (gamma ? 2 : 1));
  for (int row = 0; row < sites.count; ++row) {
    const Miller h = miller_of(row);
    Site site = {{}, row};
    for (int axis = 0; axis < 3; ++axis) {
      site.h[axis] = wrapped(h[box.caller_axis[axis]], box.extent[axis]);
      sites.reach[axis] = larger(sites.reach[axis], magnitude(site.h[axis]));
    }
    sites.list.push_back(site);
    if (gamma && h == Miller{}) {
      sites.origin = row;
    } else if (gamma) {
      for (int axis = 0; axis < 3; ++axis) site.h[axis] = wrapped(-site.h[axis], box.extent[axis]);
      sites.list.push_back({site.h, sites.count + row});
    }
  }

  sort_sites(box, sites.list);
  const auto clash = std::adjacent_find(sites.list.begin(), sites.list.end(),
                                        [](const Site& a, const Site& b) { return a.h == b.h; });
  if (clash == sites.list.end()) return sites;
  const auto text_of = [&](const Site& site) {
    const int row = site.entry % sites.count;
    return Message::of(row == site.entry ? "" : "the mirror image of ",
                       list.rank == 2 ? piece::row(list.name, row) : piece::entry(list.name, row), " ",
                       tuple_text(3, miller_of(row).data()));
  };
  refuse(list.rank == 2 ? Message::of("in ", list, ", ") : Message(), text_of(clash[0]), " and ",
         text_of(clash[1]), " fall in the same slot of the grid");
}

}  // namespace

Sites checked_sites(const Box& box, const Array& miller, bool gamma) {
  require_dtype(miller, {Dtype::i32, Dtype::i64});
  require_rank(miller, 2);
  require_extent(miller, 1, 3, "three indices for each plane wave");
  return sites_of(box, miller, gamma, [&](Index row) {
    Miller h = {};
    for (int axis = 0; axis < 3; ++axis)
      h[axis] = miller.integer_at(row * miller.stride[0] + axis * miller.stride[1]);
    return h;
  });
}

Sites sites_at_offsets(const Box& box, const Array& offsets, int base, bool gamma) {
  require_dtype(offsets, {Dtype::i32, Dtype::i64});
  require_rank(offsets, 1);
  require_base(base);
  return sites_of(box, offsets, gamma, [&](Index row) {
    const Index offset = offsets.integer_at(row * offsets.stride[0]);
    if (offset < base || offset - base >= box.padded_points()) {
      refuse(piece::entry(offsets.name, row), " is ", offset, ", expected ", base, " to ",
             box.padded_points() - 1 + base);
    }
    Miller h = {};
    for (int axis = 0; axis < 3; ++axis) {
      const Index slot = (offset - base) / box.flat_stride(axis) % box.padded[axis];
      if (slot >= box.caller_extent(axis))
        refuse(piece::entry(offsets.name, row), " is ", offset, ", which lies in the padding of the grid");
      h[axis] = wrapped(slot, static_cast<int>(box.caller_extent(axis)));
    }
    return h;
  });
}

}  // namespace psk::planewave
