#pragma once

#include <complex>
#include <optional>
#include <vector>

#include "atoms/pseudo_atoms.hpp"
#include "density/band_stream.hpp"
#include "psikern/bands.hpp"

namespace app {

// Projects blocks of bands on the atoms, in double precision, and sums the atoms' density matrices.
class Projections {
 public:
  // The arguments must outlive it.
  Projections(const psikern::context& ctx, const qe::Run& run, PseudoAtoms& atoms);

  // `psi` holds the bands of `block`, which are those of the states from `states` on. Returns their
  // <psi|S|psi>.
  std::vector<double> add(const Block& block, const State* states, const psikern::input& psi);

  // The sums of weight conj(P_i) P_j, as (component, atom, i, j). The components are band_sum's.
  std::vector<double> density_matrices() const { return sums_.download(ctx_); }

 private:
  using Complex = std::complex<double>;

  void start_file(const std::vector<Miller>& miller, const State& state);
  template <class Projection>
  std::vector<double> add_as(std::int64_t count, const State* states, const psikern::input& psi);

  const psikern::context& ctx_;
  const qe::Run& run_;
  PseudoAtoms& atoms_;
  psikern::buffer<double> overlap_;
  std::optional<psikern::buffer<Complex>> total_j_;
  psikern::buffer<double> sums_;

  // Of the file being read.
  std::optional<psikern::atoms> plan_;
  std::optional<psikern::buffer<Complex>> forms_;
  psikern::gamma_origin origin_ = psikern::gamma_origin::none();
};

}  // namespace app
