// A sphere shifted into a corner of its box, as the pruned baselines have it. The shift multiplies a band by
// a phase in real space, which the density does not see, and which the way back undoes.
#pragma once

#include "planewave/problem.hpp"

namespace bench::planewave {

// The indices from `first` on of one line, which are the items from `start` on of a list.
struct Span {
  int first, count, start;

  // Or -1 outside the span.
  BENCH_FN int item(int index) const {
    return index >= first && index < first + count ? start + index - first : -1;
  }
};

// The transforms go along `axes` in turn. Columns lie along the first of them, and lines along the second.
struct Corner {
  Corner(const Problem& problem, const std::array<int, 3>& axes);

  std::array<int, 3> lengths;  // of the transforms
  std::array<int, 3> widths;   // of the sphere
  std::vector<Span> lines;     // for each index along the last axis: its columns
  std::vector<Span> columns;   // its entries
  std::vector<int> waves;      // of each entry
};

}  // namespace bench::planewave
