#include "permute/cpu/lookahead.hpp"

namespace psk::permute {

void Lookahead::start(const char* in, const Box& tile, Index element_size, Index work) {
  int order[max_rank];
  order_by_input(tile, order);
  first_ = in;
  run_bytes_ = element_size;
  runs_.rank = 0;
  Index runs = 1;
  Index offsets = 0;
  for (int k = 0; k < tile.rank; ++k) {
    const Loop& loop = tile.loop[order[k]];
    const Index step = magnitude(loop.from);
    if (loop.from < 0) first_ += (loop.extent - 1) * loop.from;
    // A gap shorter than a line saves nothing.
    if (step < run_bytes_ + cache_line) {
      run_bytes_ += (loop.extent - 1) * step;
    } else {
      runs_.add({loop.extent, step, 0});
      runs *= loop.extent;
      offsets |= step;
    }
  }
  walk_.restart();
  enter_run();
  credit_ = 0;
  // A run that may start within a line may need one more.
  const Index slack = (offsets | reinterpret_cast<std::uintptr_t>(first_)) % cache_line != 0 ? cache_line : 0;
  pace_ = ceil_div(runs * ceil_div(run_bytes_ + slack, step_bytes) * credit_per_step, work);
}

void Lookahead::enter_run() {
  const auto begin = reinterpret_cast<std::uintptr_t>(first_ + walk_.from);
  line_ = begin - begin % cache_line;
  end_ = begin + run_bytes_;
}

void Lookahead::finish_run() {
  for (; line_ < end_; line_ += cache_line) fetch(line_);
  if (walk_.next()) return enter_run();
  credit_ = pace_ = 0;
}

}  // namespace psk::permute
