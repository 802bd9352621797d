// One stage of a GpuLine. A Config gives `Real`, `Stored` and a constexpr `shape()`.
//
// Kernels are written over a Block, whose phase(body) runs body(thread) for every thread and ends in a
// barrier. Tests supply a Block that loops on the host.
#pragma once

#include "planewave/butterfly.hpp"
#include "planewave/gpu/shape.hpp"

namespace psk::planewave {

// std::conditional, which NVRTC lacks.
template <bool First, class A, class B>
struct Choice {
  using Type = A;
};
template <class A, class B>
struct Choice<false, A, B> {
  using Type = B;
};

// body(item) for this thread's share of Count items.
template <int Count, int Threads, class Body>
PSK_FN void for_items(int thread, Body&& body) {
  if constexpr (Count <= Threads) {
    if (Count == Threads || thread < Count) body(static_cast<unsigned>(thread));
  } else {
    PSK_NO_UNROLL
    for (auto item = static_cast<unsigned>(thread); item < Count; item += Threads) body(item);
  }
}

// The index of the result that a transform leaves at `position`.
template <class Config, int Side, int Axis, int Stage = 0>
PSK_FN unsigned result_index(unsigned position) {
  constexpr GpuLine line = Config::shape().line[Side][Axis];
  if constexpr (Stage == line.stages - 1) {
    return position;
  } else {
    constexpr unsigned span = line.span(Stage);
    constexpr unsigned radix = line.radix[Stage];
    return position / span + radix * result_index<Config, Side, Axis, Stage + 1>(position % span);
  }
}

constexpr unsigned fed_legs(const GpuLine& line, int stage) {
  unsigned bits = 0;
  for (int j = 0; j < line.inputs(stage); ++j) bits |= 1U << line.leg(stage, j);
  return bits;
}

// Of fold s, the factor of the y at this position of the window. `twiddles` is the outward table.
template <class Config>
PSK_FN Complex<typename Config::Real> fold_factor(const Packed<typename Config::Real>* twiddles, int s,
                                                  unsigned position) {
  constexpr Shape shape = Config::shape();
  constexpr GpuLine y = shape.line[outward][along_y];
  constexpr int first = shape.y_twiddles(outward) + y.twiddle_start(y.stages);
  constexpr int count = y.twiddle_count();
  constexpr unsigned span = y.span(0);
  return twiddles[first + s * count + position / span].get();
}

// A butterfly in registers. Leg a belongs at position first + a * span.
template <class Config, int Side, int Axis, int Stage>
struct Butterfly {
  using Real = typename Config::Real;
  static constexpr int radix = Config::shape().line[Side][Axis].radix[Stage];
  static constexpr int span = Config::shape().line[Side][Axis].span(Stage);
  static constexpr int count = Config::shape().line[Side][Axis].length / radix;  // in a line

  PSK_FN Butterfly(unsigned index, const Packed<Real>* line_twiddles)
      : offset(index % span), first((index - offset) * radix + offset), twiddles(line_twiddles) {}

  // load(position) gives the input there.
  template <class Load>
  PSK_FN void forward(Load&& load) {
    PSK_UNROLL
    for (int a = 0; a < radix; ++a) leg[a] = {};
    PSK_UNROLL
    for (int j = 0; j < inputs; ++j) {
      Complex<Real> x = {};
      if (in_window(j)) x = load(first + j * span);
      Complex<Real>& sum = leg[(first_leg + j) % radix];
      const Complex<Real> w = folded ? twiddles[fold_factors + j].get() : Complex<Real>{};
      if (j < radix) {
        sum = folded ? x * w : x;
      } else {
        sum = {sum.re + x.re * w.re - x.im * w.im, sum.im + x.re * w.im + x.im * w.re};
      }
    }
    butterfly<Real, fed_legs(Config::shape().line[Side][Axis], Stage)>(leg);
    PSK_UNROLL
    for (int a = first_twiddled; a < radix; ++a) leg[a] = leg[a] * twiddle(a);
  }

  // The same from a line that is folded already, as back() leaves it.
  template <class Load>
  PSK_FN void forward_folded(Load&& load) {
    PSK_UNROLL
    for (int j = 0; j < radix; ++j) leg[(first_leg + j) % radix] = load(first + j * span);
    butterfly<Real>(leg);
    PSK_UNROLL
    for (int a = first_twiddled; a < radix; ++a) leg[a] = leg[a] * twiddle(a);
  }

  // store(position, value) takes what belongs there; a folded line is left folded.
  template <class Store>
  PSK_FN void back(Store&& store) {
    PSK_UNROLL
    for (int a = first_twiddled; a < radix; ++a) leg[a] = leg[a] * conj(twiddle(a));
    inverse_butterfly<Real>(leg);
    PSK_UNROLL
    for (int j = 0; j < (inputs < radix ? inputs : radix); ++j) {
      if (in_window(j)) store(first + j * span, leg[(first_leg + j) % radix]);
    }
  }

  // Between the legs and a line in shared memory whose positions are Step apart.
  template <int Step>
  PSK_FN void read_legs(const Packed<Real>* line) {
    PSK_UNROLL
    for (int a = 0; a < radix; ++a) leg[a] = line[(first + a * span) * Step].get();
  }
  template <int Step>
  PSK_FN void write_legs(Packed<Real>* line) const {
    PSK_UNROLL
    for (int a = 0; a < radix; ++a) line[(first + a * span) * Step].set(leg[a]);
  }
  template <int Step>
  PSK_FN void forward_from(const Packed<Real>* line) {
    forward([&](unsigned position) { return line[position * Step].get(); });
  }
  template <int Step>
  PSK_FN void back_to(Packed<Real>* line) {
    back([&](unsigned position, Complex<Real> value) { line[position * Step].set(value); });
  }

  // Whether there is an input j.
  PSK_FN bool in_window(int j) const {
    return Stage > 0 || (j + 1) * span <= width || static_cast<int>(offset) + j * span < width;
  }

  unsigned offset, first;
  const Packed<Real>* twiddles;
  Complex<Real> leg[radix];

 private:
  static constexpr int width = Config::shape().line[Side][Axis].width;
  static constexpr int inputs = Config::shape().line[Side][Axis].inputs(Stage);
  static constexpr int first_leg = Config::shape().line[Side][Axis].leg(Stage, 0);
  static constexpr bool folded = Stage == 0 && Config::shape().line[Side][Axis].folds > 1;
  static constexpr int first_twiddled = span == 1 ? radix : folded ? 0 : 1;
  static constexpr int twiddle_start = Config::shape().line[Side][Axis].twiddle_start(Stage);
  static constexpr int fold_factors = Config::shape().line[Side][Axis].twiddle_count() - inputs;

  PSK_FN Complex<Real> twiddle(int a) const { return twiddles[twiddle_start + offset * radix + a].get(); }
};

}  // namespace psk::planewave
