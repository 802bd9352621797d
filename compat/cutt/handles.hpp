// The plans behind cuTT's integer handles.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "psikern/permute.hpp"

namespace compat {

struct Plan {
  psikern::permutation permutation;
  psikern_device device;
  void* stream;
};

// A lock is held only to reach the table. A caller's copy of a plan stays valid when the handle is erased.
class Handles {
 public:
  unsigned insert(const Plan& plan) {
    // After 2^32 plans the count starts again, and passes over the handles that are still in use.
    for (;;) {
      const unsigned handle = next_.fetch_add(1, std::memory_order_relaxed);
      Shard& shard = shard_of(handle);
      const std::lock_guard<std::mutex> lock(shard.mutex);
      if (shard.plans.try_emplace(handle, plan).second) return handle;
    }
  }

  std::optional<Plan> find(unsigned handle) {
    Shard& shard = shard_of(handle);
    const std::lock_guard<std::mutex> lock(shard.mutex);
    const auto found = shard.plans.find(handle);
    if (found == shard.plans.end()) return std::nullopt;
    return found->second;
  }

  bool erase(unsigned handle) {
    Shard& shard = shard_of(handle);
    const std::lock_guard<std::mutex> lock(shard.mutex);
    return shard.plans.erase(handle) > 0;
  }

 private:
  struct alignas(64) Shard {
    std::mutex mutex;
    std::unordered_map<unsigned, Plan> plans;
  };

  // Plans made at about the same time fall in different shards, so their threads seldom meet.
  static constexpr unsigned shard_count = 64;
  Shard& shard_of(unsigned handle) { return shards_[handle % shard_count]; }

  std::atomic<unsigned> next_{0};
  Shard shards_[shard_count];
};

}  // namespace compat
