#include "orbitals/orbital.hpp"

#include <algorithm>

#include "density/plans.hpp"

namespace app {
namespace {

// Symmetry makes several points equal, and rounding must not choose among them.
constexpr double share_of_largest = 0.999;

}  // namespace

double Part::of(std::complex<double> psi) const {
  if (kind == Kind::signed_square) return std::copysign(std::norm(psi), psi.real());
  return kind == Kind::real ? psi.real() : psi.imag();
}

Orbital::Orbital(psikern::context& ctx, const qe::Run& run, const Box& box)
    : ctx_(ctx),
      run_(run),
      box_(box),
      grid_(ctx, box),
      on_device_(ctx, {run.spinor_components(), box[0], box[1], box[2]}),
      psi_(on_device_.size()) {}

void Orbital::load(const Block& block, const State& state) {
  const qe::KPoint& point = run_.k_points[state.k_point];
  if (!block.miller.empty()) {
    sphere_ = plan_from<psikern::sphere>(block.file, grid_, miller_view(block.miller),
                                         psikern::sphere_options{run_.gamma_only});
  }
  psikern::buffer<Complex> coefficients(ctx_, {run_.spinor_components(), point.plane_waves});
  coefficients.upload(ctx_, block.storage.data(), block.filled);
  psikern::to_grid(ctx_, *sphere_, coefficients, on_device_);
  on_device_.download(ctx_, psi_.data(), on_device_.size());
  k_ = run_.fractional_k(point.k);
  apply_bloch_factor();
  fix_phase();
}

void Orbital::apply_bloch_factor() {
  std::vector<Complex> factors[3];
  for (int axis = 0; axis < 3; ++axis) {
    const double step = two_pi * k_[axis] / static_cast<double>(box_[axis]);
    for (int i = 0; i < box_[axis]; ++i) factors[axis].push_back(std::polar(1.0, step * i));
  }
  const double scale = 1 / std::sqrt(run_.crystal.volume());
  for (auto value = psi_.begin(); value != psi_.end();) {
    for (const Complex first : factors[0]) {
      for (const Complex second : factors[1]) {
        const Complex of_line = scale * first * second;
        for (const Complex third : factors[2]) *value++ *= of_line * third;
      }
    }
  }
}

// Only the points of the dense grid count, so that refining keeps the sign.
void Orbital::fix_phase() {
  const std::int64_t step = box_[0] / run_.dense_box[0];
  const auto visit = [&](const auto& with_value) {
    for (std::int64_t plane = 0; plane < run_.spinor_components() * box_[0]; plane += step) {
      for (std::int64_t line = plane * box_[1]; line < (plane + 1) * box_[1]; line += step) {
        for (std::int64_t at = line * box_[2]; at < (line + 1) * box_[2]; at += step) with_value(psi_[at]);
      }
    }
  };
  double largest = 0;
  visit([&](Complex value) { largest = std::max(largest, std::norm(value)); });
  Complex factor = 0;
  visit([&](Complex value) {
    if (factor == 0.0 && std::norm(value) > share_of_largest * share_of_largest * largest) {
      factor = std::conj(value) / std::abs(value);
    }
  });
  for (Complex& value : psi_) value *= factor;
}

std::vector<double> Orbital::values(const std::vector<Part>& parts) const {
  const std::int64_t points = point_count(box_);
  std::vector<double> all;
  all.reserve(parts.size() * points);
  for (const Part& part : parts) {
    for (std::int64_t i = 0; i < points; ++i)
      all.push_back(part.of(psi_[part.spinor_component * points + i]));
  }
  return all;
}

double Orbital::value_in_cell(const Part& part, std::int64_t point, const Miller& cell) const {
  const double turns = k_[0] * cell[0] + k_[1] * cell[1] + k_[2] * cell[2];
  return part.of(psi_[part.spinor_component * point_count(box_) + point] * std::polar(1.0, two_pi * turns));
}

double Orbital::norm() const {
  double sum = 0;
  for (const Complex value : psi_) sum += std::norm(value);
  return sum * run_.crystal.volume() / static_cast<double>(point_count(box_));
}

double Orbital::share_in(const std::vector<Part>& parts) const {
  const std::int64_t points = point_count(box_);
  double sum = 0;
  for (Part part : parts) {
    if (part.kind == Part::Kind::signed_square) part.kind = Part::Kind::real;
    for (std::int64_t i = 0; i < points; ++i)
      sum += std::pow(part.of(psi_[part.spinor_component * points + i]), 2);
  }
  return sum * run_.crystal.volume() / static_cast<double>(points) / norm();
}

}  // namespace app
