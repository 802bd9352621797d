// The Fourier coefficients of a real field, in the memory that held its values.
#pragma once

#include <complex>
#include <vector>

#include "density/density.hpp"
#include "psikern/context.hpp"

namespace app {

// f(x) = sum_h f(h) exp(2 pi i h.x) over the h with 2 |h_i| < n_i. Since f(-h) = conj(f(h)), about half of
// them are kept, which take the room of the field.
//
// A plan for all of a density's plane waves would take several times that room while it is made. So the
// transforms go by planes and then by lines, a few at a time. Their context is a CPU's.
class Spectrum {
 public:
  // Values with this capacity are transformed, and moved to `box`, without being copied.
  static std::int64_t storage_size(std::int64_t components, const Box& box);

  // All zero.
  Spectrum(std::int64_t components, const Box& box);

  // Of `density`. `box` is at least as large as that of the density.
  Spectrum(psikern::context& host, Density density, const Box& box);

  // The values on the box given above.
  Density to_density(psikern::context& host) &&;

  std::int64_t components() const { return components_; }

  // The largest |h| along each axis.
  const Miller& bound() const { return bound_; }

  // Makes room for all the coefficients of the box. The new ones are zero.
  void widen();

  std::complex<double> at(std::int64_t component, const Miller& h) const;

  // Sets f(-h) too.
  void set(std::int64_t component, const Miller& h, std::complex<double> value);

 private:
  std::int64_t column(const Miller& h) const { return std::int64_t{h[2]} * (2 * bound_[1] + 1) + h[1]; }
  std::int64_t column_count() const { return column(bound_) + 1; }
  std::complex<double>* row(std::int64_t component, std::int64_t index);
  std::int64_t position(std::int64_t component, const Miller& h) const;
  std::vector<Miller> plane_indices() const;
  std::vector<Miller> line_indices() const;

  enum class Direction { to_coefficients, to_values };
  void transform_planes(psikern::context& host, const Box& box, Direction direction);
  void transform_lines(psikern::context& host, std::int64_t length, Direction direction);

  std::int64_t components_;
  Box box_;
  Miller bound_;
  std::vector<double> storage_;  // complex (component, h1 + bound, column), with a row for each plane of box_
};

}  // namespace app
