// A GPU block's work, in phases between barriers: a few whole classes, with a thread for each slot.
#pragma once

#include "gpu/intrinsics.hpp"
#include "symmetry/average.hpp"

namespace psk::symmetry {

// Larger classes go to Average::run_class.
constexpr int max_tile_slots = 512;

constexpr int max_tile_bytes = 48 << 10;

// How many classes a thread may serve, where that stays within max_tile_bytes.
template <class Form>
constexpr int max_depth = 4 / Form::components;

// A hash table, with a bucket for each slot, finds repeated positions. A search of the class is quadratic.
struct Link {
  int bucket;  // the slot that entered this bucket last
  int position;
  short in_bucket;  // the slot that entered this slot's bucket before it
  short repeat;     // the next higher slot with this slot's position
};

struct TileShape {
  int slots;
  int classes;

  static TileShape of(Index slots, int depth) {
    constexpr int threads = 128;  // small blocks leave few threads idle during the sums
    return {static_cast<int>(slots), depth * static_cast<int>(larger<Index>(1, threads / slots))};
  }

  // The cells (classes, components, slots + 1), then the links (classes, slots).
  template <class Form>
  int shared_bytes() const {
    return classes * static_cast<int>((slots + 1) * sizeof(typename Form::Values) +
                                      (Form::phased ? slots * sizeof(Link) : 0));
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
        cells_(static_cast<T*>(shared)),
        links_(reinterpret_cast<Link*>(cell(shape.classes, 0, 0))) {}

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
      if constexpr (Form::phased) link(own(d), slot_) = {none, position_[d], none, none};
    }
  }

  PSK_FN void sum() const {
    PSK_UNROLL
    for (int d = 0; d < Depth; ++d) {
      if (Form::phased && position_[d] != nowhere)
        link(own(d), slot_).in_bucket =
            static_cast<short>(gpu::exchange_atomically(bucket(own(d), position_[d]), slot_));
    }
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

  PSK_FN void spread() {
    PSK_UNROLL
    for (int d = 0; d < Depth; ++d) {
      if (position_[d] == nowhere) continue;
      const Values means = get(own(d), shape_.slots);
      if constexpr (Form::phased) {
        put(own(d), slot_, form_.share(slot_, phase_[d], means));
        find_repeats(d);
      } else {
        form_.store(position_[d], means);
      }
    }
  }

  // Phased forms only. The first slot that names a position stores the shares of all that do.
  PSK_FN void merge() const {
    PSK_UNROLL
    for (int d = 0; d < Depth; ++d) {
      if (!first_[d]) continue;
      Values total = get(own(d), slot_);
      for (int j = link(own(d), slot_).repeat; j != none; j = link(own(d), j).repeat)
        Form::add(total, get(own(d), j));
      form_.store(position_[d], total);
    }
  }

 private:
  using T = typename Form::Element;
  using Real = typename Form::Real;
  using Values = typename Form::Values;

  static constexpr int nowhere = -1;
  static constexpr int none = max_tile_slots;  // no slot

  // A line of cells is one component of one class.
  PSK_FN int lines() const { return classes_ * Form::components; }
  PSK_FN int first_line() const { return row_ * shape_.slots + slot_; }
  PSK_FN Real count_of(int line) const {
    return form_.count(first_class_ + line / Form::components, line % Form::components);
  }

  PSK_FN int own(int d) const { return row_ * Depth + d; }
  PSK_FN Link& link(int c, int j) const { return links_[c * shape_.slots + j]; }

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

  // Fibonacci hashing, since the positions of a class differ by regular steps.
  PSK_FN int& bucket(int c, int position) const {
    const unsigned hash = static_cast<unsigned>(position) * 0x9E3779B9U >> 16;
    return link(c, static_cast<int>(hash * shape_.slots >> 16)).bucket;
  }

  // The order within a bucket differs from run to run, but what this finds in it does not.
  PSK_FN void find_repeats(int d) {
    const int c = own(d);
    const int last = shape_.slots - 1;
    // Within a run of one position there is nothing to search for. The class of G = 0 is one run.
    const bool in_run = link(c, larger(slot_ - 1, 0)).position == position_[d] &&
                        link(c, smaller(slot_ + 1, last)).position == position_[d];
    int repeat = in_run && slot_ < last ? slot_ + 1 : none;
    bool first = !in_run || slot_ == 0;
    for (int j = in_run ? none : bucket(c, position_[d]); j != none;) {
      const bool same = link(c, j).position == position_[d];
      const int next = link(c, j).in_bucket;
      first &= !(same & (j < slot_));
      repeat = (same & (j > slot_)) ? smaller(repeat, j) : repeat;
      j = next;
    }
    first_[d] = first;
    link(c, slot_).repeat = static_cast<short>(repeat);
  }

  const Form& form_;
  TileShape shape_;
  Index first_class_;
  int classes_;  // the last block may have fewer than its shape
  int row_;
  int slot_;
  T* cells_;
  Link* links_;
  int position_[Depth] = {};
  T phase_[Depth] = {};
  bool first_[Depth] = {};  // no lower slot names the position
  Real count_ = 0;          // of the first line, loaded early
};

}  // namespace psk::symmetry
