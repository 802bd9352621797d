#include "atoms/augmentation.hpp"

#include <algorithm>
#include <map>

namespace psk::atoms {
namespace {

// Integrals over directions of three harmonics whose degrees add up to at most 2 max_degree. Gauss's points
// in z and equal steps in phi give them exactly.
class Quadrature {
 public:
  Quadrature() {
    constexpr int heights = max_degree + 1;
    constexpr int turns = 2 * max_degree + 1;
    for (int i = 0; i < heights; ++i) {
      long double root = std::cos(pi * (i + 0.75) / (heights + 0.5));
      long double slope = 0;
      for (int newton = 0; newton < 8; ++newton) {
        long double before = 0;
        long double legendre = 1;
        for (int l = 1; l <= heights; ++l)
          before = std::exchange(legendre, ((2 * l - 1) * root * legendre - (l - 1) * before) / l);
        slope = heights * (before - root * legendre) / (1 - root * root);
        root -= legendre / slope;
      }
      const auto radius = static_cast<double>(std::sqrt(1 - root * root));
      for (int j = 0; j < turns; ++j) {
        Point& point = points_.emplace_back();
        point.weight = static_cast<double>(4 * pi / (turns * (1 - root * root) * slope * slope));
        const double phi = 2 * pi * j / turns;
        harmonics_of(max_degree, radius * std::cos(phi), radius * std::sin(phi), static_cast<double>(root),
                     point.y);
      }
    }
  }

  double integral(int a, int b, int c) const {
    long double sum = 0;
    for (const Point& point : points_) sum += point.weight * point.y.of[a] * point.y.of[b] * point.y.of[c];
    return std::abs(sum) < 1e-10 ? 0
                                 : static_cast<double>(sum);  // the smallest that is not zero is above 1e-3
  }

 private:
  struct Point {
    double weight;
    Harmonics<double> y;
  };
  std::vector<Point> points_;
};

struct Label {
  Index radial;
  int l, m, sign;
};

std::vector<Label> read_labels(const Array& labels, int base, const std::optional<Array>& signs) {
  std::vector<Label> result;
  for (Index i = 0; i < labels.extent[0]; ++i) {
    const auto checked = [&](Index column, Index lowest, Index highest) {
      const Index value = labels.integer_at(i * labels.stride[0] + column * labels.stride[1]);
      if (value < lowest || value > highest)
        refuse(piece::element(labels.name, {i, column}), " is ", value, ", expected ",
               "nlm"[column] + std::string(" from "), lowest, " to ", highest);
      return static_cast<int>(value);
    };
    constexpr Index most_radial = 1 << 15;
    const int radial = checked(0, base, most_radial) - base;
    const int l = checked(1, 0, max_degree / 2);
    const int m = checked(2, -l, l);
    const Index sign = signs ? signs->integer_at(i * signs->stride[0]) : 1;
    if (sign != 1 && sign != -1) refuse(piece::element("signs", {i}), " is ", sign, ", expected 1 or -1");
    result.push_back({radial, l, m, static_cast<int>(sign)});
  }
  return result;
}

void take_cell(const double* cell, Multipoles& multipoles) {
  dereference(cell, "cell");
  const auto a = [&](int vector, int component) { return cell[vector % 3 * 3 + component % 3]; };
  double volume = 0;
  double largest = 1;
  for (int i = 0; i < 3; ++i) {
    for (int c = 0; c < 3; ++c)
      multipoles.reciprocal[i][c] = a(i + 1, c + 1) * a(i + 2, c + 2) - a(i + 1, c + 2) * a(i + 2, c + 1);
    volume += a(i, 0) * multipoles.reciprocal[i][0];
    largest *= std::hypot(a(i, 0), a(i, 1), a(i, 2));
  }
  if (!(std::abs(volume) > 1e-12 * largest) || !std::isfinite(largest))
    refuse("the vectors of ", piece::name("cell"), " are not finite, or lie in one plane");
  for (auto& vector : multipoles.reciprocal) {
    for (double& component : vector) component *= 2 * pi / volume;
  }
}

void require_reach(const Plan& atoms, const Multipoles& multipoles) {
  double squared = 0;
  for (const Steps& steps : atoms.steps()) {
    double q[3];
    multipoles.wavevector(steps, q);
    squared = larger(squared, q[0] * q[0] + q[1] * q[1] + q[2] * q[2]);
  }
  const Mesh& mesh = multipoles.mesh;
  if (!mesh.covers(std::sqrt(squared))) {
    refuse(Fault::shape, piece::name("tables"), " ends at ", static_cast<double>(mesh.points - 1) * mesh.step,
           " ", piece::axis("tables", 3), ", but the longest k + G is ", std::sqrt(squared));
  }
}

// Finds the tables that each species needs, and how its channels couple to their multipoles.
class Collector {
 public:
  Collector(const Plan& atoms, const std::vector<Label>& labels, const Array& tables, const Mesh& mesh)
      : tables_(tables), mesh_(mesh) {
    const Index width = atoms.layout().most_channels;
    of_pair.resize(atoms.layout().forms * width);
    for (const Species& species : atoms.species()) {
      known_.clear();
      first_multipole_ = static_cast<Index>(of_multipole.size());
      for (int i = 0; species.atoms > 0 && i < species.channels; ++i) {
        for (int j = 0; j < species.channels; ++j)
          couple(i, j, &labels[species.first_form], of_pair[(species.first_form + i) * width + j]);
      }
      counts.push_back(static_cast<Index>(of_multipole.size()) - first_multipole_);
    }
  }

  std::vector<Index> counts;  // of each species' multipoles
  std::vector<int> degrees;
  std::vector<std::vector<double>> curves;
  std::vector<std::vector<Coupling>> of_multipole, of_pair;

 private:
  void couple(int i, int j, const Label* labels, std::vector<Coupling>& of_this_pair) {
    static const Quadrature quadrature;
    const Label& a = labels[i];
    const Label& b = labels[j];
    const Index higher = larger(a.radial, b.radial);
    const Index pair = higher * (higher + 1) / 2 + smaller(a.radial, b.radial);
    for (int l = std::abs(a.l - b.l); l <= a.l + b.l; l += 2) {
      const auto [place, fresh] = known_.try_emplace({l, pair});
      if (fresh) place->second = take_table(l, pair);
      for (int m = -l; place->second && m <= l; ++m) {
        const double value =
            a.sign * b.sign *
            quadrature.integral(harmonic_index(l, m), harmonic_index(a.l, a.m), harmonic_index(b.l, b.m));
        if (value == 0) continue;
        const Coupling coupling = {i, j, *place->second + l + m, l, value};
        of_this_pair.push_back(coupling);
        of_multipole[first_multipole_ + coupling.multipole].push_back(coupling);
      }
    }
  }

  // Returns its first multipole within the species, unless it is all zeros.
  std::optional<int> take_table(int l, Index pair) {
    const auto species = static_cast<Index>(counts.size());
    for (const auto& [axis, index] : {std::pair<int, Index>{1, l}, std::pair<int, Index>{2, pair}}) {
      if (index >= tables_.extent[axis]) {
        refuse(Fault::shape, tables_, " has extent ", tables_.extent[axis], " ",
               piece::axis(tables_.name, axis), ", but ", piece::name("labels"), " needs at least ",
               index + 1, axis == 1 ? " values of L" : " pairs");
      }
    }
    const Values table = Values::of(tables_.select(0, species).select(0, l).select(0, pair));
    std::vector<double> curve(mesh_.points);
    for (Index j = 0; j < mesh_.points; ++j) {
      curve[j] = table.get_wide(j * table.stride[0]).re;
      if (!std::isfinite(curve[j]))
        refuse(piece::element(tables_.name, {species, l, pair, j}), " is ", curve[j]);
    }
    if (std::all_of(curve.begin(), curve.end(), [](double value) { return value == 0; })) return std::nullopt;
    if (mesh_.spline) {
      const std::vector<double> samples = curve;
      curve.resize(mesh_.coefficients());
      fit_spline(
          mesh_.points, [&](Index j) { return samples[j]; }, curve.data());
    }
    curves.push_back(std::move(curve));
    degrees.push_back(l);
    const auto first = static_cast<Index>(of_multipole.size());
    of_multipole.resize(first + 2 * Index{l} + 1);
    return static_cast<int>(first - first_multipole_);
  }

  const Array& tables_;
  Mesh mesh_;
  std::map<std::pair<int, Index>, std::optional<int>> known_;  // of this species, by L and pair
  Index first_multipole_ = 0;
};

// Returns the offsets of CouplingLists' two tables.
std::pair<Index, Index> add_lists(const std::vector<std::vector<Coupling>>& lists, Bundle& bundle) {
  std::vector<int> first = {0};
  std::vector<Coupling> all;
  for (const std::vector<Coupling>& list : lists) {
    all.insert(all.end(), list.begin(), list.end());
    first.push_back(static_cast<int>(all.size()));
  }
  return {bundle.add(first), bundle.add(all)};
}

}  // namespace

Augmentation::Augmentation(const Context& context, std::shared_ptr<const Plan> atoms, const double* cell,
                           const Array& labels, int base, const std::optional<Array>& signs,
                           const Array& tables, const Mesh& mesh)
    : atoms_(std::move(atoms)) {
  multipoles_.mesh = mesh;
  std::copy_n(atoms_->first_wave().begin(), 3, multipoles_.first_wave);
  take_cell(cell, multipoles_);
  const Collector found(*atoms_, read_labels(labels, base, signs), tables, mesh);
  require_reach(*atoms_, multipoles_);

  std::vector<double> coefficients;
  for (Index j = 0; j < mesh.coefficients(); ++j) {
    for (const std::vector<double>& curve : found.curves) coefficients.push_back(curve[j]);
  }
  coefficients.resize(coefficients.size() + most_multipole_lanes);
  channels_ = Channels(atoms_->members(), found.counts, true, bundle_);
  const Index degrees_at = bundle_.add(found.degrees);
  const Index coefficients_at = bundle_.add(coefficients);
  const auto multipole_lists = add_lists(found.of_multipole, bundle_);
  const auto pair_lists = add_lists(found.of_pair, bundle_);
  bundle_.upload(context);

  layout_ = channels_.layout(bundle_);
  multipoles_.tables = static_cast<int>(found.degrees.size());
  for (const int degree : found.degrees) multipoles_.degree = larger(multipoles_.degree, degree);
  multipoles_.degrees = bundle_.at<int>(degrees_at);
  multipoles_.coefficients = bundle_.at<double>(coefficients_at);
  of_multipole_ = {bundle_.at<int>(multipole_lists.first), bundle_.at<Coupling>(multipole_lists.second)};
  of_pair_ = {bundle_.at<int>(pair_lists.first), bundle_.at<Coupling>(pair_lists.second)};
}

}  // namespace psk::atoms
