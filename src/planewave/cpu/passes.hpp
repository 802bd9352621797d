// The CPU's passes over a batch.
//
// The z pass transforms a column in each vector lane and leaves slabs: for each bundle of `lanes` planes, one
// element per column with a plane in each lane. The plane pass then needs no shuffle and no second band to
// fill its vectors. A layer of a stack is (bundle, row, x, lane), with rows and x in the order of the
// transforms' results.
#pragma once

#include "cpu/threads.hpp"
#include "planewave/cpu/line.hpp"
#include "planewave/pipeline.hpp"

namespace psk::planewave {

// The z pass prefetches the coefficient of the entry this far on, and the entries are padded by as many.
constexpr int entries_ahead = 128;

struct ColumnEntry {
  int wave;
  unsigned mirrored : 1;  // the entry is for -G
  unsigned z : 31;
};

// The tables of a set of columns. A slab ends in an element of zeros, which stands for every empty column,
// and one that takes unwanted results. A plane is (occupied x, y), and ends likewise in a line of each.
struct CpuLayout {
  int columns;
  int lines;  // occupied values of x
  int slab_elements;
  int line_pitch;
  const int* y_reads;  // (line, leg)
  const int* y_writes;
  const int* x_reads;
  const int* x_writes;
  bool narrow[3];  // along each axis
  // Of a sphere only.
  const int* x_returns;     // for multiply_line()
  const int* column_start;  // into `entries`; columns + 1 of them
  const ColumnEntry* entries;
  bool gamma;

  PSK_FN Index plane_elements() const { return Index{lines + 2} * line_pitch; }
};

// Odd pitches spread strided accesses over the sets of the caches. With ny <= nz, a grid's limits keep a
// plane below 2^26 elements, so its steps fit an int.
inline CpuLayout sized_layout(const Box& box, int columns) {
  CpuLayout layout = {};
  layout.columns = columns;
  layout.slab_elements = round_up(columns, max_lanes) + 3;
  layout.line_pitch = box.extent[y_axis] | 1;
  return layout;
}

// Memory of one side of one function. An operator on one sphere uses the same for both sides.
struct CpuSide {
  CpuLayout layout;
  char* slabs;  // (slab, bundle, element)
  Index plane;  // offset in a thread's workspace, in bytes
};

// A thread's workspace starts with `work_elements` for the transforms, and this many lines of
// `line_elements`.
constexpr int workspace_lines = 4;

struct CpuPass {
  const Job* job;
  Batch batch;
  int parts;
  cpu::Progress* progress;  // of each of several parts; zero when a pass starts
  bool cached;              // the slabs stay in the cache of the one core that uses them
  int extent[3];
  Stages stages[3];
  CpuSide in[2], out[2];
  void* source_sums;    // the job's, or this team's copy
  const void* coulomb;  // (group of columns, z in the order of the results, lane)

  char* workspaces;
  Index workspace_bytes;
  Index work_elements, line_elements;
  Index values;  // offset of the field's values for one bundle: (row, component, x)
  // Each row of a density is followed by its rounding errors, which doubles the precision of the sum.
  bool compensated;
};

enum class ColumnPhase { in, out, unpack };
enum class PairPhase { out, turn, in };

template <cpu::Isa, class Real, class Stored>
void run_column_phase(const CpuPass& pass, const ColumnWork& work, ColumnPhase phase, int part);

template <cpu::Isa, class Real>
void run_planes(const CpuPass& pass, int part);

template <cpu::Isa, class Real, class Stored>
void run_pair_phase(const CpuPass& pass, PairPhase phase, int part);

// Takes only the geometry and `parts` from the pass.
template <cpu::Isa, class Real>
void restack_rows(const CpuPass& pass, const Restacking& work, int part);

}  // namespace psk::planewave
