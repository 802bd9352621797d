// What a block does with its tile: two phases with a barrier between them, which a host loop can run too.
#pragma once

#include "gpu/intrinsics.hpp"
#include "gpu/runtime.hpp"
#include "permute/gpu/tiling.hpp"

namespace psk::permute {

// The words that a thread handles at a time.
constexpr int words_at_once = 4;

struct alignas(16) Bytes16 {
  unsigned long low, high;
};

template <class T>
struct alignas(sizeof(T)) Aligned : T {};

// The scaling of each floating type, since the items of a group may differ in theirs.
struct Scalings {
  Scaling<float> f32;
  Scaling<double> f64;
  Scaling<Complex<float>> c64;
  Scaling<Complex<double>> c128;

  static Scalings of(const Move& move) {
    return {Scaling<float>::of(move), Scaling<double>::of(move), Scaling<Complex<float>>::of(move),
            Scaling<Complex<double>>::of(move)};
  }
};

struct Unchanged {
  static Unchanged of(const Move& /*move*/) { return {}; }
};

// An exact move in squares.
template <int Lines>
struct Transposed {};

PSK_FN void transpose(unsigned (&line)[2]) { gpu::swap_parts<2>(line[0], line[1]); }

PSK_FN void transpose(unsigned (&line)[4]) {
  gpu::swap_parts<1>(line[0], line[1]);
  gpu::swap_parts<1>(line[2], line[3]);
  gpu::swap_parts<2>(line[0], line[2]);
  gpu::swap_parts<2>(line[1], line[3]);
}

template <class Operation>
constexpr int lines_of = 1;
template <int Lines>
constexpr int lines_of<Transposed<Lines>> = Lines;

// visit(Word{}, operation) with the type of a tiling's words.
template <class Visit>
PSK_FN void with_word(const Tiling& tiling, Unchanged unchanged, const Visit& visit) {
  if (tiling.squares.lines == 2) return visit(0U, Transposed<2>{});
  if (tiling.squares.lines == 4) return visit(0U, Transposed<4>{});
  switch (tiling.word_bytes) {
    case 1:
      return visit(static_cast<unsigned char>(0), unchanged);
    case 2:
      return visit(static_cast<unsigned short>(0), unchanged);
    case 4:
      return visit(0U, unchanged);
    case 8:
      return visit(0UL, unchanged);
    default:
      return visit(Bytes16{}, unchanged);
  }
}

template <class T, class Visit>
PSK_FN void with_complex_word(const Tiling& tiling, Scaling<T> scaling, const Visit& visit) {
  scaling.conj_sign = static_cast<RealOf<T>>(tiling.conj_sign);
  if (tiling.aligned) return visit(Aligned<T>{}, scaling);
  visit(T{}, scaling);
}

template <class Visit>
PSK_FN void with_word(const Tiling& tiling, const Scalings& scalings, const Visit& visit) {
  switch (tiling.dtype) {
    case Dtype::f32:
      return visit(0.0F, scalings.f32);
    case Dtype::f64:
      return visit(0.0, scalings.f64);
    case Dtype::c64:
      return with_complex_word(tiling, scalings.c64, visit);
    default:
      return with_complex_word(tiling, scalings.c128, visit);
  }
}

// Where a block's tile lies, and how much of it is inside the tensor.
struct Tile {
  struct Side {
    char* data;
    unsigned row, volume;
  };
  Side side[2];

  PSK_FN static Tile of(const Tiling& tiling, unsigned block) {
    Tile tile = {{{tiling.data[written], 0, 0}, {tiling.data[read], 0, 0}}};
    unsigned last = 0;  // bit k: along split axis k
    PSK_NO_UNROLL
    for (int axis = 0; axis < tiling.grid_rank; ++axis) {
      const GridAxis& grid = tiling.grid[axis];
      const unsigned digit = grid.count.take_digit(block);
      tile.side[written].data += digit * grid.stride[written];
      tile.side[read].data += digit * grid.stride[read];
      last |= digit + 1 == grid.count.value ? grid.split : 0;
    }
    PSK_UNROLL
    for (int k = 0; k < 2; ++k) {
      const Walk& walk = tiling.walk[k];
      tile.side[k].row = (last & (1U << walk.row_split)) != 0 ? walk.short_row : walk.row;
      tile.side[k].volume = (last & (2U >> walk.row_split)) != 0 ? walk.short_volume : tiling.volume;
    }
    return tile;
  }
};

// One thread's share of a tile.
class Mover {
 public:
  PSK_FN Mover(const Tiling& tiling, const Tile& tile, unsigned thread)
      : tiling_(tiling), tile_(tile), thread_(thread) {}

  // copy(slot, word) may finish as late as the barrier.
  template <class Word, class Operation, class Copy>
  PSK_FN void load(Word* slots, const Operation& /*operation*/, const Copy& copy) const {
    const Squares& squares = tiling_.squares;
    const Tile::Side side = tile_.side[read];
    const Word* const in = global<Word>(side.data);
    const Walk& walk = tiling_.walk[read];
    if (thread_ >= walk.sweep) return;
    PSK_NO_UNROLL
    for (Cursor next = start(walk); next.word < side.volume;) {
      const Places at = take(walk, side, next);
      PSK_UNROLL
      for (int k = 0; k < words_at_once; ++k) {
        PSK_UNROLL
        for (int line = 0; line < lines_of<Operation>; ++line) {
          if (at.inside[k])
            copy(slots + line * squares.slots + at.slot(k), in + line * squares.stride[read] + at.offset(k));
        }
      }
    }
  }

  template <class Word, class Operation>
  PSK_FN void store(const Word* slots, const Operation& operation) const {
    const Tile::Side side = tile_.side[written];
    Word* const out = global<Word>(side.data);
    const Walk& walk = tiling_.walk[written];
    if (thread_ >= walk.sweep) return;
    PSK_NO_UNROLL
    for (Cursor next = start(walk); next.word < side.volume;)
      write(take(walk, side, next), slots, operation, out);
  }

 private:
  struct Cursor {
    unsigned word;
    Step place;  // but for the carries that are not settled
  };

  struct Places {
    Step place[words_at_once];
    bool inside[words_at_once];

    PSK_FN int offset(int k) const { return static_cast<int>(place[k].offset); }
    PSK_FN unsigned slot(int k) const { return place[k].slot; }
  };

  // The compiler cannot tell that a pointer which came through shared memory points to global memory.
  template <class Word>
  PSK_FN static Word* global(char* data) {
    gpu::assume_global(data);
    return reinterpret_cast<Word*>(data);
  }

  PSK_FN static void add_carry(const Walk::Carry& carry, unsigned word, Step& place) {
    const unsigned times = carry.divisor.quotient(word);
    place.offset += times * carry.step.offset;
    place.slot += times * carry.step.slot;
  }

  PSK_FN Cursor start(const Walk& walk) const {
    Cursor first = {thread_, {thread_ * walk.first.offset, thread_ * walk.first.slot}};
    PSK_NO_UNROLL
    for (int i = walk.unsettled; i < walk.carries; ++i) add_carry(walk.carry[i], thread_, first.place);
    return first;
  }

  // Of the thread's next words.
  PSK_FN static Places take(const Walk& walk, const Tile::Side& side, Cursor& next) {
    Places at;
    unsigned n[words_at_once];
    PSK_UNROLL
    for (int k = 0; k < words_at_once; ++k) {
      n[k] = next.word;
      at.place[k] = next.place;
      next.word += walk.sweep;
      next.place.offset += walk.per_sweep.offset;
      next.place.slot += walk.per_sweep.slot;
    }
    PSK_NO_UNROLL
    for (int i = walk.unsettled; i-- > 0;) {
      const Walk::Carry carry = walk.carry[i];
      PSK_UNROLL
      for (int k = 0; k < words_at_once; ++k) add_carry(carry, n[k], at.place[k]);
    }
    PSK_UNROLL
    for (int k = 0; k < words_at_once; ++k) {
      const unsigned column = n[k] - walk.by_row.quotient(n[k]) * walk.row;
      at.inside[k] = column < side.row && n[k] < side.volume;
    }
    return at;
  }

  template <class Word>
  PSK_FN static void write(const Places& at, const Word* slots, Unchanged /*operation*/, Word* out) {
    Word values[words_at_once];
    PSK_UNROLL
    for (int k = 0; k < words_at_once; ++k) values[k] = slots[at.inside[k] ? at.slot(k) : 0];
    PSK_UNROLL
    for (int k = 0; k < words_at_once; ++k) {
      if (at.inside[k]) out[at.offset(k)] = values[k];
    }
  }

  template <int Lines>
  PSK_FN void write(const Places& at, const unsigned* slots, Transposed<Lines> /*operation*/,
                    unsigned* out) const {
    const Squares& squares = tiling_.squares;
    PSK_UNROLL
    for (int k = 0; k < words_at_once; ++k) {
      if (!at.inside[k]) continue;
      unsigned square[Lines];
      PSK_UNROLL
      for (int line = 0; line < Lines; ++line) square[line] = slots[line * squares.slots + at.slot(k)];
      transpose(square);
      PSK_UNROLL
      for (int line = 0; line < Lines; ++line)
        out[line * squares.stride[written] + at.offset(k)] = square[line];
    }
  }

  // The old values are all asked for before the first is needed.
  template <class Word, class T>
  PSK_FN static void write(const Places& at, const Word* slots, const Scaling<T>& scale, Word* out) {
    Word old[words_at_once] = {};
    PSK_UNROLL
    for (int k = 0; k < words_at_once; ++k) {
      if (at.inside[k] && scale.reads_out) old[k] = out[at.offset(k)];
    }
    PSK_UNROLL
    for (int k = 0; k < words_at_once; ++k) {
      if (!at.inside[k]) continue;
      const Word value = slots[at.slot(k)];
      out[at.offset(k)] = Word{scale.reads_out ? scale(value, old[k]) : scale(value)};
    }
  }

  const Tiling& tiling_;
  const Tile& tile_;
  unsigned thread_;
};

}  // namespace psk::permute
