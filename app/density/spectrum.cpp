#include "density/spectrum.hpp"

#include <algorithm>

#include "density/plans.hpp"
#include "psikern/elementwise.hpp"
#include "psikern/planewave.hpp"

namespace app {
namespace {

using Complex = std::complex<double>;

// Enough for a call to outweigh its overhead.
constexpr std::int64_t planes_at_once = 16;
constexpr std::int64_t lines_at_once = 256;

// In complex numbers. The padding keeps the elements of a line out of one set of the caches.
std::int64_t row_pitch(const Box& box) { return box[1] * box[2] / 2 + 4; }

Miller bound_of(const Box& box) {
  Miller bound = {};
  for (int axis = 0; axis < 3; ++axis) bound[axis] = static_cast<std::int32_t>((box[axis] - 1) / 2);
  return bound;
}

Miller opposite(const Miller& h) { return {-h[0], -h[1], -h[2]}; }

}  // namespace

std::int64_t Spectrum::storage_size(std::int64_t components, const Box& box) {
  return components * box[0] * 2 * row_pitch(box);
}

Spectrum::Spectrum(std::int64_t components, const Box& box)
    : components_(components), box_(box), bound_(bound_of(box)), storage_(storage_size(components, box)) {}

Spectrum::Spectrum(psikern::context& host, Density density, const Box& box)
    : components_(density.components),
      box_(box),
      bound_(bound_of(density.box)),
      storage_(std::move(density.values)) {
  storage_.resize(storage_size(components_, box));
  transform_planes(host, density.box, Direction::to_coefficients);
  transform_lines(host, density.box[0], Direction::to_coefficients);
}

Density Spectrum::to_density(psikern::context& host) && {
  transform_lines(host, box_[0], Direction::to_values);
  transform_planes(host, box_, Direction::to_values);
  storage_.resize(components_ * point_count(box_));
  return {components_, box_, std::move(storage_)};
}

// No row moves down, so none is overwritten before it is read.
void Spectrum::widen() {
  const Miller old = bound_;
  std::vector<Complex> kept(column_count());
  bound_ = bound_of(box_);
  if (bound_ == old) return;
  for (std::int64_t component = 0; component < components_; ++component) {
    for (std::int32_t h1 = bound_[0]; h1 >= -bound_[0]; --h1) {
      const bool is_old = std::abs(h1) <= old[0];
      if (is_old) std::copy_n(row(component, h1 + old[0]), kept.size(), kept.begin());
      Complex* const wide = row(component, h1 + bound_[0]);
      std::fill_n(wide, column_count(), 0);
      auto value = kept.begin();
      for (std::int32_t h3 = 0; is_old && h3 <= old[2]; ++h3) {
        for (std::int32_t h2 = h3 == 0 ? 0 : -old[1]; h2 <= old[1]; ++h2)
          wide[column({h1, h2, h3})] = *value++;
      }
    }
  }
}

Complex Spectrum::at(std::int64_t component, const Miller& h) const {
  const auto* const kept = reinterpret_cast<const Complex*>(storage_.data());
  return column(h) >= 0 ? kept[position(component, h)] : std::conj(kept[position(component, opposite(h))]);
}

void Spectrum::set(std::int64_t component, const Miller& h, Complex value) {
  Complex* const kept = row(0, 0);
  if (column(h) <= 0) kept[position(component, opposite(h))] = std::conj(value);
  if (column(h) >= 0) kept[position(component, h)] = value;
}

Complex* Spectrum::row(std::int64_t component, std::int64_t index) {
  return reinterpret_cast<Complex*>(storage_.data()) + (component * box_[0] + index) * row_pitch(box_);
}

std::int64_t Spectrum::position(std::int64_t component, const Miller& h) const {
  return (component * box_[0] + h[0] + bound_[0]) * row_pitch(box_) + column(h);
}

std::vector<Miller> Spectrum::plane_indices() const {
  std::vector<Miller> indices;
  for (std::int32_t h3 = 0; h3 <= bound_[2]; ++h3) {
    for (std::int32_t h2 = h3 == 0 ? 0 : -bound_[1]; h2 <= bound_[1]; ++h2) indices.push_back({0, h2, h3});
  }
  return indices;
}

std::vector<Miller> Spectrum::line_indices() const {
  std::vector<Miller> indices;
  for (std::int32_t h1 = -bound_[0]; h1 <= bound_[0]; ++h1) indices.push_back({h1, 0, 0});
  return indices;
}

// A plane's row starts no earlier than its values. So rows are written from the last on, and values from the
// first on, and neither overwrites a plane that is still to be read.
void Spectrum::transform_planes(psikern::context& host, const Box& box, Direction direction) {
  const std::vector<Miller> indices = plane_indices();
  const psikern::sphere half_plane(psikern::grid(host, {1, box[1], box[2]}), miller_view(indices), {true});
  std::vector<Complex> spare(planes_at_once * column_count());
  const std::int64_t batches = (box[0] + planes_at_once - 1) / planes_at_once;
  for (std::int64_t step = 0; step < components_ * batches; ++step) {
    const std::int64_t batch = direction == Direction::to_values ? step : components_ * batches - 1 - step;
    const std::int64_t component = batch / batches;
    const std::int64_t first = batch % batches * planes_at_once;
    const std::int64_t count = std::min(planes_at_once, box[0] - first);
    const psikern::view values(storage_.data() + (component * box[0] + first) * box[1] * box[2],
                               {count, 1, box[1], box[2]});
    const psikern::view rows(row(component, first), {count, column_count()}, {row_pitch(box_), 1});
    const psikern::view coefficients(spare.data(), {count, column_count()});
    if (direction == Direction::to_values) {
      psikern::copy(host, rows, coefficients);
      psikern::to_grid(host, half_plane, coefficients, values);
    } else {
      psikern::to_sphere(host, half_plane, values, coefficients);
      psikern::copy(host, coefficients, rows);
    }
  }
}

void Spectrum::transform_lines(psikern::context& host, std::int64_t length, Direction direction) {
  const std::vector<Miller> indices = line_indices();
  const psikern::sphere line(psikern::grid(host, {length, 1, 1}), miller_view(indices));
  std::vector<Complex> spare(lines_at_once * indices.size());
  const std::int64_t pitch = row_pitch(box_);
  for (std::int64_t component = 0; component < components_; ++component) {
    for (std::int64_t first = 0; first < column_count(); first += lines_at_once) {
      const std::int64_t count = std::min(lines_at_once, column_count() - first);
      const psikern::view values(row(component, 0) + first, {count, length, 1, 1}, {1, pitch, 1, 1});
      const psikern::view columns(row(component, 0) + first, {count, indices.size()}, {1, pitch});
      const psikern::view coefficients(spare.data(), {count, indices.size()});
      if (direction == Direction::to_values) {
        psikern::copy(host, columns, coefficients);
        psikern::to_grid(host, line, coefficients, values);
      } else {
        psikern::to_sphere(host, line, values, coefficients);
        psikern::copy(host, coefficients, columns);
      }
    }
  }
}

}  // namespace app
