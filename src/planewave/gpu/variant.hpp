// The fused kernels of one shape, each compiled when it is first needed.
#pragma once

#include <atomic>
#include <mutex>

#include "context/memory.hpp"
#include "planewave/gpu/device.hpp"

namespace psk::planewave {

// A bit for each Entry.
using EntrySet = unsigned;
constexpr EntrySet only(Entry entry) { return 1U << static_cast<int>(entry); }

class Variant {
 public:
  Variant(const Context& context, const Shape& chosen);

  void start_loading(const Device& device, EntrySet wanted) const;
  // Whether they can all be had.
  bool load(const Context& context, const Device& device, EntrySet wanted);

  void launch(const Context& context, Entry entry, Index blocks, const void* arguments) const {
    if (blocks > 0) entries_[static_cast<int>(entry)]->launch(context, blocks, arguments);
  }
  const void* twiddles(int side) const { return twiddles_.data() + side * outward_bytes_; }

  const Shape shape;

 private:
  Table<char> twiddles_;
  Index outward_bytes_ = 0;
  std::mutex mutex_;
  std::atomic<EntrySet> tried_{0}, loaded_{0};
  std::unique_ptr<LoadedEntry> entries_[entry_count];
};

}  // namespace psk::planewave
