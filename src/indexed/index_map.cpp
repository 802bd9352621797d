#include "indexed/index_map.hpp"

#include <limits>

#include "indexed/grouping.hpp"

namespace psk::indexed {

IndexList index_list(const Array& indices) {
  require_rank(indices, 1);
  require_dtype(indices, {Dtype::i32, Dtype::i64});
  return {indices.data, indices.stride[0], indices.dtype == Dtype::i64};
}

IndexMap::IndexMap(const Context& context, const Array& indices, Index length, int base)
    : device_(context.device()), length_(length) {
  const IndexList given = index_list(indices);
  if (length < 0) refuse(piece::name("length"), " is ", length);
  require_base(base);
  count_ = indices.extent[0];
  std::vector<Index> places(count_);
  for (Index i = 0; i < count_; ++i) {
    if (given[i] < base || given[i] - base >= length) {
      refuse(piece::entry("indices", i, base), " is ", given[i], ", expected ", base, " to ",
             length - 1 + base);
    }
    places[i] = given[i] - base;
  }
  if (wide()) {
    wide_indices_ = Table<Index>(context, places);
  } else {
    narrow_indices_ = Table<int>(context, std::vector<int>(places.begin(), places.end()));
  }
  const Grouping repeats = group_repeats(places, context.on_gpu());
  if (repeats.count() == 0) return;
  starts_ = Table<Index>(context, repeats.starts);
  members_ = Table<Index>(context, repeats.members);
  groups_ = {repeats.count(), repeats.for_warps, repeats.for_blocks, starts_.data(), members_.data()};
}

bool IndexMap::wide() const { return length_ > std::numeric_limits<int>::max(); }

IndexList IndexMap::indices() const {
  return wide() ? IndexList{wide_indices_.data(), 1, true} : IndexList{narrow_indices_.data(), 1, false};
}

}  // namespace psk::indexed
