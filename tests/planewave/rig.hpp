// What every check of a scenario needs: its context, grid and sphere, and arrays in its layout and precision.
#pragma once

#include "planewave/scenario.hpp"

namespace test {

enum class Kind { real, complex };

// An array of any floating type, whose values are given and read in double precision.
struct Operand {
  Values values;  // as rounded
  psikern_array descriptor;
  std::function<Values()> read;

  psikern_array conjugated() const {
    psikern_array result = descriptor;
    result.flags = PSIKERN_CONJUGATED;
    return result;
  }
};

class Rig {
 protected:
  explicit Rig(const Scenario& scenario);

  bool single() const { return s_.grid.precision == psikern::precision::float32; }
  bool coin() { return random_.integer(0, 1) == 1; }

  // (count) or, for spinors, (count, 2).
  psikern::shape bands_of(Index count) const;
  psikern::shape on(const Waves& waves, Index count) const;

  // In the grid's precision, or in double if `wide`.
  Operand array(Kind kind, const psikern::shape& extents, const Values& values, bool wide = false);
  Operand random_array(Kind kind, const psikern::shape& extents, bool wide = false);

  // In the scenario's form. Its values are those of the box alone, and reading them checks the padding.
  Operand field(Kind kind, const psikern::shape& leading, const Values& values, bool wide = false);
  Operand random_field(Kind kind, const psikern::shape& leading, bool wide = false);

  // Of both signs, with some zeros, alone and in runs.
  Operand random_weights(Index count, bool wide);

  // Complex unless the result is real.
  static psikern::factors some_factors(bool real);

  // Outputs as a call finds them: NaN where beta is zero. On a gamma sphere they are real at G = 0.
  Operand old_bands(const Waves& waves, Index count, const psikern::factors& by);
  Operand old_fields(Kind kind, Index count, const psikern::factors& by);

  void expect(const Operand& result, const Values& expected) const;
  // That `out` now holds beta out + alpha added.
  void expect_update(const Operand& out, const psikern::factors& by, const Values& added) const;

  const Scenario& s_;
  Random random_;
  DirtyMemory memory_;
  psikern::context ctx_;
  psikern::grid grid_;
  Waves waves_;
  psikern::sphere sphere_;
  Index points_;
};

// A copy with NaN in the bands of weight zero.
Values without_unweighted(Values bands, const Values& weights);

}  // namespace test
