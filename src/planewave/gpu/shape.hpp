// What the fused GPU kernels are specialised on, and what they are given at run time.
//
// Three kernels take a batch through. `columns_forward` transforms the occupied columns along z into slabs
// (unit, z, y, x) that span the window of indices, of which only the occupied part is touched. `planes`
// transforms along y and x in shared memory, does the step in real space and, for some kernels, returns to
// slabs, which `columns_back` takes to the sphere.
//
// A plane too large for shared memory is folded: a block makes only the rows y = s + folds * m of one s.
// That is a transform of length n / folds, of the inputs multiplied by exp(2 pi i h s / n) and summed over
// equal h mod (n / folds). On the way back each s leaves its own slab, and `columns_back` unfolds them.
#pragma once

#include "planewave/operands.hpp"
#include "planewave/pointwise.hpp"

namespace psk::planewave {

constexpr int max_stages = 4;

// A transform in place, by decimation in frequency. Position u holds the index h = origin + u going in, so
// that the zeros come last; results are left in digit-reversed order, where the way back starts.
struct GpuLine {
  int length;
  int folds;
  int origin;  // mod length * folds
  int width;   // of the window: how many inputs there are
  int stages;
  int radix[max_stages];

  PSK_FN constexpr int extent() const { return length * folds; }
  // The distance between the legs of a butterfly.
  PSK_FN constexpr int span(int stage) const {
    int rest = length;
    for (int i = 0; i <= stage; ++i) rest /= radix[i];
    return rest;
  }
  PSK_FN constexpr int inputs(int stage) const {
    return stage == 0 ? ceil_div(width, span(0)) : radix[stage];
  }
  // The leg that input j feeds. The part of the origin below the span is in the twiddles.
  PSK_FN constexpr int leg(int stage, int j) const { return (origin / span(stage) + j) % radix[stage]; }

  // The twiddles of one fold: (butterfly, leg) for each stage, then the factors of the first stage's inputs.
  PSK_FN constexpr int twiddle_start(int stage) const {
    int start = 0;
    for (int i = 0; i < stage; ++i) start += span(i) > 1 ? radix[i] * span(i) : 0;
    return start;
  }
  PSK_FN constexpr int twiddle_count() const { return twiddle_start(stages) + (folds > 1 ? inputs(0) : 0); }
};

// Slabs are written in whole 32-byte sectors, which memory need not read first.
PSK_FN constexpr int columns_per_sector(int real_bytes) { return 16 / real_bytes; }

struct Shape {
  Kernel kernel;
  int real_bytes;
  GpuLine line[3];  // z, y, x
  int pitch;        // of a plane's rows in shared memory; odd, against bank conflicts
  int plane_threads;
  int plane_blocks;  // that should fit a multiprocessor
  int tile_columns;
  int column_threads;
  int column_blocks;

  PSK_FN constexpr int slab_pitch() const { return round_up(line[2].width, columns_per_sector(real_bytes)); }
  PSK_FN constexpr int in_slab() const { return line[1].width * slab_pitch(); }
  PSK_FN constexpr int out_rows() const { return smaller(line[1].width, line[1].length); }
  PSK_FN constexpr int out_slab() const { return line[1].folds * out_rows() * slab_pitch(); }

  // The table of twiddles holds z, x, then y for each fold.
  PSK_FN constexpr int x_twiddles() const { return line[0].twiddle_count(); }
  PSK_FN constexpr int y_twiddles() const { return x_twiddles() + line[2].twiddle_count(); }

  PSK_FN constexpr int plane_elements() const { return line[1].length * pitch; }
  PSK_FN constexpr int plane_shared_bytes() const {
    const int elements =
        traits_of(kernel).waves * plane_elements() + line[1].twiddle_count() + line[2].twiddle_count();
    return 2 * real_bytes * elements + 3 * 4 * line[2].width;
  }
  PSK_FN constexpr int column_shared_bytes() const { return 2 * real_bytes * line[0].length * tile_columns; }
};

// A complex number that moves in one access.
template <class Real>
struct alignas(2 * sizeof(Real)) Packed {
  Real re, im;

  PSK_FN Complex<Real> get() const {
    const Packed whole = *this;
    return {whole.re, whole.im};
  }
  PSK_FN void set(Complex<Real> value) { *this = {value.re, value.im}; }
};

// The occupied y of one x, as positions in the window.
struct alignas(4) Run {
  unsigned short first, count;
};

// A column's position in the window; y is negative in the unused end of the last tile.
struct alignas(4) ColumnPlace {
  short x, y;
};

struct ColumnArguments {
  Units units;
  Index first_unit;
  int tiles;
  const ColumnPlace* places;  // (tile, column)
  const int* strips;          // see ColumnTile
  const int* entries;         // (tile, z, column); negative where empty
  const void* twiddles;
  void* slabs;
  Bands in;
  Sink out;
  Index first_band;  // of `out`
};

// A block takes one fold of one plane through one group of the batch's units.
struct PlaneArguments {
  Units units;
  Index first_unit;
  int unit_count;
  int groups;
  const void* twiddles;
  const void* in[2];
  const Run* in_runs[2];
  void* out[2];
  const Run* out_runs;
  Field field;
  Field partial_sums;  // of the groups after the first, each as a unit
  bool partial_sums_started;
};

}  // namespace psk::planewave
