// Checks that several functions of this family share.
#pragma once

#include "atoms/special.hpp"
#include "context/arguments.hpp"

namespace psk::atoms {

void require_reals(const Array& array);
void require_complexes(const Array& array);
// Real or complex, in the precision of `model`.
void require_precision(const Array& array, const Array& model);
void require_apart(const Array& output, std::initializer_list<const Array*> inputs);
void require_step(double step);

// A host array of int32 or int64.
Array host_integers(const psikern_array* descriptor, const char* name, int rank);

// The points along the last axis of real `tables`.
Mesh mesh_of(const Array& tables, double step, int interpolation);

// With a first axis of one index, if the array has fewer than `rank` axes.
Array with_rank(const Array& array, int rank);

}  // namespace psk::atoms
