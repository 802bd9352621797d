// How many bands exchange keeps on the grid at a time.
#pragma once

#include "planewave/pipeline.hpp"

namespace psk::planewave {

// Counts are in units of the stacks: bands, or pairs of real ones.
struct BlockProblem {
  Index targets, sources;
  Index target_bytes, source_bytes;  // of a unit, with its sums
  Index bands_per_unit;
  bool mutual, triangular;
  Index best_targets, best_sources;  // in a batch, where the targets are bands
  Needs transforms;                  // the most that filling or emptying a stack needs
  Needs pairs;                       // for one source
  Index best_per_source;             // what each further source adds to pairs.best
};

struct Blocks {
  Index targets, sources;  // that are on the grid together
  Index job_sources;       // that a job takes
  Index room;              // scratch memory for the jobs
};

Index least_bytes(const BlockProblem& problem);
// `budget` is at least that.
Blocks choose_blocks(const BlockProblem& problem, Index budget);

}  // namespace psk::planewave
