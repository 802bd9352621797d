// The last stage along y and the first along x as one butterfly; see Shape::merged.
#pragma once

#include "planewave/gpu/stage.hpp"

namespace psk::planewave {

// It works on `height` rows that lie `count` apart, at the positions of one butterfly along x. Between its
// two halves it holds only the positions that are in the window.
template <class Config, int Side>
class MergedButterfly {
  using Real = typename Config::Real;
  using AlongX = Butterfly<Config, Side, along_x, 0>;

 public:
  static constexpr int height = Config::shape().line[Side][along_y].last_radix();
  static constexpr int count = Config::shape().line[Side][along_y].length / height;
  static constexpr int items = count * AlongX::count;

  PSK_FN MergedButterfly(unsigned item, Packed<Real>* rows, const Packed<Real>* x_twiddles)
      : fly_(item / count, x_twiddles), first_row_(rows + item % count * pitch) {}

  PSK_FN void forward() {
    Complex<Real> held[inputs][height] = {};
    PSK_UNROLL
    for (int j = 0; j < inputs; ++j) {
      PSK_UNROLL
      for (int k = 0; k < height; ++k) {
        if (fly_.in_window(j)) held[j][leg(k)] = row(k)[fly_.first + j * AlongX::span].get();
      }
      butterfly<Real>(held[j]);
    }
    PSK_UNROLL
    for (int k = 0; k < height; ++k) {
      fly_.forward([&](unsigned position) { return held[input_at(position)][k]; });
      fly_.template write_legs<1>(row(k));
    }
  }

  PSK_FN void back() {
    Complex<Real> held[inputs][height] = {};
    PSK_UNROLL
    for (int k = 0; k < height; ++k) {
      fly_.template read_legs<1>(row(k));
      fly_.back([&](unsigned position, Complex<Real> value) { held[input_at(position)][k] = value; });
    }
    PSK_UNROLL
    for (int j = 0; j < inputs; ++j) {
      inverse_butterfly<Real>(held[j]);
      PSK_UNROLL
      for (int k = 0; k < height; ++k) {
        if (fly_.in_window(j)) row(k)[fly_.first + j * AlongX::span].set(held[j][leg(k)]);
      }
    }
  }

 private:
  static constexpr int pitch = Config::shape().pitch;
  static constexpr int inputs = Config::shape().line[Side][along_x].inputs(0);
  static constexpr int first_leg = Config::shape().line[Side][along_y].leg(1, 0);

  PSK_FN static constexpr int leg(int k) { return (first_leg + k) % height; }
  PSK_FN Packed<Real>* row(int k) const { return first_row_ + k * count * pitch; }
  // A constant, once the loops are unrolled.
  PSK_FN unsigned input_at(unsigned position) const { return (position - fly_.first) / AlongX::span; }

  AlongX fly_;
  Packed<Real>* first_row_;
};

}  // namespace psk::planewave
