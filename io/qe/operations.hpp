// The symmetry operations of a run.
#pragma once

#include <vector>

#include "common/crystal.hpp"
#include "qe/element.hpp"

namespace io::qe {

// Those of the crystal, each checked against its atoms.
std::vector<Operation> read_operations(const Element& symmetries, const Crystal& crystal);

// How far the translation of a product of two operations can be from that of the listed operation with its
// rotation. QE takes translations from the atoms' positions, with whatever rounding these were typed.
double closure_defect(const std::vector<Operation>& operations);

}  // namespace io::qe
