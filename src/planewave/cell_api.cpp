// The C interface of what follows from a cell and a cut-off: a good box, and the list of plane waves.
#include <algorithm>
#include <cmath>
#include <tuple>

#include "context/arguments.hpp"
#include "planewave/box.hpp"

using namespace psk;
using namespace psk::planewave;

namespace {

using Vector = std::array<double, 3>;
using Miller = std::array<Index, 3>;

constexpr double two_pi = 6.283185307179586476925;
// Squared lengths that differ by less are one shell, which the cut-off must not split.
constexpr double rounding = 1e-13;

double dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
Vector cross(const Vector& a, const Vector& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

void require_positive(double value, const char* name) {
  if (!(value > 0) || !std::isfinite(value))
    refuse(piece::name(name), " is ", value, ", expected a positive number");
}

// The plane waves with |k + G|^2 / 2 <= cutoff.
class Ball {
 public:
  Ball(const double* cell, const Vector& k, double cutoff)
      : k_(k), radius_squared_(2 * cutoff * (1 + rounding)) {
    dereference(cell, "cell");
    std::array<Vector, 3> a = {};
    for (int i = 0; i < 9; ++i) a[i / 3][i % 3] = cell[i];
    const double volume = dot(a[0], cross(a[1], a[2]));
    const double largest = std::sqrt(dot(a[0], a[0]) * dot(a[1], a[1]) * dot(a[2], a[2]));
    if (!(std::abs(volume) > 1e-12 * largest) || !std::isfinite(largest))
      refuse("the vectors of ", piece::name("cell"), " are not finite, or lie in one plane");
    double points = 1;
    for (int i = 0; i < 3; ++i) {
      b_[i] = cross(a[(i + 1) % 3], a[(i + 2) % 3]);
      for (double& component : b_[i]) component *= two_pi / volume;
      // |h + k| = |a . (k + G)| / 2 pi
      const double reach = std::sqrt(radius_squared_ * dot(a[i], a[i])) / two_pi;
      if (!(std::abs(k[i]) < max_extent)) refuse(piece::entry("k", i), " is ", k[i]);
      points *= 2 * reach + 1;
      if (!std::isfinite(reach) || 2 * reach >= max_extent || points >= 0x1p31)
        refuse(piece::name("cutoff"), " is so high that no grid could hold the plane waves of this cell");
      first_[i] = std::lround(std::floor(-k[i] - reach));
      last_[i] = std::lround(std::ceil(-k[i] + reach));
    }
  }

  Vector wavevector(const Miller& h) const {
    Vector q = {};
    for (int i = 0; i < 3; ++i) {
      for (int c = 0; c < 3; ++c) q[c] += (static_cast<double>(h[i]) + k_[i]) * b_[i][c];
    }
    return q;
  }

  // visit(h, |k + G|^2), by rising h.
  template <class Visit>
  void for_each(Visit visit) const {
    Miller h = {};
    for (h[0] = first_[0]; h[0] <= last_[0]; ++h[0]) {
      for (h[1] = first_[1]; h[1] <= last_[1]; ++h[1]) {
        for (h[2] = first_[2]; h[2] <= last_[2]; ++h[2]) {
          const Vector q = wavevector(h);
          if (dot(q, q) <= radius_squared_) visit(h, dot(q, q));
        }
      }
    }
  }

  // Of a ball that holds G = 0. The planes are searched from the outside.
  Index largest_index(int axis) const {
    Ball plane = *this;
    for (bool found = false; !found; --plane.last_[axis]) {
      plane.first_[axis] = plane.last_[axis];
      plane.for_each([&](const Miller& /*h*/, double /*squared*/) { found = true; });
    }
    return plane.first_[axis];
  }

 private:
  Vector k_;
  double radius_squared_;
  std::array<Vector, 3> b_ = {};
  Miller first_ = {}, last_ = {};
};

// Within a shell the order is that of the indices.
std::vector<std::pair<double, Miller>> sorted_waves(const Ball& ball, bool gamma) {
  std::vector<std::pair<double, Miller>> waves;
  ball.for_each([&](const Miller& h, double squared) {
    if (!gamma || h >= Miller{}) waves.emplace_back(squared, h);
  });
  std::sort(waves.begin(), waves.end());
  for (std::size_t i = 1; i < waves.size(); ++i) {
    if (waves[i].first - waves[i - 1].first <= rounding * waves[i].first) waves[i].first = waves[i - 1].first;
  }
  std::sort(waves.begin(), waves.end());
  return waves;
}

std::optional<Array> checked_list(const psikern_array* descriptor, const char* name,
                                  std::initializer_list<Dtype> types, Index count) {
  if (descriptor == nullptr) return std::nullopt;
  const Array list = host_input(descriptor, name);
  require_writable(list, *descriptor);
  require_dtype(list, types);
  require_rank(list, 2);
  require_extent(list, 0, count, "the number of plane waves");
  require_extent(list, 1, 3, "three for each plane wave");
  return list;
}

template <class Narrow, class Wide>
void put_row(const Array& list, Index row, const std::array<Wide, 3>& values) {
  for (int axis = 0; axis < 3; ++axis) {
    const Index at = row * list.stride[0] + axis * list.stride[1];
    if (list.element_size() == sizeof(Wide)) {
      list.as<Wide>()[at] = values[axis];
    } else {
      list.as<Narrow>()[at] = static_cast<Narrow>(values[axis]);
    }
  }
}

}  // namespace

psikern_status psikern_good_extent(int64_t at_least, int64_t* extent) {
  return guard(__func__, [&] {
    if (at_least > max_extent)
      refuse(piece::name("at_least"), " is ", at_least, ", but a grid's extents end at ", max_extent);
    dereference(extent, "extent") = good_extent(at_least);
  });
}

psikern_status psikern_good_box(const double cell[9], double cutoff, double ratio, int64_t extents[3]) {
  return guard(__func__, [&] {
    require_positive(cutoff, "cutoff");
    require_positive(ratio, "ratio");
    dereference(extents, "extents");
    const Ball ball(cell, {}, ratio * cutoff);
    for (int axis = 0; axis < 3; ++axis) extents[axis] = good_extent(2 * ball.largest_index(axis) + 1);
  });
}

psikern_status psikern_list_plane_waves(const double cell[9], const double k[3], double cutoff, int32_t gamma,
                                        const psikern_array* miller, const psikern_array* wavevectors,
                                        int64_t* count) {
  return guard(__func__, [&] {
    require_positive(cutoff, "cutoff");
    const Vector shift = k == nullptr ? Vector{} : Vector{k[0], k[1], k[2]};
    if (gamma != 0 && shift != Vector{})
      refuse(piece::name("k"), " is not zero, but ", piece::name("gamma"), " is set");
    int64_t& total = dereference(count, "count");
    const Ball ball(cell, shift, cutoff);
    const auto waves = sorted_waves(ball, gamma != 0);
    const auto size = static_cast<Index>(waves.size());
    const auto indices = checked_list(miller, "miller", {Dtype::i32, Dtype::i64}, size);
    const auto vectors = checked_list(wavevectors, "wavevectors", {Dtype::f32, Dtype::f64}, size);
    if (indices && vectors) require_disjoint(*vectors, *indices);
    for (Index row = 0; row < size; ++row) {
      if (indices) put_row<int>(*indices, row, waves[row].second);
      if (vectors) put_row<float>(*vectors, row, ball.wavevector(waves[row].second));
    }
    total = size;
  });
}
