// What the fused GPU kernels are specialised on, and what they are given at run time.
//
// Three kernels take a batch through. `columns_in` transforms the occupied columns along z into slabs
// (z, y, x) that span the window of indices, of which only the occupied part is touched. `planes` transforms
// along y and x in shared memory, does the step in real space and, for some kernels, returns to slabs, which
// `columns_out` takes to the sphere. Exchange has `pairs_out`, `turn` and `turned_pairs_in` in their place.
//
// A plane too large for shared memory is folded: a block makes only the rows y = s + folds * m of one s.
// That is a transform of length n / folds, of the inputs multiplied by exp(2 pi i h s / n) and summed over
// equal h mod (n / folds). On the way out each s leaves its own part of the slab, (z, s, row, x), and the z
// pass unfolds them.
//
// Where the folds would be many, the plane is split instead: `lines_in` transforms along y into sheets of
// rows, (z, sheet, x, row), which `planes` takes along x alone, and `lines_out` brings them back to slabs.
#pragma once

#include "planewave/pairs.hpp"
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

  // The index of the result that is left at `position`.
  PSK_FN constexpr int index_at(int position) const {
    int index = 0;
    for (int stage = stages - 1; stage >= 0; position /= radix[stage--])
      index = index * radix[stage] + position % radix[stage];
    return index;
  }
  PSK_FN constexpr int last_radix() const { return radix[stages - 1]; }
  // With a gap after each butterfly of an even last stage, against bank conflicts.
  PSK_FN constexpr int spread_length() const {
    return length + (last_radix() % 2 == 0 ? length / last_radix() : 0);
  }
  // Of all stages but the `skipped` last.
  PSK_FN constexpr int longest_radix(int skipped = 0) const {
    int longest = 0;
    for (int stage = 0; stage < stages - skipped; ++stage) longest = larger(longest, radix[stage]);
    return longest;
  }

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

constexpr int along_z = 0;
constexpr int along_y = 1;
constexpr int along_x = 2;

// The sides of real space, as in enum Side.
constexpr int inward = 0;
constexpr int outward = 1;

// The kernels that a shape can be compiled to, each as a program of its own.
#define PSK_ENTRIES(X) \
  X(columns_in)        \
  X(scaled_columns_in) \
  X(columns_out)       \
  X(scaled_columns_out) X(lines_in) X(lines_out) X(planes) X(pairs_out) X(pairs_in) X(turned_pairs_in) X(turn)

#define PSK_NAME(name) name,
enum class Entry : int { PSK_ENTRIES(PSK_NAME) };
#undef PSK_NAME
constexpr int entry_count = static_cast<int>(Entry::turn) + 1;

PSK_FN constexpr bool is_columns(Entry entry) { return entry < Entry::lines_in; }
PSK_FN constexpr bool is_lines(Entry entry) { return entry == Entry::lines_in || entry == Entry::lines_out; }

struct Occupancy {
  int threads;
  int blocks;  // that should fit a multiprocessor
};

// Nothing but integers, so that it goes into a program as a whole; see program.cpp.
struct Shape {
  Kernel kernel;
  int real_bytes;
  int stored_bytes;
  int stacked;  // the field is a stack
  // By side, then z, y, x. The sides have the same stages in a plane, and each its own window.
  GpuLine line[2][3];
  int pitch;  // of a plane's rows in shared memory; odd, against bank conflicts
  int tile_columns;
  int turn_columns;
  int line_columns;
  int sheet_rows;  // 0 unless the plane is split
  // The second and last stage along y is one butterfly with the first along x, which spares an exchange. The
  // rows then lie in their natural order.
  int merged;
  Occupancy planes, columns, turn, lines;

  PSK_FN constexpr bool split() const { return sheet_rows > 0; }
  // Of a block of the plane pass, and how many such blocks a plane has.
  PSK_FN constexpr int rows() const { return split() ? sheet_rows : line[inward][along_y].length; }
  PSK_FN constexpr int parts() const { return ceil_div(line[inward][along_y].extent(), rows()); }
  // Both sides keep a sheet in the same place.
  PSK_FN constexpr int sheet_elements() const {
    return sheet_rows * larger(line[inward][along_x].width, line[outward][along_x].width);
  }

  PSK_FN constexpr int slab_pitch(int side) const {
    return round_up(line[side][along_x].width, columns_per_sector(real_bytes));
  }
  // These count one value of z.
  PSK_FN constexpr int in_slab() const { return line[inward][along_y].width * slab_pitch(inward); }
  PSK_FN constexpr int fold_slab() const {
    return smaller(line[outward][along_y].width, line[outward][along_y].length) * slab_pitch(outward);
  }
  PSK_FN constexpr int out_slab() const { return folds() * fold_slab(); }
  PSK_FN constexpr int folds() const { return line[outward][along_y].folds; }

  // A layer is (z, fold, leg, butterfly, row) of the last stage along x. Each fold is as long as in an
  // unpruned slab, which can so hold a pair's potential in the same order.
  PSK_FN constexpr int fold_layer() const {
    return line[inward][along_y].length *
           round_up(line[inward][along_x].length, columns_per_sector(real_bytes));
  }

  // A side's table of twiddles holds z, y for each fold, then x.
  PSK_FN constexpr int y_twiddles(int side) const { return line[side][along_z].twiddle_count(); }
  PSK_FN constexpr int x_twiddles(int side) const {
    return y_twiddles(side) + line[side][along_y].folds * line[side][along_y].twiddle_count();
  }
  PSK_FN constexpr int plane_twiddles(int side) const {
    return (split() ? 0 : line[side][along_y].twiddle_count()) + line[side][along_x].twiddle_count();
  }
  PSK_FN constexpr bool one_window() const {
    return line[inward][along_y].width == line[outward][along_y].width &&
           line[inward][along_x].width == line[outward][along_x].width;
  }

  PSK_FN constexpr int plane_elements() const { return rows() * pitch; }
  PSK_FN constexpr int line_tiles(int side) const {
    return ceil_div(line[side][along_x].width, line_columns);
  }
  PSK_FN constexpr int line_pitch() const { return line[inward][along_y].spread_length() | 1; }
  PSK_FN constexpr int turn_tiles() const { return ceil_div(fold_slab(), turn_columns); }
  // In the turn, a gap follows each butterfly of an even last stage along z, against bank conflicts.
  PSK_FN constexpr bool turn_has_gaps() const {
    return 2 * real_bytes * turn_columns < 128 && line[outward][along_z].last_radix() % 2 == 0;
  }
  PSK_FN constexpr int turn_length() const {
    const GpuLine& z = line[outward][along_z];
    return turn_has_gaps() ? z.spread_length() : z.length;
  }

  PSK_FN constexpr Occupancy occupancy(Entry entry) const {
    return is_columns(entry) ? columns : is_lines(entry) ? lines : entry == Entry::turn ? turn : planes;
  }
  PSK_FN constexpr int shared_bytes(Entry entry) const {
    const int z = larger(line[inward][along_z].length, line[outward][along_z].length);
    if (is_columns(entry)) return 2 * real_bytes * z * tile_columns;
    if (is_lines(entry)) return 2 * real_bytes * line_pitch() * line_columns;
    if (entry == Entry::turn) return 2 * real_bytes * folds() * turn_length() * turn_columns;
    const int elements = traits_of(kernel).functions * plane_elements() + plane_twiddles(inward) +
                         (one_window() ? 0 : plane_twiddles(outward));
    return 2 * real_bytes * elements + 4 * (2 * line[inward][along_x].width + line[outward][along_x].width);
  }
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
struct alignas(4) Interval {
  unsigned short first, count;

  PSK_FN bool has(unsigned y) const { return y - first < count; }
  // Whether one of them folds onto this row.
  PSK_FN bool has_folded(unsigned row, unsigned rows, int folds) const {
    const unsigned start = folds > 1 ? first % rows : first;
    return row - start < count || (folds > 1 && row + rows - start < count);
  }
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
  const int* entries;         // (member, tile, z, column); negative where empty
  const void* twiddles;
  void* slabs;
  Source in;
  Sink out;
};

// A split plane pass takes some of the planes at a time.
struct PlaneRange {
  int first, count;
};

struct LineArguments {
  Units units;
  Index first_unit;
  PlaneRange planes;
  const void* twiddles;
  const Interval* intervals;
  void* slabs;
  void* sheets;  // (slab, plane of the range, sheet)
};

// A block takes one part of one plane through one group of the batch's slabs, or of one target's sources.
struct PlaneArguments {
  Units units;
  Index first_unit;
  int count;  // of slabs, or of targets
  int groups;
  PlaneRange planes;
  const void* twiddles[2];
  void* in[2];  // slabs, or the sheets of a split plane
  const Interval* in_intervals[2];
  void* out[2];
  const Interval* out_intervals;
  Field field;
  Field partial_sums;  // of the groups after the first, each as a unit
  bool partial_sums_started;
  Pairs pairs;
};

struct TurnArguments {
  Pairs pairs;
  Index first_target;
  unsigned slab_count;
  // Slabs whose blocks follow each other, and so share the kernel's values in the L2 cache.
  unsigned together;
  unsigned ahead;  // a block prefetches for the one that is so many later
  const void* twiddles;
  void* slabs;
  const unsigned* live;  // for each tile, a bit for each column in which the kernel is not zero
  const void* coulomb;   // (tile, m, leg, butterfly, column) of the last stage, for y = row + m rows
};

}  // namespace psk::planewave
