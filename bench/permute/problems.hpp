// The shapes that are timed.
#pragma once

#include <string>
#include <vector>

#include "random.hpp"

namespace bench::permute {

// Dense, with the first axis fastest; axis k of the output is axis axes[k] of the input.
struct Problem {
  std::string set;
  int element_bytes;
  std::vector<int> extents, axes;

  Index size() const;
  Index bytes() const { return size() * element_bytes; }
  std::string name() const;
  // Where in the input the output's element `position` comes from.
  Index source_of(Index position) const;
};

// Those of cases.txt; the set "random", more of the ragged kind, which never changes; and the set "fresh",
// such shapes of 4-byte elements drawn from `seed`. `quick` gives a few of each set, made small.
std::vector<Problem> problems(bool quick, int seed);

}  // namespace bench::permute
