// The arguments of a call on a plan of atoms, checked against it.
#pragma once

#include "atoms/arguments.hpp"
#include "atoms/matrices.hpp"

namespace psk::atoms {

inline void require_waves(const Array& array, const Plan& plan) {
  require_extent(array, array.rank - 1, plan.waves(), {"the number of Miller indices in ", "atoms"});
}

// The last three axes are (atom, n, n).
inline void require_matrix_axes(const Array& matrices, const Plan& plan) {
  const int first = matrices.rank - 3;
  require_extent(matrices, first, plan.layout().atom_count, {"the number of atoms in ", "atoms"});
  if (matrices.extent[first + 1] < plan.layout().most_channels) {
    refuse(Fault::shape, matrices, " has extent ", matrices.extent[first + 1], " ",
           piece::axis(matrices.name, first + 1), ", but an atom has ", plan.layout().most_channels,
           " channels");
  }
  require_extent(matrices, first + 2, matrices.extent[first + 1], "a matrix is square");
}

// Factors are real for gamma atoms and for a real output.
inline void require_factors(psikern_scalar alpha, psikern_scalar beta, const Plan& plan,
                            const Array& output) {
  for (const auto& [value, name] : {std::pair{alpha, "alpha"}, std::pair{beta, "beta"}}) {
    if (plan.gamma() && value.im != 0)
      refuse(Fault::type, piece::name(name), " has the imaginary part ", value.im,
             ", but these are gamma atoms");
    require_real(value, name, output);
  }
}

// How many of `count` things to keep at a time, at `each` bytes, in at most half of the memory that work with
// this need can spare.
inline Index batch_within(const Context& context, Index count, Index each, Index need) {
  const Index spare = context.scratch_budget(each + need) - each - need;
  return each == 0 ? count : smaller(count, 1 + spare / 2 / each);
}

}  // namespace psk::atoms
