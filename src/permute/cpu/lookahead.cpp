#include "permute/cpu/lookahead.hpp"

namespace psk::permute {

void Lookahead::start(const char* in, const Nest& tile, Index element_size, Index work) {
  int order[max_rank];
  order_by_input(tile, order);
  first_ = in;
  stretch_bytes_ = element_size;
  stretches_.rank = 0;
  Index stretches = 1;
  Index offsets = 0;
  for (int k = 0; k < tile.rank; ++k) {
    const Loop& loop = tile.loop[order[k]];
    const Index step = magnitude(loop.from);
    if (loop.from < 0) first_ += (loop.extent - 1) * loop.from;
    // A gap shorter than a line saves nothing.
    if (step < stretch_bytes_ + cache_line) {
      stretch_bytes_ += (loop.extent - 1) * step;
    } else {
      stretches_.add({loop.extent, step, 0});
      stretches *= loop.extent;
      offsets |= step;
    }
  }
  walk_.restart();
  enter_stretch();
  credit_ = 0;
  // A stretch that may start within a line may need one more.
  const Index slack = (offsets | reinterpret_cast<std::uintptr_t>(first_)) % cache_line != 0 ? cache_line : 0;
  pace_ = ceil_div(stretches * ceil_div(stretch_bytes_ + slack, step_bytes) * credit_per_step, work);
}

void Lookahead::enter_stretch() {
  const auto begin = reinterpret_cast<std::uintptr_t>(first_ + walk_.from);
  line_ = begin - begin % cache_line;
  end_ = begin + stretch_bytes_;
}

void Lookahead::finish_stretch() {
  for (; line_ < end_; line_ += cache_line) fetch(line_);
  if (walk_.next()) return enter_stretch();
  credit_ = pace_ = 0;
}

}  // namespace psk::permute
