#include "atoms/reference.hpp"

#include <numeric>
#include <set>

namespace test {
namespace {

double dot(const Direction3& a, const Direction3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

// Solves the equations whose last column is the right side.
std::vector<double> solve(std::vector<std::vector<double>> rows) {
  const std::size_t n = rows.size();
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = i + 1; j < n; ++j) {
      if (std::abs(rows[j][i]) > std::abs(rows[i][i])) rows[i].swap(rows[j]);
    }
    for (std::size_t j = 0; j < n; ++j) {
      const double factor = j == i ? 0 : rows[j][i] / rows[i][i];
      for (std::size_t c = 0; c <= n; ++c) rows[j][c] -= factor * rows[i][c];
    }
  }
  std::vector<double> solution(n);
  for (std::size_t i = 0; i < n; ++i) solution[i] = rows[i][n] / rows[i][i];
  return solution;
}

// Element (s, t) of the spin matrix that goes with component c of matrices with these leading axes.
Wide spin_matrix(const std::vector<Index>& leading, Index c, Index s, Index t) {
  if (leading.size() == 2) return c == 2 * s + t ? 1 : 0;
  const Wide pauli[4][2][2] = {
      {{1, 0}, {0, 1}}, {{0, 1}, {1, 0}}, {{0, Wide(0, -1)}, {Wide(0, 1), 0}}, {{1, 0}, {0, -1}}};
  return pauli[c][s][t];
}

// visit(factor, element of the matrices, band, left projection, right projection)
template <class Visit>
void each_coupling(const Crystal& crystal, const std::vector<Index>& leading, Index n, Index bands,
                   Index spins, Visit visit) {
  const Index components = std::accumulate(leading.begin(), leading.end(), Index{1}, std::multiplies<>());
  for (Index a = 0; a < crystal.atoms; ++a) {
    const Index first = crystal.first_projector(a);
    const Index count = crystal.channels_of(a);
    for (Index cst = 0; cst < components * spins * spins; ++cst) {
      const Index c = cst / spins / spins, s = cst / spins % spins, t = cst % spins;
      const Wide factor = spin_matrix(leading, c, s, t);
      for (Index bij = 0; factor != 0.0 && bij < bands * count * count; ++bij) {
        const Index b = bij / count / count, i = bij / count % count, j = bij % count;
        visit(factor, ((c * crystal.atoms + a) * n + i) * n + j, b,
              (b * spins + s) * crystal.projectors + first + i,
              (b * spins + t) * crystal.projectors + first + j);
      }
    }
  }
}

// visit(projector, G, value)
template <class Visit>
void each_projector(const Crystal& crystal, const std::vector<Wide>& forms, Visit visit) {
  for (Index a = 0; a < crystal.atoms; ++a) {
    const Index form = crystal.first_form(a);
    const Index first = crystal.first_projector(a);
    for (Index g = 0; g < crystal.waves; ++g) {
      const Wide phase = crystal.phase(a, g);
      for (Index i = 0; i < crystal.channels_of(a); ++i)
        visit(first + i, g, forms[(form + i) * crystal.waves + g] * phase);
    }
  }
}

// The q whose product with each lattice vector is 2 pi (h + k).
Direction3 wavevector(const psikern::lattice& cell, const Crystal& crystal, Index g) {
  std::vector<std::vector<double>> rows;
  for (Index i = 0; i < 3; ++i)
    rows.push_back({cell[3 * i], cell[3 * i + 1], cell[3 * i + 2],
                    2 * half_turn * (crystal.miller[3 * g + i] + crystal.options.k[i])});
  const std::vector<double> q = solve(rows);
  return {q[0], q[1], q[2]};
}

// Directions with weights, exact up to this degree.
std::vector<std::pair<Direction3, double>> fejer_points(Index degree) {
  std::vector<std::pair<Direction3, double>> points;
  const int count = static_cast<int>(degree) + 1;
  for (int i = 0; i < count * count; ++i) {
    const int height = i / count;
    const double theta = half_turn * (height + 0.5) / count;
    const double phi = 2 * half_turn * (i % count) / count;
    double weight = 1;
    for (int j = 1; j <= count / 2; ++j) weight -= 2 * std::cos(2 * j * theta) / (4 * j * j - 1);
    points.push_back({{std::sin(theta) * std::cos(phi), std::sin(theta) * std::sin(phi), std::cos(theta)},
                      weight * 4 * half_turn / (count * count)});
  }
  return points;
}

}  // namespace

double real_harmonic(int l, int m, const Direction3& vector) {
  if (dot(vector, vector) == 0 && l > 0) return 0;
  const long double theta = std::atan2<long double, long double>(std::hypot(vector[0], vector[1]), vector[2]);
  const double phi = std::atan2(vector[1], vector[0]);
  const double polar = static_cast<double>(std::sph_legendrel(l, std::abs(m), theta)) * (m % 2 == 0 ? 1 : -1);
  return m == 0 ? polar : std::sqrt(2.0) * polar * (m > 0 ? std::cos(m * phi) : std::sin(-m * phi));
}

Curve::Curve(std::vector<double> table, double step, psikern::interpolation kind)
    : table_(std::move(table)), step_(step) {
  if (kind == psikern::interpolation::cubic) return;
  const std::size_t n = table_.size();
  std::vector rows(n, std::vector<double>(n + 1));
  for (std::size_t j = 0; j < 3; ++j) rows[0][j] = rows[n - 1][n - 1 - j] = j == 1 ? -2 : 1;
  for (std::size_t i = 1; i + 1 < n; ++i) {
    rows[i][i - 1] = rows[i][i + 1] = 1;
    rows[i][i] = 4;
    rows[i][n] = 6 * (table_[i - 1] - 2 * table_[i] + table_[i + 1]);
  }
  curvature_ = solve(rows);
}

double Curve::operator()(double q) const {
  const double x = q / step_;
  const auto n = static_cast<int>(table_.size());
  if (std::isnan(x) || x < 0 || x > n - 1) return nan<double>();
  const int first = std::min(static_cast<int>(x), n - (curvature_.empty() ? 4 : 2));
  double sum = 0;
  for (int i = first; i < first + (curvature_.empty() ? 4 : 2); ++i) {
    double weight = 1;
    for (int j = first; j < first + (curvature_.empty() ? 4 : 2); ++j)
      weight *= j == i ? 1 : (x - j) / (i - j);
    sum += weight * table_[i] + (curvature_.empty() ? 0 : (weight * weight - 1) * weight * curvature_[i] / 6);
  }
  return sum;
}

Crystal::Crystal(Random& random, std::vector<int> counts, Index atom_count, Index wave_count,
                 const psikern::atoms_options& chosen)
    : options(chosen),
      channels(std::move(counts)),
      positions(random.values<double>(3 * atom_count)),
      atoms(atom_count),
      waves(wave_count) {
  for (const int count : channels) forms_count += count;
  for (Index a = 0; a < atoms; ++a) {
    species.push_back(static_cast<int>(random.integer(0, static_cast<Index>(channels.size()) - 1)));
    projectors += channels_of(a);
    widest = std::max(widest, channels_of(a));
  }
  const auto reach = static_cast<int>(8 + std::cbrt(waves) / 2);
  const Index origin = random.integer(0, waves + waves / 4);
  std::set<std::array<int, 3>> taken = {{}};
  for (Index g = 0; g < waves; ++g) {
    std::array<int, 3> h = {};
    while (g != origin && !taken.insert(h).second) {
      for (int c = 0; c < 3; ++c) h[c] = static_cast<int>(random.integer(-reach, reach - c));
    }
    taken.insert({-h[0], -h[1], -h[2]});
    miller.insert(miller.end(), h.begin(), h.end());
  }
}

Index Crystal::first_form(Index atom) const {
  return std::accumulate(channels.begin(), channels.begin() + species[atom], Index{0});
}

Index Crystal::first_projector(Index atom) const {
  Index first = 0;
  for (Index a = 0; a < atoms; ++a) {
    const bool earlier =
        options.by_species && species[a] != species[atom] ? species[a] < species[atom] : a < atom;
    if (earlier) first += channels_of(a);
  }
  return first;
}

Wide Crystal::phase(Index atom, Index g) const {
  long double turns = 0;
  for (Index c = 0; c < 3; ++c)
    turns += (miller[3 * g + c] + static_cast<long double>(options.k[c])) * positions[3 * atom + c];
  return std::polar(1.0, -2 * half_turn * static_cast<double>(turns - std::rint(turns)));
}

Wide Crystal::term(Wide f, Wide psi, Index g) const {
  if (!options.gamma) return std::conj(f) * psi;
  return is_origin(g) ? f.real() * psi.real() : 2 * (std::conj(f) * psi).real();
}

std::vector<Wide> Crystal::project(const std::vector<Wide>& forms, const std::vector<Wide>& psi,
                                   Index rows) const {
  std::vector<Wide> result(rows * projectors);
  each_projector(*this, forms, [&](Index p, Index g, Wide f) {
    for (Index row = 0; row < rows; ++row) result[row * projectors + p] += term(f, psi[row * waves + g], g);
  });
  return result;
}

std::vector<Wide> Crystal::expand(const std::vector<Wide>& forms, const std::vector<Wide>& projections,
                                  Index rows) const {
  std::vector<Wide> result(rows * waves);
  each_projector(*this, forms, [&](Index p, Index g, Wide f) {
    for (Index row = 0; row < rows; ++row) result[row * waves + g] += f * projections[row * projectors + p];
  });
  return result;
}

std::vector<Wide> Crystal::apply(const std::vector<Wide>& matrices, const std::vector<Index>& leading,
                                 Index n, const std::vector<Wide>& projections, Index bands,
                                 Index spins) const {
  std::vector<Wide> result(projections.size());
  each_coupling(*this, leading, n, bands, spins,
                [&](Wide factor, Index element, Index /*band*/, Index left, Index right) {
                  result[left] += factor * matrices[element] * projections[right];
                });
  return result;
}

std::vector<Wide> Crystal::density_matrices(const std::vector<Wide>& projections,
                                            const std::vector<Wide>& weights, Index spins,
                                            const std::vector<Index>& leading, Index n) const {
  std::vector<Wide> result(4 * atoms * n * n);
  each_coupling(*this, leading, n, static_cast<Index>(weights.size()), spins,
                [&](Wide factor, Index element, Index band, Index left, Index right) {
                  if (weights[band] != 0.0)
                    result[element] +=
                        weights[band] * factor * std::conj(projections[left]) * projections[right];
                });
  return result;
}

Charges::Charges(Random& random, const Crystal& crystal, int highest_l, psikern::interpolation kind)
    : interpolation(kind), kinds(static_cast<Index>(crystal.channels.size())), degrees(2 * highest_l + 1) {
  for (Index i = 0; i < crystal.forms_count; ++i) {
    const Index l = random.integer(0, highest_l);
    for (const Index label : {random.integer(0, 2), l, random.integer(-l, l)})
      labels.push_back(static_cast<int>(label));
    signs.push_back(random.integer(0, 1) == 0 ? 1 : -1);
  }
  for (Index table = 0; table < kinds * degrees * pairs; ++table) {
    const bool zero = random.integer(0, 5) == 0;
    for (Index j = 0; j < points; ++j) tables.push_back(zero ? 0 : random.value<double>());
  }
  double longest = 1;
  for (Index g = 0; g < crystal.waves; ++g) {
    const Direction3 q = wavevector(cell, crystal, g);
    longest = std::max(longest, std::sqrt(dot(q, q)));
  }
  step = 1.01 * longest / (points - 1);
}

std::vector<Wide> Charges::functions(const Crystal& crystal, Index n) const {
  const auto directions = fejer_points(2 * (degrees - 1));
  std::vector<std::vector<double>> harmonics(signs.size());
  for (std::size_t i = 0; i < signs.size(); ++i) {
    for (const auto& point : directions)
      harmonics[i].push_back(signs[i] * real_harmonic(labels[3 * i + 1], labels[3 * i + 2], point.first));
  }
  std::vector<Curve> curves;
  for (auto first = tables.begin(); first != tables.end(); first += points)
    curves.emplace_back(std::vector(first, first + points), step, interpolation);

  std::vector<Wide> result(crystal.atoms * n * n * crystal.waves);
  for (Index g = 0; g < crystal.waves; ++g) {
    const Direction3 q = wavevector(cell, crystal, g);
    const double length = std::sqrt(dot(q, q));
    Wide power = 1;
    for (int l = 0; l < (length == 0 ? 1 : degrees); ++l, power *= Wide(0, -1)) {
      std::vector<double> kernel;
      kernel.reserve(directions.size());
      for (const auto& [r, weight] : directions)
        kernel.push_back(weight * (2 * l + 1) / (4 * half_turn) *
                         std::legendre(l, l == 0 ? 0 : std::clamp(dot(q, r) / length, -1.0, 1.0)));
      for (Index at = 0; at < crystal.atoms * n * n; ++at) {
        if (!crystal.is_used(at, n)) continue;
        const Index a = at / (n * n);
        const Index i = crystal.first_form(a) + at / n % n;
        const Index j = crystal.first_form(a) + at % n;
        double angular = 0;
        for (std::size_t p = 0; p < kernel.size(); ++p)
          angular += kernel[p] * harmonics[i][p] * harmonics[j][p];
        const auto [lower, higher] = std::minmax(labels[3 * i], labels[3 * j]);
        const Curve& radial =
            curves[(crystal.species[a] * degrees + l) * pairs + higher * (higher + 1) / 2 + lower];
        result[at * crystal.waves + g] += power * angular * radial(length) * crystal.phase(a, g);
      }
    }
  }
  return result;
}

}  // namespace test
