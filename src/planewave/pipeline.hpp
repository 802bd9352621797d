// Takes a job through its passes, in batches that fit the scratch memory. A back end supplies the Path.
#pragma once

#include "context/context.hpp"
#include "planewave/box.hpp"
#include "planewave/job.hpp"

namespace psk::planewave {

enum class Side : int { in, out };

// Threads that take batches through the passes together. A GPU is one team.
struct Team {
  int index;
  char* own;     // memory of this team
  char* shared;  // and of all
  Batch batch;
  char* in[2];  // the batch's slabs, for each function
  char* out[2];
};

// A pass between the coefficients of a batch and its slabs.
struct ColumnWork {
  int function;
  Units units;
  Batch batch;
  char* slabs;
  Source in;
  Sink out;
  char* packed;  // unless null, receives the transforms for unpack(); see Sink::packing_into
};

// Scratch memory, in bytes. `least` and `best` are what a path takes besides its units.
struct Needs {
  Index per_unit, least, best;
  Index best_units;  // that are in scratch memory together, at most

  Index for_units(Index units) const { return best + smaller(units, best_units) * per_unit; }
};

// Preparing a job compiles and uploads what it needs, and writes nothing.
enum class Intent { prepare, run };

struct Batching {
  Index batch;
  int teams = 1;
  Index own_bytes = 0;
  Index shared_bytes = 0;
};

// The size of the fewest, most even batches of at most `most` units.
constexpr Index even_batch(Index units, Index most) { return ceil_div(units, ceil_div(units, most)); }

// Hands out consecutive, aligned pieces of a block whose address need not be known yet.
struct Cursor {
  Index used = 0;
  Index take(Index bytes) { return std::exchange(used, used + round_up(bytes, memory_alignment)); }
};

// How one back end does the passes of one job. Making a path prepares all but the scratch memory.
class Path {
 public:
  Path() = default;
  virtual ~Path() = default;
  Path(const Path&) = delete;
  Path& operator=(const Path&) = delete;

  virtual const char* name() const = 0;
  // From one slab to the next.
  virtual Index slab_bytes(Side side, int function) const = 0;
  // Whether the planes may write their slabs over those that they have read.
  virtual bool in_place() const = 0;
  virtual Needs needs(Index unit_bytes) const = 0;
  // `budget` is at least that of one unit.
  virtual Batching choose_batching(Index unit_bytes, Index budget) = 0;

  virtual void begin(const Team& /*team*/) const {}
  virtual void columns_in(const Team& team, const ColumnWork& work) const = 0;
  virtual void planes(const Team& team) const = 0;
  virtual void columns_out(const Team& team, const ColumnWork& work) const = 0;
  virtual void unpack(const Team& team, const ColumnWork& work) const = 0;
  virtual void pairs_out(const Team& team) const = 0;
  virtual void turn(const Team& team) const = 0;
  virtual void pairs_in(const Team& team) const = 0;
  // After all teams.
  virtual void end(char* /*shared*/) const {}
};

class Pipeline {
 public:
  Pipeline(const Box& box, const Job& job, Path& path);

  Needs carry_out(Context& context, Intent intent) const;

 private:
  void run(Context& context, Index least) const;
  bool has_slabs(Side side) const;
  void run_team(Team team, const Batching& chosen, char* slabs) const;
  void run_columns(const Team& team, Side side, char* packed) const;

  const Box& box_;
  const Job& job_;
  Path& path_;
  // For one unit. A side that has no slabs of its own has 0.
  Index slab_bytes_[2][2] = {};
  Index packed_bytes_ = 0;
  Index unit_bytes_ = 0;
};

}  // namespace psk::planewave
