#include "planewave/arguments.hpp"

namespace psk::planewave {
namespace {

Array unflattened(Array field, const Box& box) {
  const int first = field.rank - 1;
  require_extent(field, first, box.padded_points(), "the number of points in a flat field");
  const Index stride = field.stride[first];
  field.rank += 2;
  for (int axis = 0; axis < 3; ++axis) {
    field.extent[first + axis] = box.caller_extent(axis);
    field.stride[first + axis] = stride * box.flat_stride(axis);
  }
  return field;
}

Array checked_components(const Array& given, const Box& box, Index spins) {
  const Array field = checked_field(given, box, 0, 1);
  if (field.rank == 3) return field.broadcast(0, 1);
  if (spins != 2) {
    require_extent(field, 0, 1, "four components need spinors");
  } else if (field.extent[0] != 1) {
    require_extent(field, 0, 4, "one component or four");
  }
  return field;
}

}  // namespace

const psikern_sphere& checked_sphere(const Context& context, const psikern_sphere* sphere, const char* name) {
  require_device(context, dereference(sphere, name).grid->device, name);
  return *sphere;
}

const psikern_sphere& second_sphere(const psikern_sphere& first, const psikern_sphere* sphere,
                                    const char* name, const char* first_name) {
  if (dereference(sphere, name).grid != first.grid)
    refuse(piece::name(name), " belongs to another grid than ", piece::name(first_name));
  return *sphere;
}

Array with_band_and_spin(Array array, int tail) {
  if (array.rank == tail) array = array.broadcast(0, 1);
  return array.rank == tail + 1 ? array.broadcast(1, 1) : array;
}

Array checked_bands(const Array& psi, const psikern_sphere& sphere) {
  require_dtype(psi, {complex_of(sphere.grid->box.stored_type())});
  require_rank(psi, 1, 3);
  require_extent(psi, psi.rank - 1, sphere.plan->count, "the number of plane waves in its sphere");
  if (psi.rank == 3 && psi.extent[1] != 1) require_extent(psi, 1, 2, "the components of a spinor");
  return with_band_and_spin(psi, 1);
}

void require_bands_of(const Array& array, const Array& model, int leading) {
  for (int axis = 0; axis < leading; ++axis)
    require_extent(array, axis, model.extent[axis],
                   axis == 0 ? "the number of bands" : "the number of spins");
}

Array checked_results(const Array& results, const Array& psi, const psikern_sphere& sphere) {
  const Array bands = checked_bands(results, sphere);
  require_rank(results, psi.rank);
  require_bands_of(results, psi, psi.rank - 1);
  return bands;
}

Array checked_field(const Array& field, const Box& box, int least, int most) {
  if (field.rank > least && field.rank <= most + 1) return unflattened(field, box);
  least == most ? require_rank(field, least + 3) : require_rank(field, least + 3, most + 3);
  Array inner = field;
  for (int axis = 0; axis < 3; ++axis) {
    const int at = field.rank - 3 + axis;
    if (field.extent[at] != box.padded[axis])
      require_extent(field, at, box.caller_extent(axis), "that of the grid");
    inner.extent[at] = box.caller_extent(axis);
  }
  return inner;
}

Array checked_band_fields(const Array& field, const Box& box, const Array& psi) {
  const Array inner = checked_field(field, box, psi.rank - 1, psi.rank - 1);
  require_bands_of(field, psi, psi.rank - 1);
  return with_band_and_spin(inner, 3);
}

Array checked_density(const Array& rho, const Box& box, Index spins) {
  const Array density = checked_components(rho, box, spins);
  require_dtype(density, {box.stored_type(), Dtype::f64});
  return density;
}

Array checked_potential(const Array& v, const Box& box, Index spins) {
  const Array potential = checked_components(v, box, spins);
  const Dtype real = box.stored_type();
  require_dtype(potential, {real, potential.extent[0] == 4 ? real : complex_of(real)});
  return potential;
}

Kernel potential_kernel(const Array& potential) {
  if (potential.extent[0] == 4) return Kernel::spinor_potential;
  return is_complex(potential.dtype) ? Kernel::complex_potential : Kernel::potential;
}

Reals checked_weights(const Array& weights, const Box& box, Index bands) {
  require_dtype(weights, {box.stored_type(), Dtype::f64});
  require_rank(weights, 1);
  require_extent(weights, 0, bands, "the number of bands");
  return reals_of(weights);
}

void require_real_factor(psikern_scalar factor, const char* name, const Array& result, const char* why) {
  if (factor.im != 0) refuse(piece::name(name), " has the imaginary part ", factor.im, ", but ", result, why);
}

Bands spin_of(const Array& bands, Index spin, const Sphere& sphere) {
  return {bands.select(1, spin).data, bands.stride[0], bands.stride[2],
          bands.conj_sign(),          sphere.count,    sphere.origin};
}

Field shared_field(const Array& array, const Box& box) {
  const Index parts = is_complex(array.dtype) ? 2 : 1;
  Field field = {};
  field.data = array.data;
  for (int axis = 0; axis < 3; ++axis) field.stride[axis] = parts * array.stride[1 + box.caller_axis[axis]];
  field.component_stride = parts == 2 ? 1 : array.stride[0];
  field.per_unit = field.total = parts * array.extent[0];
  field.conj_sign = array.conj_sign();
  field.wide = !is_single(array.dtype);
  return field;
}

Field band_fields(const Array& array, const Box& box, bool paired) {
  Field field = shared_field(array, box);
  field.per_unit = paired || is_complex(array.dtype) ? 2 : 1;
  field.unit_stride = field.per_unit * array.stride[0];
  return field;
}

// A real alpha joins the norm, which spares the slower, scaled passes.
Sink sink_into(const Bands& out, const Box& box, Complex<double> alpha, Complex<double> beta) {
  const double normal = 1 / static_cast<double>(box.points());
  if (alpha.im != 0) return {out, normal, beta, alpha};
  Sink sink = {out, alpha.re * normal, beta};
  sink.kinetic_factor = alpha.re;
  return sink;
}

}  // namespace psk::planewave
