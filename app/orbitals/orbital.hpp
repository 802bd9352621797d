// One state on a grid.
#pragma once

#include <complex>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "density/band_stream.hpp"
#include "psikern/buffer.hpp"
#include "psikern/planewave.hpp"

namespace app {

// A real field that is made of one spinor component of psi.
struct Part {
  enum class Kind { real, imaginary, signed_square };  // the last is sign(Re psi) |psi|^2

  Kind kind;
  int spinor_component;

  double of(std::complex<double> psi) const;
};

// psi(r) = exp(ik.r) sum_G c(G) exp(iG.r) / sqrt(volume), in the cell at the origin. Its phase makes it real
// and positive at the first point of the run's dense grid where |psi| is within 0.1% of its largest value
// there.
class Orbital {
 public:
  // `box` is a multiple of the run's dense box. `ctx` and `run` must outlive the object.
  Orbital(psikern::context& ctx, const qe::Run& run, const Box& box);

  // `block` holds the one band of `state`.
  void load(const Block& block, const State& state);

  // (part, i1, i2, i3)
  std::vector<double> values(const std::vector<Part>& parts) const;

  // The value at a point of the grid, moved on by a lattice vector.
  double value_in_cell(const Part& part, std::int64_t point, const Miller& cell) const;

  // The integral of |psi|^2 over the cell.
  double norm() const;

  // The share of the norm that is in the real or imaginary `parts`. A signed square counts as the real part,
  // whose sign it takes.
  double share_in(const std::vector<Part>& parts) const;

 private:
  using Complex = std::complex<double>;

  void apply_bloch_factor();
  void fix_phase();

  psikern::context& ctx_;
  const qe::Run& run_;
  Box box_;
  psikern::grid grid_;
  std::optional<psikern::sphere> sphere_;
  psikern::buffer<Complex> on_device_;
  Vector k_ = {};             // fractional
  std::vector<Complex> psi_;  // (spinor component, i1, i2, i3)
};

}  // namespace app
