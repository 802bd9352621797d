// Prefetches the next tile's input a few lines at a time, in step with the work on the present tile. A tile's
// rows are too many and too short for the processor's own prefetcher.
#pragma once

#include <cstdint>

#include "permute/cpu/nest.hpp"

namespace psk::permute {

class Lookahead {
 public:
  PSK_FN Lookahead() : walk_(stretches_) {}
  Lookahead(const Lookahead&) = delete;
  Lookahead& operator=(const Lookahead&) = delete;

  // The tile at `in` is to be fetched by the time that `work` bytes have been reported.
  void start(const char* in, const Nest& tile, Index element_size, Index work);

  PSK_FN void report(Index bytes) {
    for (credit_ += bytes * pace_; credit_ > 0; credit_ -= credit_per_step) {
      if (line_ + step_bytes >= end_) {
        finish_stretch();
        continue;
      }
      PSK_UNROLL
      for (int at = 0; at < step_bytes; at += cache_line) fetch(line_ + at);
      line_ += step_bytes;
    }
  }

 private:
  // Line by line, the counting would cost as many instructions as the transposition.
  static constexpr Index step_bytes = 4 * cache_line;
  static constexpr Index credit_per_step = 1 << 16;

  PSK_FN static void fetch(std::uintptr_t line) {
    __builtin_prefetch(reinterpret_cast<const void*>(line), 0, 2);
  }

  void enter_stretch();
  void finish_stretch();

  Index credit_ = 0;
  Index pace_ = 0;  // credit for each byte
  std::uintptr_t line_ = 0;
  std::uintptr_t end_ = 0;
  const char* first_ = nullptr;
  Index stretch_bytes_ = 0;
  Nest stretches_;
  NestWalk walk_;
};

}  // namespace psk::permute
