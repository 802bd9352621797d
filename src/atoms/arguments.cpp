#include "atoms/arguments.hpp"

namespace psk::atoms {

void require_reals(const Array& array) { require_dtype(array, {Dtype::f32, Dtype::f64}); }

void require_complexes(const Array& array) { require_dtype(array, {Dtype::c64, Dtype::c128}); }

void require_precision(const Array& array, const Array& model) {
  require_dtype(array, {real_of(model.dtype), complex_of(model.dtype)});
}

void require_apart(const Array& output, std::initializer_list<const Array*> inputs) {
  for (const Array* other : inputs) require_disjoint(output, *other);
}

void require_step(double step) {
  if (!(step > 0) || !std::isfinite(step))
    refuse(piece::name("step"), " is ", step, ", expected a positive number");
}

Array host_integers(const psikern_array* descriptor, const char* name, int rank) {
  const Array array = host_input(descriptor, name);
  require_dtype(array, {Dtype::i32, Dtype::i64});
  require_rank(array, rank);
  return array;
}

Mesh mesh_of(const Array& tables, double step, int interpolation) {
  require_reals(tables);
  const int axis = tables.rank - 1;
  if (tables.extent[axis] < 4) {
    refuse(Fault::shape, tables, " has extent ", tables.extent[axis], " ", piece::axis(tables.name, axis),
           ", but a cubic needs 4 points");
  }
  require_step(step);
  if (interpolation != PSIKERN_INTERPOLATION_CUBIC && interpolation != PSIKERN_INTERPOLATION_SPLINE)
    refuse(piece::name("interpolation"), " is ", interpolation, ", expected 0 (cubic) or 1 (spline)");
  return {tables.extent[axis], step, interpolation == PSIKERN_INTERPOLATION_SPLINE};
}

Array with_rank(const Array& array, int rank) { return array.rank < rank ? array.broadcast(0, 1) : array; }

}  // namespace psk::atoms
