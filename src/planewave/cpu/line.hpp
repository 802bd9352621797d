// A transform along one axis, as stages of butterflies that find their elements through tables. Tables let
// the first stage read a sparse input, and the last write a sparse output in either direction.
#pragma once

#include <vector>

#include "core/complex.hpp"
#include "cpu/isa.hpp"

namespace psk::planewave {

// Longer butterflies, which are primes, take a slow general loop.
constexpr int max_cpu_radix = 16;

struct Stage {
  int radix;
  int butterflies;
  const int* places;     // in the work buffer, as (butterfly, leg)
  const void* twiddles;  // (butterfly, leg from 1), in the grid's precision; null if there are none
  const void* roots;     // of unity, for a general radix
};

struct Stages {
  const Stage* list;
  int count;
  const int* inputs;        // the index that each leg of the first stage reads
  const int* outputs;       // the index that each leg of the last stage writes, with exp(+i...)
  const int* back_outputs;  // the same with exp(-i...)
};

class Line {
 public:
  Line(int length, bool single);
  Line(const Line&) = delete;
  Line& operator=(const Line&) = delete;

  Stages stages() const;

  // Tables for run_line, for data that keeps index i at place[i].
  std::vector<int> reading(const std::vector<int>& place) const;
  std::vector<int> writing_back(const std::vector<int>& place) const;

 private:
  struct Tables {
    int radix;
    std::vector<int> places;
    std::vector<Complex<double>> twiddles;
  };

  void plan(std::size_t stage, const std::vector<int>& at, const std::vector<int>& outputs);
  const void* keep(const std::vector<Complex<double>>& values, bool single);

  std::vector<Tables> tables_;
  std::vector<Stage> stages_;
  std::vector<int> outputs_, back_outputs_;
  std::vector<std::vector<char>> constants_;
};

// out[to] = transform of in[from]. Elements are Complex<Vector<Real>>; `work` has room for twice the length.
template <cpu::Isa, class Real>
void run_line(const Stages& stages, const void* in, const int* from, void* work, void* out, const int* to);

// The same with the density's step taken in the last stage, whose radix is at most max_cpu_radix:
// sums[i] += weight.re Re^2 + weight.im Im^2 of result i, where `sums` are Vector<Real>.
template <cpu::Isa, class Real>
void add_squared_line(const Stages& stages, const void* in, const int* from, void* work, Complex<Real> weight,
                      void* sums);

}  // namespace psk::planewave
