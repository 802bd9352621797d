// The tilings of many moves, packed into the argument of one launch.
#pragma once

#include <climits>
#include <cstring>

#include "permute/gpu/tiling.hpp"

namespace psk::permute {

// `Bytes` is an upper bound on its size.
template <int Bytes>
class Batch {
 public:
  struct Share {
    const Tiling& tiling;
    unsigned block;  // counted from the tiling's first
  };

  bool empty() const { return count_ == 0; }
  unsigned blocks() const { return blocks_; }
  int shared_bytes() const { return shared_bytes_; }

  bool has_room(const Tiling& tiling) const {
    return used_ + tiling.bytes_in_use() <= sizeof packed_ && tiling.blocks <= INT_MAX - blocks_;
  }

  void add(const Tiling& tiling) {
    std::memcpy(packed_ + used_, &tiling, tiling.bytes_in_use());
    entries_[count_++] = {blocks_, used_};
    used_ += tiling.bytes_in_use();
    blocks_ += tiling.blocks;
    shared_bytes_ = larger(shared_bytes_, tiling.shared_bytes);
  }

  void clear() { count_ = shared_bytes_ = used_ = blocks_ = 0; }

  PSK_FN Share share_of(unsigned block) const {
    int low = 0;
    for (int high = count_; high - low > 1;) {
      const int middle = (low + high) / 2;
      const bool before = block < entries_[middle].first_block;
      high = before ? middle : high;
      low = before ? low : middle;
    }
    return {*reinterpret_cast<const Tiling*>(packed_ + entries_[low].position),
            block - entries_[low].first_block};
  }

 private:
  struct Entry {
    unsigned first_block, position;
  };

  static constexpr int most_tilings = Bytes / offsetof(Tiling, grid);

  int count_ = 0;
  int shared_bytes_ = 0;
  unsigned used_ = 0;
  unsigned blocks_ = 0;
  Entry entries_[most_tilings];
  alignas(Tiling) char packed_[Bytes - 16 - sizeof entries_];
  static_assert(sizeof packed_ >= sizeof(Tiling));
};

}  // namespace psk::permute
