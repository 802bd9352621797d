// The checks that the operators share, and the step from checked arrays to operands.
#pragma once

#include "context/arguments.hpp"
#include "planewave/plans.hpp"

namespace psk::planewave {

const psikern_sphere& checked_sphere(const Context& context, const psikern_sphere* sphere, const char* name);
// One that must be on the grid of `first`.
const psikern_sphere& second_sphere(const psikern_sphere& first, const psikern_sphere* sphere,
                                    const char* name, const char* first_name = "sphere");

// Gives an array that ends in `tail` other axes the leading axes (band, spin).
Array with_band_and_spin(Array array, int tail);

// Returns (band, spin, G).
Array checked_bands(const Array& psi, const psikern_sphere& sphere);
// The `leading` axes of `array` are those of the bands `model`.
void require_bands_of(const Array& array, const Array& model, int leading);
// `results` has the bands of `psi`, on `sphere`. Returns (band, spin, G).
Array checked_results(const Array& results, const Array& psi, const psikern_sphere& sphere);

// A field that is padded, flat or neither, behind `least` to `most` other axes. It is returned with those
// axes and (n1, n2, n3).
Array checked_field(const Array& field, const Box& box, int least, int most);
// A field for each band of `psi`. Returns (band, spin, n1, n2, n3).
Array checked_band_fields(const Array& field, const Box& box, const Array& psi);
// These return (component, n1, n2, n3), with one component or, for spinors, possibly four.
Array checked_density(const Array& rho, const Box& box, Index spins);
Array checked_potential(const Array& v, const Box& box, Index spins);
Kernel potential_kernel(const Array& potential);

Reals checked_weights(const Array& weights, const Box& box, Index bands);
// `why` completes "but".
void require_real_factor(psikern_scalar factor, const char* name, const Array& result, const char* why);

inline Complex<double> factor_of(psikern_scalar value) { return {value.re, value.im}; }
inline Reals reals_of(const Array& vector) {
  return {vector.data, vector.stride[0], vector.dtype == Dtype::f64};
}

// `bands` is (band, spin, G).
Bands spin_of(const Array& bands, Index spin, const Sphere& sphere);
// `array` is (component, n1, n2, n3); a complex one has a single component, which counts as two.
Field shared_field(const Array& array, const Box& box);
// `array` is (band, n1, n2, n3).
Field band_fields(const Array& array, const Box& box, bool paired);
// out = beta out + alpha to_sphere(...)
Sink sink_into(const Bands& out, const Box& box, Complex<double> alpha, Complex<double> beta);

// Runs the job once for each of `spins`, after set_spin(spin) has chosen its operands. The runs need the
// same kernels and scratch, so only the first can fail.
template <class SetSpin>
void run_spins(Context& context, const Grid& grid, const Job& job, Index spins, SetSpin set_spin) {
  for (Index spin = 0; spin < spins && job.units.bands > 0; ++spin) {
    set_spin(spin);
    grid.run(context, job);
  }
}

}  // namespace psk::planewave
