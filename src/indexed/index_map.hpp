// The index map: checked indices on a device, grouped where they repeat.
#pragma once

#include "context/memory.hpp"
#include "core/array.hpp"
#include "indexed/transfer.hpp"

namespace psk::indexed {

// Checks the rank and the type.
IndexList index_list(const Array& indices);

class IndexMap {
 public:
  IndexMap(const Context& context, const Array& indices, Index length, int base);

  psikern_device device() const { return device_; }
  Index count() const { return count_; }
  Index length() const { return length_; }
  IndexList indices() const;
  const Groups& groups() const { return groups_; }

 private:
  bool wide() const;

  psikern_device device_;
  Index count_ = 0;
  Index length_;
  Groups groups_ = {};
  Table<int> narrow_indices_;
  Table<Index> wide_indices_;
  Table<Index> starts_, members_;
};

}  // namespace psk::indexed

struct psikern_index_map : psk::indexed::IndexMap {
  using IndexMap::IndexMap;
};
