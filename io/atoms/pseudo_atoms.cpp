#include "atoms/pseudo_atoms.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "atoms/total_j.hpp"
#include "common/file_error.hpp"
#include "common/text.hpp"

namespace io {
namespace {

// Of pw.x's tables, in 1/bohr.
constexpr double table_step = 0.01;

// A cutoff of 40,000 rydberg, where real ones end at about 3000.
constexpr double longest_wavevector = 200;

template <class T>
psikern::view<const T> triples(const std::vector<std::array<T, 3>>& list) {
  return {reinterpret_cast<const T*>(list.data()), {list.size(), 3}};
}

// Simpson's rule, times dr/di.
std::vector<double> quadrature(const qe::Pseudopotential& pseudo, bool drops_even_point) {
  const std::size_t count = pseudo.dr.size();
  std::vector<double> weights(count);
  for (std::size_t i = 0; i < count; ++i) weights[i] = i % 2 == 0 ? 2 : 4;
  weights.front() = weights.back() = 1;
  if (count % 2 == 0) {
    const Vector end = drops_even_point ? Vector{4, 1, 0} : Vector{3.75, 3, 1.25};
    std::copy(end.begin(), end.end(), weights.end() - 3);
  }
  for (std::size_t i = 0; i < count; ++i) weights[i] *= pseudo.dr[i] / 3;
  return weights;
}

// Where each radial projector's channels start, and then where the last one's end.
std::vector<int> first_channels(const qe::Pseudopotential& pseudo) {
  std::vector<int> first = {0};
  for (const qe::RadialProjector& projector : pseudo.projectors)
    first.push_back(first.back() + 2 * projector.l + 1);
  return first;
}

// Before version 7.5, Simpson's rule left out the last of an even number of points.
bool drops_even_point(const qe::Run& run) { return run.history.is_older_than("7.5"); }

}  // namespace

PseudoAtoms::PseudoAtoms(const psikern::context& ctx, const qe::Run& run, qe::Pseudopotentials pseudos)
    : ctx_(ctx), run_(run), pseudos_(std::move(pseudos)) {
  for (const qe::Pseudopotential& pseudo : pseudos_.of_species) {
    for (int n = 0; n < static_cast<int>(pseudo.projectors.size()); ++n) {
      const int l = pseudo.projectors[n].l;
      for (int m = -l; m <= l; ++m) labels_.push_back({n, l, m});
    }
    channels_.push_back(first_channels(pseudo).back());
    widest_ = std::max<std::int64_t>(widest_, channels_.back());
  }
  const Crystal& crystal = run.crystal;
  for (const std::int32_t species : pseudos_.species_of_atoms) {
    positions_.push_back(crystal.fractional(crystal.atoms[positions_.size()].position));
    projector_count_ += channels_[species];
  }
}

psikern::shape PseudoAtoms::matrix_shape(psikern::shape leading) const {
  for (const std::int64_t extent : {static_cast<std::int64_t>(positions_.size()), widest_, widest_}) {
    leading.push_back(extent);
  }
  return leading;
}

psikern::atoms PseudoAtoms::plan(const std::vector<Miller>& miller, const Vector& k, bool gamma) const {
  psikern::atoms_options options;
  options.k = run_.fractional_k(k);
  options.gamma = gamma;
  return {ctx_, triples(positions_), pseudos_.species_of_atoms, channels_, triples(miller), options};
}

// The cubic at q reads three points beyond it, and one more allows for rounding.
std::int64_t PseudoAtoms::table_length(const std::vector<Vector>& wavevectors) const {
  double longest = 0;
  for (const Vector& q : wavevectors) {
    const double length = std::sqrt(dot(q, q));
    if (!(length <= longest_wavevector)) {
      throw FileError(run_.xml_file,
                      text("has a plane wave of {:g} per bohr, and the limit for pseudopotentials is {}",
                           length, longest_wavevector));
    }
    longest = std::max(longest, length);
  }
  return static_cast<std::int64_t>(longest / table_step) + 5;
}

// The integrals of functions(n, r) j_l(qr), as (n, q).
std::vector<double> PseudoAtoms::transform(const qe::Pseudopotential& pseudo, int l,
                                           const std::vector<double>& functions, std::int64_t length) const {
  using Reals = psikern::buffer<double>;
  const std::size_t points = pseudo.r.size();
  const std::size_t count = functions.size() / points;
  Reals tables(ctx_, {count, length});
  const Reals radii(ctx_, points, pseudo.r);
  const Reals weights(ctx_, points, quadrature(pseudo, drops_even_point(run_)));
  const Reals integrands(ctx_, {count, points}, functions);
  psikern::bessel_transform(ctx_, l, radii, weights, integrands, table_step, tables);
  return tables.download(ctx_);
}

void PseudoAtoms::tabulate_projectors(std::int64_t length) {
  projector_tables_.clear();
  for (const qe::Pseudopotential& pseudo : pseudos_.of_species) {
    for (const qe::RadialProjector& projector : pseudo.projectors) {
      std::vector<double> r2_beta = projector.r_beta;
      for (std::size_t i = 0; i < r2_beta.size(); ++i) r2_beta[i] *= pseudo.r[i];
      projector_tables_.emplace_back(ctx_, length, transform(pseudo, projector.l, r2_beta, length));
    }
  }
  projector_table_length_ = length;
}

psikern::buffer<PseudoAtoms::Complex> PseudoAtoms::forms(const std::vector<Miller>& miller, const Vector& k) {
  const std::vector<Vector> list = run_.wavevectors(miller, k);
  // The margin serves the other k-points.
  if (const std::int64_t length = table_length(list); length > projector_table_length_) {
    tabulate_projectors(length + length / 8);
  }
  psikern::buffer<double> q(ctx_, {list.size(), 3});
  q.upload(ctx_, triples(list).data(), q.size());
  psikern::buffer<Complex> all(ctx_, {labels_.size(), list.size()});
  std::int64_t channel = 0;
  for (const psikern::buffer<double>& table : projector_tables_) {
    const int l = labels_[channel][1];
    psikern::form_factors(ctx_, l, table, table_step, q, all.view().slice(0, channel, 2 * l + 1),
                          2 * two_pi / std::sqrt(run_.crystal.volume()));
    channel += 2 * l + 1;
  }
  return all;
}

void PseudoAtoms::tabulate_augmentation(std::int64_t length) {
  std::int64_t degrees = 1;
  std::int64_t pairs = 1;
  for (const auto& [n, l, m] : labels_) {
    degrees = std::max<std::int64_t>(degrees, 2 * l + 1);
    pairs = std::max<std::int64_t>(pairs, (n + 1) * (n + 2) / 2);
  }
  augmentation_table_shape_ = {channels_.size(), degrees, pairs, length};
  augmentation_tables_.assign(channels_.size() * degrees * pairs * length, 0);
  double* next = augmentation_tables_.data();
  for (const qe::Pseudopotential& pseudo : pseudos_.of_species) {
    for (int l = 0; l < degrees; ++l, next += pairs * length) {
      std::vector<double> functions;
      std::vector<int> rows;
      for (const qe::RadialAugmentation& part : pseudo.augmentation) {
        if (part.l != l) continue;
        functions.insert(functions.end(), part.r2_q.begin(), part.r2_q.end());
        rows.push_back(part.second * (part.second + 1) / 2 + part.first);
      }
      if (rows.empty()) continue;
      const std::vector<double> tables = transform(pseudo, l, functions, length);
      for (std::size_t i = 0; i < rows.size(); ++i)
        std::copy_n(&tables[i * length], length, next + rows[i] * length);
    }
  }
}

psikern::augmentation PseudoAtoms::augmentation(const std::vector<Miller>& miller, bool gamma) {
  if (const std::int64_t length = table_length(run_.wavevectors(miller, {}));
      length > augmentation_table_shape_[3]) {
    tabulate_augmentation(length);
  }
  psikern::lattice cell = {};
  for (int i = 0; i < 9; ++i) cell[i] = run_.crystal.cell[i / 3][i % 3];
  return {plan(miller, {}, gamma), cell, triples(labels_),
          psikern::view(augmentation_tables_.data(), augmentation_table_shape_), table_step};
}

// From radial(species)(n, n'), which couples only channels with the same l, j and m.
std::vector<double> PseudoAtoms::spherical_matrices(const std::vector<std::vector<double>>& radial) const {
  std::vector<double> matrices(positions_.size() * widest_ * widest_);
  double* matrix = matrices.data();
  for (const std::int32_t species : pseudos_.species_of_atoms) {
    const std::vector<qe::RadialProjector>& projectors = pseudos_.of_species[species].projectors;
    const std::vector<int> first = first_channels(pseudos_.of_species[species]);
    for (std::size_t a = 0; a < projectors.size(); ++a) {
      for (std::size_t b = 0; b < projectors.size(); ++b) {
        if (projectors[a].l != projectors[b].l || projectors[a].j != projectors[b].j) continue;
        for (int m = 0; m <= 2 * projectors[a].l; ++m) {
          matrix[(first[a] + m) * widest_ + first[b] + m] = radial[species][a * projectors.size() + b];
        }
      }
    }
    matrix += widest_ * widest_;
  }
  return matrices;
}

std::vector<double> PseudoAtoms::bare_matrices() const {
  std::vector<std::vector<double>> radial;
  for (const qe::Pseudopotential& pseudo : pseudos_.of_species) radial.push_back(pseudo.d);
  return spherical_matrices(radial);
}

std::vector<double> PseudoAtoms::overlap_matrices() const {
  std::vector<std::vector<double>> radial;
  for (const qe::Pseudopotential& pseudo : pseudos_.of_species) {
    const std::size_t count = pseudo.projectors.size();
    std::vector<double>& q = radial.emplace_back(count * count);
    for (const qe::RadialAugmentation& part : pseudo.augmentation) {
      if (part.l != 0) continue;
      const std::vector<double> weights = quadrature(pseudo, drops_even_point(run_));
      q[part.first * count + part.second] = q[part.second * count + part.first] =
          std::inner_product(weights.begin(), weights.end(), part.r2_q.begin(), 0.0);
    }
  }
  return spherical_matrices(radial);
}

std::vector<PseudoAtoms::Complex> PseudoAtoms::total_j_matrices() const {
  const std::vector<qe::Pseudopotential>& species = pseudos_.of_species;
  if (!run_.spinors ||
      std::none_of(species.begin(), species.end(), std::mem_fn(&qe::Pseudopotential::has_spin_orbit))) {
    return {};
  }
  std::vector<Complex> matrices(4 * positions_.size() * widest_ * widest_);
  Complex* matrix = matrices.data();
  for (int block = 0; block < 4; ++block) {
    for (const std::int32_t index : pseudos_.species_of_atoms) {
      Complex* corner = matrix;
      for (const qe::RadialProjector& projector : species[index].projectors) {
        const int l = projector.l;
        for (int m = -l; m <= l; ++m) {
          for (int m2 = -l; m2 <= l; ++m2) {
            corner[(l + m) * widest_ + l + m2] = onto_total_j(l, projector.j, m, block / 2, m2, block % 2);
          }
        }
        corner += (2 * l + 1) * (widest_ + 1);
      }
      matrix += widest_ * widest_;
    }
  }
  return matrices;
}

}  // namespace io
