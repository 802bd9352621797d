// The CPU's table of a Coulomb kernel: the layout of the columns in which it is not zero, and its values
// there.
#pragma once

#include "planewave/cpu/passes.hpp"

namespace psk::planewave {

// The start of a table.
struct CoulombTable {
  CpuLayout layout;
  const void* values;  // see CpuPass::coulomb
};

Index coulomb_table_bytes(const Box& box);
void fill_coulomb_table(const Context& context, const Box& box, const Stages* stages, const Coulomb& coulomb,
                        char* table);

}  // namespace psk::planewave
