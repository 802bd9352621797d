#include "symmetry/orbits.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdint>

#include "symmetry/job.hpp"

namespace psk::symmetry {
namespace {

using Miller = Triple<Index>;

// Three indices pack into one 64-bit key.
constexpr int index_bits = 21;
constexpr Index index_bound = Index{1} << (index_bits - 1);

bool in_bounds(const Miller& h) {
  return std::all_of(h.begin(), h.end(), [](Index i) { return -index_bound < i && i < index_bound; });
}

std::string text_of(const Miller& h) { return tuple_text(3, h.data()); }

Miller row_of(const Array& miller, Index row) {
  const Index first = row * miller.stride[0];
  const Index step = miller.stride[1];
  return {miller.integer_at(first), miller.integer_at(first + step), miller.integer_at(first + 2 * step)};
}

// Where each triple is in the list. Open addressing: a map with a node per entry takes several times longer.
class Positions {
 public:
  static constexpr int absent = -1;

  explicit Positions(const Array& miller) {
    while ((Index{1} << bits_) < 2 * miller.extent[0]) ++bits_;
    entries_.resize(std::size_t{1} << bits_);
    for (int row = 0; row < miller.extent[0]; ++row) {
      const Miller h = row_of(miller, row);
      if (!in_bounds(h))
        refuse(piece::element("miller", {row}), " is ", text_of(h), ", beyond ", index_bound - 1);
      const std::uint64_t key = key_of(h);
      Entry& entry = entries_[place_of(key)];
      if (entry.position != absent) {
        refuse(piece::element("miller", {row}), " repeats ", piece::element("miller", {entry.position}),
               ": both are ", text_of(h));
      }
      entry = {key, row};
    }
  }

  int find(const Miller& h) const { return in_bounds(h) ? entries_[place_of(key_of(h))].position : absent; }

 private:
  struct Entry {
    std::uint64_t key = 0;
    int position = absent;
  };

  static std::uint64_t key_of(const Miller& h) {
    std::uint64_t key = 0;
    for (const Index i : h) key = key << index_bits | static_cast<std::uint64_t>(i + index_bound);
    return key;
  }

  // The key's entry, or the free one where it belongs.
  std::size_t place_of(std::uint64_t key) const {
    constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;  // 2^64 over the golden ratio
    const std::uint64_t mixed = key * golden;
    std::size_t place = ((mixed ^ mixed >> 32) * golden) >> (64 - bits_);
    while (entries_[place].position != absent && entries_[place].key != key) {
      place = (place + 1) & (entries_.size() - 1);
    }
    return place;
  }

  int bits_ = 1;
  std::vector<Entry> entries_;
};

// R^T h
Miller image_of(const Miller& h, const Matrix<Index>& r) {
  Miller image = {};
  for (int i = 0; i < 3; ++i) image[i] = h[0] * r[0][i] + h[1] * r[1][i] + h[2] * r[2][i];
  return image;
}

// exp(-2 pi i h.t). Whole turns go before anything is rounded, so that large indices lose no digits.
Complex<double> phase_of(const Miller& h, const Triple<double>& t) {
  double turns = 0;
  for (int i = 0; i < 3; ++i) {
    const auto index = static_cast<double>(h[i]);
    turns += std::fma(index, t[i], -std::rint(index * t[i]));
  }
  const double angle = -2 * M_PI * (turns - std::rint(turns));
  return {std::cos(angle), std::sin(angle)};
}

// The charge survives where every h.t is whole; the spin where it is, but for half a turn under time
// reversal.
unsigned char survivors_of(const Miller& h, const std::vector<PureTranslation>& translations) {
  const auto order = static_cast<Index>(translations.size());
  bool charge = true;
  bool spin = true;
  for (const auto& [t, reverses_time] : translations) {
    const Index numerator = h[0] * t[0] + h[1] * t[1] + h[2] * t[2];
    charge = charge && numerator % order == 0;
    spin = spin && (2 * numerator + (reverses_time ? order : 0)) % (2 * order) == 0;
    if (!charge && !spin) break;
  }
  return (charge ? charge_survives : 0) | (spin ? spin_survives : 0);
}

}  // namespace

Orbits find_orbits(const Group& group, const Array& miller) {
  require_dtype(miller, {Dtype::i32, Dtype::i64});
  require_rank(miller, 2);
  require_extent(miller, 1, 3, "the indices of a plane wave");
  const Index count = miller.extent[0];
  if (count > INT_MAX)
    refuse(Fault::shape, miller, " has ", count, " ", piece::rows("miller"), ", beyond ", INT_MAX);

  const Positions positions(miller);
  std::vector<bool> placed(count);
  Orbits orbits;
  for (Index row = 0; row < count; ++row) {
    if (placed[row]) continue;
    const Miller h = row_of(miller, row);
    int multiplicity = 0;
    for (const Coset& coset : group.cosets) {
      const Miller image = image_of(h, coset.operation.rotation);
      const int position = positions.find(image);
      if (position == Positions::absent) {
        refuse(miller,
               " is not closed under the rotations: ", piece::element("rotations", {coset.operation.number}),
               " takes ", piece::element("miller", {row}), " = ", text_of(h), " to ", text_of(image),
               ", which is missing");
      }
      placed[position] = true;
      multiplicity += position == row ? 1 : 0;
      orbits.index.push_back(position);
      orbits.phase.push_back(phase_of(h, coset.operation.translation));
    }
    orbits.multiplicity.push_back(multiplicity);
    orbits.survivors.push_back(survivors_of(h, group.translations));
  }
  return orbits;
}

}  // namespace psk::symmetry
