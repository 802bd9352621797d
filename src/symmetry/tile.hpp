// A GPU block's work, in phases between barriers: a few whole classes, with a thread for each slot.
#pragma once

#include "symmetry/average.hpp"

namespace psk::symmetry {

// A thread compares its position with all of its class, so larger classes go to Average::run_class.
constexpr int max_tile_slots = 512;

// How many classes a thread may serve. Four values for each thread keep a block within 48 KiB of shared
// memory.
template <class Form>
constexpr int max_depth = 4 / Form::components;

struct TileShape {
  int slots;
  int classes;

  static TileShape of(Index slots, int depth) {
    constexpr int threads = 128;  // small blocks leave few threads idle during the sums
    return {static_cast<int>(slots), depth * static_cast<int>(larger<Index>(1, threads / slots))};
  }

  // Positions are compared four at a time.
  PSK_FN int pitch() const { return round_up(slots, 4); }

  // The positions (classes, pitch), then the cells (classes, components, slots + 1).
  int shared_bytes(int bytes_per_slot) const {
    return classes * (pitch() * static_cast<int>(sizeof(int)) + (slots + 1) * bytes_per_slot);
  }
};

// One slot of Depth consecutive classes. A slot's cell holds its term and later its share; the cell after
// the last slot holds the mean.
template <class Form, int Depth>
class TileThread {
 public:
  PSK_FN TileThread(const Form& form, TileShape shape, void* shared, Index block, int row, int slot)
      : form_(form),
        shape_(shape),
        first_class_(block * shape.classes),
        classes_(static_cast<int>(smaller<Index>(shape.classes, form.job.classes - first_class_))),
        row_(row),
        slot_(slot),
        positions_(static_cast<int*>(shared)),
        cells_(reinterpret_cast<T*>(positions_ + Index{shape.classes} * shape.pitch())) {}

  // Each loop issues its loads before the next one waits for any.
  PSK_FN void gather() {
    Values x[Depth] = {};
    PSK_UNROLL
    for (int d = 0; d < Depth; ++d) {
      const Index c = first_class_ + smaller(own(d), classes_ - 1);
      position_[d] = form_.position(c, slot_);
      phase_[d] = form_.phase(c, slot_);
    }
    PSK_UNROLL
    for (int d = 0; d < Depth; ++d) {
      if (own(d) >= classes_ || !form_.inside(position_[d])) position_[d] = nowhere;
      if (position_[d] != nowhere) x[d] = form_.load(position_[d]);
    }
    if (first_line() < lines()) count_ = count_of(first_line());
    PSK_UNROLL
    for (int d = 0; d < Depth; ++d) {
      put(own(d), slot_, position_[d] != nowhere ? form_.term(slot_, phase_[d], x[d]) : Values{});
      if constexpr (Form::phased) record_position(own(d), position_[d]);
    }
  }

  PSK_FN void sum() const {
    const int threads = shape_.slots * shape_.classes / Depth;
    for (int line = first_line(); line < lines(); line += threads) {
      const Real count = line == first_line() ? count_ : count_of(line);
      T* const terms = cell(0, line, 0);
      constexpr int run = 8;  // loaded together, while the additions follow one another
      T total = {};
      int j = 0;
      for (; j + run <= shape_.slots; j += run) {
        PSK_UNROLL
        for (int i = 0; i < run; ++i) total += load_natural(terms + j + i);
      }
      for (; j < shape_.slots; ++j) total += load_natural(terms + j);
      store_natural(terms + shape_.slots, Form::mean(total, count));
    }
  }

  PSK_FN void spread() const {
    PSK_UNROLL
    for (int d = 0; d < Depth; ++d) {
      if (position_[d] == nowhere) continue;
      const Values means = get(own(d), shape_.slots);
      if constexpr (Form::phased) {
        put(own(d), slot_, form_.share(slot_, phase_[d], means));
      } else {
        form_.store(position_[d], means);
      }
    }
  }

  // Phased forms only.
  PSK_FN void merge() const {
    PSK_UNROLL
    for (int d = 0; d < Depth; ++d) {
      if (position_[d] != nowhere) store_shares(own(d), position_[d]);
    }
  }

 private:
  using T = typename Form::Element;
  using Real = typename Form::Real;
  using Values = typename Form::Values;
  struct Four {
    int at[4];
  };

  static constexpr int nowhere = -1;
  static constexpr int slots_per_mask = 16;

  // A line of cells is one component of one class.
  PSK_FN int lines() const { return classes_ * Form::components; }
  PSK_FN int first_line() const { return row_ * shape_.slots + slot_; }
  PSK_FN Real count_of(int line) const {
    return form_.count(first_class_ + line / Form::components, line % Form::components);
  }

  PSK_FN int own(int d) const { return row_ * Depth + d; }
  PSK_FN int* positions(int c) const { return positions_ + Index{c} * shape_.pitch(); }

  PSK_FN T* cell(int c, int a, int j) const {
    return cells_ + ((c * Form::components + a) * (shape_.slots + 1) + j);
  }

  PSK_FN Values get(int c, int j) const {
    Values values;
    PSK_UNROLL
    for (int a = 0; a < Form::components; ++a) values.at[a] = load_natural(cell(c, a, j));
    return values;
  }

  PSK_FN void put(int c, int j, const Values& values) const {
    PSK_UNROLL
    for (int a = 0; a < Form::components; ++a) store_natural(cell(c, a, j), values.at[a]);
  }

  PSK_FN void record_position(int c, int position) const {
    positions(c)[slot_] = position;
    if (slot_ != 0) return;
    for (int j = shape_.slots; j % 4 != 0; ++j) positions(c)[j] = nowhere;
  }

  // Bit i says whether slot first + i names the position.
  PSK_FN unsigned matches(int c, int first, int position) const {
    unsigned mask = 0;
    PSK_UNROLL
    for (int j = 0; j < slots_per_mask; j += 4) {
      if (first + j >= shape_.slots) continue;
      const Four four = load_natural(reinterpret_cast<const Four*>(positions(c) + first + j));
      PSK_UNROLL
      for (int i = 0; i < 4; ++i) mask |= four.at[i] == position ? 1U << (j + i) : 0;
    }
    return mask;
  }

  PSK_FN static int lowest_bit(unsigned mask) {
#ifdef __CUDA_ARCH__
    return __ffs(mask) - 1;
#else
    return __builtin_ctz(mask);
#endif
  }

  // The first slot that names a position stores the shares of all that do.
  PSK_FN void store_shares(int c, int position) const {
    Values total = get(c, slot_);
    bool first_slot = true;
    for (int first = 0; first < shape_.slots && first_slot; first += slots_per_mask) {
      unsigned mask = matches(c, first, position);
      if (first == slot_ - slot_ % slots_per_mask) mask ^= 1U << slot_ % slots_per_mask;
      first_slot = mask == 0 || first + lowest_bit(mask) > slot_;
      for (; mask != 0 && first_slot; mask &= mask - 1) Form::add(total, get(c, first + lowest_bit(mask)));
    }
    if (first_slot) form_.store(position, total);
  }

  const Form& form_;
  TileShape shape_;
  Index first_class_;
  int classes_;  // the last block may have fewer than its shape
  int row_;
  int slot_;
  int* positions_;
  T* cells_;
  int position_[Depth] = {};
  T phase_[Depth] = {};
  Real count_ = 0;  // of the first line, loaded early
};

}  // namespace psk::symmetry
