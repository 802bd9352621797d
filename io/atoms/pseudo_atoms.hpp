// The atoms of a Quantum ESPRESSO run, as the library's functions centred on atoms take them. Integrals and
// tables are made as pw.x makes them, so results agree with its own to rounding.
#pragma once

#include <complex>
#include <vector>

#include "psikern/atoms.hpp"
#include "psikern/buffer.hpp"
#include "qe/species.hpp"

namespace io {

// The channels of a species are its radial projectors in order, each with m from -l to l.
class PseudoAtoms {
 public:
  using Complex = std::complex<double>;

  // `ctx` and `run` must outlive it.
  PseudoAtoms(const psikern::context& ctx, const qe::Run& run, qe::Pseudopotentials pseudos);

  // Of all atoms together.
  std::int64_t projector_count() const { return projector_count_; }

  // (atom, n, n), after the axes given.
  psikern::shape matrix_shape(psikern::shape leading = {}) const;

  // `k` is Cartesian. With `gamma`, `miller` is half of a sphere.
  psikern::atoms plan(const std::vector<Miller>& miller, const Vector& k, bool gamma) const;

  // (channel, G)
  psikern::buffer<Complex> forms(const std::vector<Miller>& miller, const Vector& k);

  // On the plane waves of a density.
  psikern::augmentation augmentation(const std::vector<Miller>& miller, bool gamma);

  // (atom, n, n): D without the potential's part, and the integrals of Q, which make S.
  std::vector<double> bare_matrices() const;
  std::vector<double> overlap_matrices() const;

  // (2, 2, atom, n, n): keeps, of each radial projector that has a j, the part with that j. Empty if the run
  // has no such projector.
  std::vector<Complex> total_j_matrices() const;

 private:
  std::int64_t table_length(const std::vector<Vector>& wavevectors) const;
  std::vector<double> transform(const qe::Pseudopotential& pseudo, int l,
                                const std::vector<double>& functions, std::int64_t length) const;
  void tabulate_projectors(std::int64_t length);
  void tabulate_augmentation(std::int64_t length);
  std::vector<double> spherical_matrices(const std::vector<std::vector<double>>& radial) const;

  const psikern::context& ctx_;
  const qe::Run& run_;
  qe::Pseudopotentials pseudos_;
  std::vector<Vector> positions_;       // fractional
  std::vector<std::int32_t> channels_;  // how many each species has
  std::vector<Miller> labels_;          // (n, l, m) of each channel
  std::int64_t widest_ = 0;
  std::int64_t projector_count_ = 0;

  // Made on first use, and again if longer wavevectors come.
  std::vector<psikern::buffer<double>> projector_tables_;  // for each radial projector of each species
  std::int64_t projector_table_length_ = 0;
  std::vector<double> augmentation_tables_;
  psikern::shape augmentation_table_shape_ = {0, 0, 0, 0};
};

}  // namespace io
