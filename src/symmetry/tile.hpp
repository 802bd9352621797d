// A GPU block's work: a few whole classes, with one thread for each slot, in phases between barriers.
#pragma once

#include "symmetry/average.hpp"

namespace psk::symmetry {

// A thread compares its position with all of its class, so larger classes go to Average::run_class. With
// this many slots of four double components, a block also stays within 48 KiB of shared memory.
constexpr int max_tile_slots = 512;

struct TileShape {
  int slots;
  int classes;

  static TileShape of(Index slots) {
    constexpr int threads = 256;
    return {static_cast<int>(slots), static_cast<int>(larger<Index>(1, threads / slots))};
  }

  // Positions are compared four at a time.
  PSK_FN int pitch() const { return round_up(slots, 4); }

  // The positions, then the terms, then the means.
  int shared_bytes(int bytes_per_slot) const {
    return classes * (pitch() * static_cast<int>(sizeof(int)) + (slots + 1) * bytes_per_slot);
  }
};

template <class Form>
class TileThread {
 public:
  PSK_FN TileThread(const Form& form, TileShape shape, void* shared, Index block, int row, int slot)
      : form_(form),
        slots_(shape.slots),
        class_(block * shape.classes + row),
        slot_(slot),
        positions_(static_cast<int*>(shared) + Index{row} * shape.pitch()),
        terms_(reinterpret_cast<T*>(static_cast<int*>(shared) + Index{shape.classes} * shape.pitch()) +
               Index{row} * (shape.slots + 1) * Form::components) {}

  PSK_FN void gather() {
    if (idle()) return;
    position_ = form_.position(class_, slot_);
    put(slot_, form_.inside(position_) ? form_.term(class_, slot_, position_) : Values{});
    positions_[slot_] = position_;
    if (slot_ == 0) {
      for (int j = slots_; j % 4 != 0; ++j) positions_[j] = -1;
    }
  }

  // The means go where one more slot's terms would.
  PSK_FN void sum() const {
    if (idle()) return;
    for (int a = slot_; a < Form::components; a += slots_) {
      T total = {};
      for (int j = 0; j < slots_; ++j) total += load_natural(cell(a, j));
      store_natural(cell(a, slots_), form_.mean(class_, a, total));
    }
  }

  PSK_FN void spread() const {
    if (idle() || !form_.inside(position_)) return;
    if constexpr (Form::phased) {
      put(slot_, form_.share(class_, slot_, get(slots_)));
    } else {
      form_.store(position_, get(slots_));
    }
  }

  // Phased forms only. The first slot that names a position stores the shares of all that do.
  PSK_FN void merge() const {
    if (idle() || !form_.inside(position_)) return;
    if (occurrences() == 1) return form_.store(position_, get(slot_));
    Values total = {};
    for (int j = 0; j < slots_; ++j) {
      if (positions_[j] != position_) continue;
      if (j < slot_) return;
      Form::add(total, get(j));
    }
    form_.store(position_, total);
  }

 private:
  using T = typename Form::Element;
  using Values = typename Form::Values;
  struct Four {
    int at[4];
  };

  PSK_FN bool idle() const { return class_ >= form_.job.classes; }
  PSK_FN T* cell(int a, int j) const { return terms_ + (a * (slots_ + 1) + j); }

  PSK_FN Values get(int j) const {
    Values values;
    PSK_UNROLL
    for (int a = 0; a < Form::components; ++a) values.at[a] = load_natural(cell(a, j));
    return values;
  }

  PSK_FN void put(int j, const Values& values) const {
    PSK_UNROLL
    for (int a = 0; a < Form::components; ++a) store_natural(cell(a, j), values.at[a]);
  }

  PSK_FN int occurrences() const {
    int count = 0;
    for (int j = 0; j < slots_; j += 4) {
      const Four four = load_natural(reinterpret_cast<const Four*>(positions_ + j));
      PSK_UNROLL
      for (const int other : four.at) count += other == position_ ? 1 : 0;
    }
    return count;
  }

  const Form& form_;
  int slots_;
  Index class_;
  int slot_;
  int position_ = -1;
  int* positions_;
  T* terms_;
};

}  // namespace psk::symmetry
