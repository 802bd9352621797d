// One pass of cuFFTDx's block transforms over the lines of a batch, and the kernels compiled for each length.
#pragma once

#include <vector_types.h>

#include <vector>

#include "planewave/corner.hpp"

namespace bench::planewave {

// A pass has a sparse side, where a line holds at most the first half of its indices, and a dense side, where
// it is whole and contiguous. On the sparse side, index k of line (outer, i) is at spans[outer].item(k) inner
// + i, or at the wave of that entry.
struct BlockPass {
  const Span* spans;
  const int* waves;  // or null
  int inner, lines;
  double2* sparse;
  Index sparse_pitch;  // between bands
  double2* dense;
  int bands;
  bool staged;  // neighbouring threads take neighbouring lines of the sparse side, and swap in shared memory
  const double* weights;
  double* rho;
  const double* v;
  double scale;  // of v
};

// The last two have no dense side but the field.
enum BlockStep { to_dense, to_sparse, add_to_density, times_potential, block_steps };

// For one length, and one number of elements in a thread. A block is (threads of a line, lines), and a grid
// is (blocks of lines, groups of bands).
struct BlockKernels {
  int threads_per_line, most_lines;
  int shared_bytes, staged_bytes;  // for each line
  void (*of[block_steps])(BlockPass);
};

// None, if the length is not compiled.
std::vector<BlockKernels> block_kernels(Index length);

}  // namespace bench::planewave
