// The caller's arrays as the kernels see them.
//
// Work comes in units: one band, or two real bands packed as psi_1 + i psi_2. A sphere's entries are its
// plane waves 0 ... count - 1 and, for a gamma sphere, their mirror images -G from `count` on.
#pragma once

#include "core/complex.hpp"

namespace psk::planewave {

// An optional vector of either precision.
struct Reals {
  const void* data;
  Index stride;
  bool wide;

  template <class Real>
  PSK_FN Real at(Index i) const {
    return wide ? static_cast<Real>(static_cast<const double*>(data)[i * stride])
                : static_cast<Real>(static_cast<const float*>(data)[i * stride]);
  }
};

struct Units {
  Index bands;
  bool paired;
  Reals weights;  // absent: all are 1

  PSK_FN Index count() const { return paired ? (bands + 1) / 2 : bands; }
  PSK_FN Index first_band(Index unit) const { return paired ? 2 * unit : unit; }

  // Of the real and the imaginary part.
  template <class Real>
  PSK_FN Complex<Real> weight(Index unit) const {
    const Real first = band_weight<Real>(first_band(unit));
    return {first, paired ? band_weight<Real>(2 * unit + 1) : first};
  }

  template <class Real>
  PSK_FN Real band_weight(Index band) const {
    if (band >= bands) return 0;
    return weights.data != nullptr ? weights.at<Real>(band) : 1;
  }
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

  template <class Real>
  PSK_FN Complex<Real>* band(Index index) const {
    return static_cast<Complex<Real>*>(data) + index * band_stride;
  }
  template <class Real>
  PSK_FN Complex<Real>& at(Index index, int wave) const {
    return band<Real>(index)[wave * wave_stride];
  }
};

// The coefficients of one unit, by entry. Bands of weight zero are not read.
template <class Real>
class UnitReader {
 public:
  PSK_FN UnitReader(const Bands& psi, const Units& units, Index unit)
      : psi_(psi), first_(psi.band<Real>(units.first_band(unit))) {
    const Complex<Real> weight = units.weight<Real>(unit);
    has_first_ = weight.re != 0;
    has_second_ = units.paired && weight.im != 0;
  }

  PSK_FN bool skipped() const { return !has_first_ && !has_second_; }

  // A negative entry is an empty slot.
  PSK_FN Complex<Real> operator()(int entry) const {
    const bool mirrored = entry >= psi_.count;
    const int wave = mirrored ? entry - psi_.count : entry;
    const auto sign = static_cast<Real>(mirrored ? -psi_.conj_sign : psi_.conj_sign);
    const Index at = wave * psi_.wave_stride;
    Complex<Real> a = {};
    Complex<Real> b = {};
    if (entry >= 0 && has_first_) a = first_[at];
    if (entry >= 0 && has_second_) b = first_[at + psi_.band_stride];
    if (wave == psi_.origin) a.im = b.im = 0;
    return {a.re - sign * b.im, sign * a.im + b.re};
  }

 private:
  Bands psi_;
  const Complex<Real>* first_;
  bool has_first_, has_second_;
};

// out = beta out + kinetic psi + scale (the transform)
struct Sink {
  Bands out;
  Bands psi;
  Reals kinetic;
  Complex<double> beta;
  double scale;

  PSK_FN bool reads() const { return !is_zero(beta) || kinetic.data != nullptr; }

  // The terms that are read from memory.
  template <class Real>
  PSK_FN Complex<Real> addend(Index band, int wave) const {
    Complex<Real> sum = {};
    if (!is_zero(beta)) sum = convert<Complex<Real>>(beta) * out.at<Real>(band, wave);
    if (kinetic.data != nullptr) {
      sum += kinetic.at<Real>(wave) * conj_by(psi.at<Real>(band, wave), static_cast<Real>(psi.conj_sign));
    }
    return sum;
  }

  template <class Real>
  PSK_FN void put(Index band, int wave, Complex<Real> transform) const {
    out.at<Real>(band, wave) = static_cast<Real>(scale) * transform + addend<Real>(band, wave);
  }

  // Parts the two bands of a unit, whose transform h is in `packed` by entry:
  // (h(G) + conj h(-G)) / 2 and (h(G) - conj h(-G)) / 2i.
  template <class Real>
  PSK_FN void put_pair(const Units& units, Index unit, int wave, const Complex<Real>* packed) const {
    const Complex<Real> here = Real{0.5} * packed[wave];
    const Complex<Real> there = Real{0.5} * conj(packed[wave == out.origin ? wave : out.count + wave]);
    const Complex<Real> parted[] = {here + there, {here.im - there.im, there.re - here.re}};
    for (int i = 0; i < 2 && 2 * unit + i < units.bands; ++i) {
      put(2 * unit + i, wave, parted[i]);
      if (wave == out.origin) out.at<Real>(2 * unit + i, wave).im = 0;
    }
  }

  // A sink that keeps whole transforms in `packed`, as (unit, entry), for put_pair.
  PSK_FN Sink packing_into(void* packed) const {
    return {{packed, 2 * Index{out.count}, 1, 1, 2 * out.count, -1}, {}, {}, {0, 0}, 1};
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
  bool wide;       // double precision, whatever the grid's

  PSK_FN int present(Index unit) const {
    return static_cast<int>(smaller(per_unit, total - unit * per_unit));
  }
  PSK_FN Index offset(Index unit, int component, int z, int y, int x) const {
    return unit * unit_stride + component * component_stride + z * stride[0] + y * stride[1] + x * stride[2];
  }
};

}  // namespace psk::planewave
