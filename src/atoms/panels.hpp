// The CPU's kernels for projecting and expanding. A thread takes a run of plane waves at a time, and lays the
// forms, the bands and the phases out as panels: rows of real numbers, with plane waves in the lanes.
#pragma once

#include "atoms/transfer.hpp"
#include "cpu/isa.hpp"

namespace psk::atoms {

// The rows of a panel. Projecting sums over the lanes after each run, which longer runs make rarer. Expanding
// does not, and keeps the forms in the L1 cache instead.
PSK_FN constexpr Index run_bytes(Direction direction) {
  return direction == Direction::project ? 2048 : 1024;
}
// One cache line more, so that the rows fall on different sets.
PSK_FN constexpr Index pitch_bytes(Direction direction) { return run_bytes(direction) + memory_alignment; }

// Threads share the plane waves in whole tiles of the widest kernel.
constexpr Index share_granule = 64;
// Pairs of an atom and a band that share each load of a form.
constexpr int most_pairs = 4;
// With more bands than this in a panel, it would leave the L2 cache of some processors.
constexpr Index most_panel_rows = 32;

// What one thread needs: two rows for each channel, band, phase and pair, and two lists of channels.
PSK_FN constexpr Index panel_bytes(Direction direction, Index channels, Index rows) {
  return 2 * (channels + rows + Index{2} * most_pairs) * pitch_bytes(direction) +
         round_up(2 * channels * Index{sizeof(int)}, memory_alignment);
}

// A thread's part of a transfer.
template <class R>
struct Share {
  cpu::Range rows, waves;
  Complex<R>* dense;  // (row, projector) for all rows: the sums to set, or the projections to expand
  char* panels;
};

template <cpu::Isa Set, class R>
void run_panels(const Transfer<R>& transfer, const Share<R>& share);

}  // namespace psk::atoms
