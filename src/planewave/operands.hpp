// The caller's arrays as the kernels see them. docs/architecture.md defines unit, entry and direction.
//
// `Real` is the precision of the transforms, and `Stored` that of the caller's bands, which may be higher.
#pragma once

#include "core/complex.hpp"

namespace psk::planewave {

// An optional vector. It may be in double precision whatever the bands are, and is so if they are.
struct Reals {
  const void* data;
  Index stride;
  bool wide;

  template <class Real>
  PSK_FN Real at(Index i, Index offset = 0) const {
    return wide || sizeof(Real) == sizeof(double)
               ? static_cast<Real>(static_cast<const double*>(data)[i * stride + offset])
               : static_cast<Real>(static_cast<const float*>(data)[i * stride + offset]);
  }
  // From element i on.
  PSK_FN Reals from(Index i) const {
    if (data == nullptr) return *this;
    return {static_cast<const char*>(data) + i * stride * (wide ? 8 : 4), stride, wide};
  }
};

constexpr int max_directions = 3;

struct Units {
  Index bands;
  bool paired;
  Reals weights;       // absent: all are 1
  int directions = 1;  // or max_directions
  // If one sphere stands for a set: how many units each k-point has, and which of them has the first.
  unsigned per_member = 0;
  int first_member = 0;

  PSK_FN Index count() const { return paired ? (bands + 1) / 2 : bands; }
  PSK_FN Index first_band(Index unit) const { return paired ? 2 * unit : unit; }
  // Counted from the first.
  PSK_FN Index member_of(Index unit) const {
    return per_member == 0 ? 0 : static_cast<unsigned>(unit) / per_member;
  }
  // Slabs go by (unit, direction).
  PSK_FN unsigned unit_of(unsigned slab) const { return directions == 1 ? slab : slab / max_directions; }

  // Of the real and the imaginary part.
  template <class Real>
  PSK_FN Complex<Real> weight(Index unit) const {
    const Real first = band_weight<Real>(first_band(unit));
    return {first, paired ? band_weight<Real>(2 * unit + 1) : first};
  }

  // For code that does not know the precision of the bands.
  PSK_FN Complex<double> exact_weight(Index unit) const {
    return weights.wide ? weight<double>(unit) : convert<Complex<double>>(weight<float>(unit));
  }

  template <class Real>
  PSK_FN Real band_weight(Index band) const {
    if (band >= bands) return 0;
    return weights.data != nullptr ? weights.at<Real>(band) : 1;
  }
};

// Consecutive units that are in scratch memory together.
struct Batch {
  Index first, count;
};

template <class Real>
PSK_FN bool is_zero(Complex<Real> value) {
  return value.re == 0 && value.im == 0;
}

struct Bands {
  void* data;
  Index band_stride, wave_stride;
  int conj_sign;
  int count;   // of plane waves
  int origin;  // where G = 0 is in a gamma sphere, or -1

  template <class Stored>
  PSK_FN Complex<Stored>* band(Index index) const {
    return static_cast<Complex<Stored>*>(data) + index * band_stride;
  }
  template <class Stored>
  PSK_FN Complex<Stored>& at(Index index, int wave) const {
    return band<Stored>(index)[wave * wave_stride];
  }
};

// d(G, direction) = re + i im_sign im, where either part may be absent. With neither it is 1.
struct Diagonal {
  Reals re, im;
  int im_sign;
  Index direction_stride;

  PSK_FN bool present() const { return re.data != nullptr || im.data != nullptr; }

  template <class Stored>
  PSK_FN Complex<Stored> at(int wave, int direction) const {
    if (!present()) return {1, 0};
    const Index offset = direction * direction_stride;
    return {re.data != nullptr ? re.at<Stored>(wave, offset) : 0,
            im.data != nullptr ? static_cast<Stored>(im_sign) * im.at<Stored>(wave, offset) : 0};
  }
};

// What goes into the transforms: scale (the transform of diagonal psi).
struct Source {
  Bands psi;
  Diagonal diagonal = {};
  Complex<double> scale = {1, 0};  // real for paired bands

  PSK_FN bool scaled() const { return diagonal.present() || scale.re != 1 || scale.im != 0; }

  // Of an entry's coefficient. On a gamma sphere d(-G) = conj d(G), so it serves two bands at once.
  template <class Stored>
  PSK_FN Complex<Stored> factor(int entry, int direction) const {
    const bool mirrored = entry >= psi.count;
    Complex<Stored> d = diagonal.at<Stored>(mirrored ? entry - psi.count : entry, direction);
    d.im = entry == psi.origin ? 0 : mirrored ? -d.im : d.im;
    return convert<Complex<Stored>>(scale) * d;
  }
};

// The coefficients of one unit, by entry. Bands of weight zero are not read.
template <class Stored>
class UnitReader {
 public:
  PSK_FN UnitReader(const Bands& psi, const Units& units, Index unit)
      : psi_(psi), first_(psi.band<Stored>(units.first_band(unit))) {
    const Complex<Stored> weight = units.weight<Stored>(unit);
    has_first_ = weight.re != 0;
    has_second_ = units.paired && weight.im != 0;
  }

  PSK_FN bool skipped() const { return !has_first_ && !has_second_; }

  // a + i b, or the same of their conjugates. A negative entry is an empty slot.
  PSK_FN Complex<Stored> operator()(int entry) const {
    const bool mirrored = entry >= psi_.count;
    const int wave = mirrored ? entry - psi_.count : entry;
    const Index at = wave * psi_.wave_stride;
    Complex<Stored> a = {};
    Complex<Stored> b = {};
    if (entry >= 0 && has_first_) a = first_[at];
    if (entry >= 0 && has_second_) b = first_[at + psi_.band_stride];
    if (wave == psi_.origin) a.im = b.im = 0;
    const auto sign = static_cast<Stored>(mirrored ? -psi_.conj_sign : psi_.conj_sign);
    return {a.re - sign * b.im, sign * a.im + b.re};
  }

 private:
  Bands psi_;
  const Complex<Stored>* first_;
  bool has_first_, has_second_;
};

// What comes out of them: out = beta out + alpha (kinetic_factor kinetic psi + normal transform),
// where the transform is summed over the directions with their diagonals.
// Unless Scaled, alpha is 1 and there is no diagonal.
struct Sink {
  Bands out;
  double normal;
  Complex<double> beta = {0, 0};
  Complex<double> alpha = {1, 0};
  Diagonal diagonal = {};
  Bands psi = {};
  Reals kinetic = {};
  double kinetic_factor = 1;
  Index kinetic_member_stride = 0;

  PSK_FN bool scaled() const { return diagonal.present() || alpha.re != 1 || alpha.im != 0; }
  PSK_FN bool reads() const { return !is_zero(beta) || kinetic.data != nullptr; }

  // The terms that are read from memory.
  template <class Stored, bool Scaled>
  PSK_FN Complex<Stored> addend(Index band, int wave, Index member = 0) const {
    Complex<Stored> sum = {};
    if (!is_zero(beta)) sum = convert<Complex<Stored>>(beta) * out.at<Stored>(band, wave);
    if (kinetic.data != nullptr) {
      const Complex<Stored> term = static_cast<Stored>(kinetic_factor) *
                                   kinetic.at<Stored>(wave, member * kinetic_member_stride) *
                                   conj_by(psi.at<Stored>(band, wave), static_cast<Stored>(psi.conj_sign));
      sum += Scaled ? convert<Complex<Stored>>(alpha) * term : term;
    }
    return sum;
  }

  // transform(direction) gives the transforms.
  template <class Stored, bool Scaled, class Transform>
  PSK_FN Complex<Stored> term(int wave, int first_direction, int directions, Transform&& transform) const {
    if constexpr (Scaled) {
      Complex<Stored> sum = {};
      PSK_UNROLL
      for (int i = 0; i < max_directions; ++i) {
        if (i < directions)
          sum += diagonal.at<Stored>(wave, first_direction + i) * convert<Complex<Stored>>(transform(i));
      }
      return convert<Complex<Stored>>(normal * alpha) * sum;
    } else {
      return static_cast<Stored>(normal) * convert<Complex<Stored>>(transform(0));
    }
  }

  template <class Stored, bool Scaled, class Transform>
  PSK_FN void put(Index band, int wave, int directions, Transform&& transform, Index member = 0) const {
    out.at<Stored>(band, wave) =
        term<Stored, Scaled>(wave, 0, directions, transform) + addend<Stored, Scaled>(band, wave, member);
  }

  // Parts the two bands of a unit, whose transforms h are in `packed` as (direction, entry):
  // (h(G) + conj h(-G)) / 2 and (h(G) - conj h(-G)) / 2i.
  template <bool Scaled, class Stored>
  PSK_FN void put_pair(const Units& units, Index unit, int wave, const Complex<Stored>* packed) const {
    const int mirror = wave == out.origin ? wave : out.count + wave;
    Complex<Stored> parted[2][max_directions] = {};
    PSK_UNROLL
    for (int direction = 0; direction < (Scaled ? max_directions : 1); ++direction) {
      if (direction > 0 && direction >= units.directions) continue;
      const Complex<Stored>* const h = packed + direction * (2 * Index{out.count});
      const Complex<Stored> here = Stored{0.5} * h[wave];
      const Complex<Stored> there = Stored{0.5} * conj(h[mirror]);
      parted[0][direction] = here + there;
      parted[1][direction] = {here.im - there.im, there.re - here.re};
    }
    PSK_UNROLL
    for (int i = 0; i < 2; ++i) {
      if (2 * unit + i >= units.bands) continue;
      put<Stored, Scaled>(2 * unit + i, wave, units.directions,
                          [&](int direction) PSK_INLINED { return parted[i][direction]; });
      if (wave == out.origin) out.at<Stored>(2 * unit + i, wave).im = 0;
    }
  }

  // A sink that keeps whole transforms in `packed`, as (slab, entry), for put_pair.
  PSK_FN Sink packing_into(void* packed) const {
    return {{packed, 2 * Index{out.count}, 1, 1, 2 * out.count, -1}, 1};
  }
};

// Real components on the grid. The axes are the kernels' (z, y, x), and strides count real numbers.
struct Field {
  void* data;
  Index stride[3];
  Index component_stride;
  Index unit_stride;
  Index per_unit;  // components that a unit has in memory: a real field lacks the second
  Index total;     // of all units: the last of an odd number of real bands has no partner
  int conj_sign;   // multiplies component 1 when it is read
  bool wide;       // in double precision
  bool added_to;   // when it is written

  PSK_FN int present(Index unit) const {
    return static_cast<int>(smaller(per_unit, total - unit * per_unit));
  }
  PSK_FN Index offset(Index unit, int component, int z, int y, int x) const {
    return unit * unit_stride + component * component_stride + z * stride[0] + y * stride[1] + x * stride[2];
  }

  // For steps that are too short to be worth a version for each precision.
  template <class Real>
  PSK_FN Real get(Index at) const {
    return wide ? static_cast<Real>(static_cast<const double*>(data)[at])
                : static_cast<const float*>(data)[at];
  }
  template <class Real>
  PSK_FN void put(Index at, Real value) const {
    wide ? put_as<double>(at, value) : put_as<float>(at, static_cast<float>(value));
  }
  template <class Stored>
  PSK_FN void put_as(Index at, Stored value) const {
    Stored& to = static_cast<Stored*>(data)[at];
    to = added_to ? to + value : value;
  }
};

}  // namespace psk::planewave
