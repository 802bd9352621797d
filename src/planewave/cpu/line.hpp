// A transform along one axis, as stages of butterflies. A stage finds its inputs through a table, which lets
// the first one read a sparse line where it lies, and writes its results one after the other. So a line
// comes out in an order of its own, unless its last stage is given a table to write through.
#pragma once

#include <memory>
#include <vector>

#include "core/complex.hpp"
#include "cpu/isa.hpp"

namespace psk::planewave {

// Longer butterflies are primes, and go by a Convolution.
constexpr int max_cpu_radix = 16;

// The most lanes of any instruction set; slabs and tables of positions are padded to it.
constexpr int max_lanes = 16;

// The stages' tables count in sixteenths of an element: at most 8 bytes, by which an address can scale its
// index for nothing.
constexpr int steps_per_element = 16;

// A line is narrow if its Miller indices all lie in the half of the axis around zero, as a band's do.
constexpr bool in_narrow_line(Index h, Index length) { return 4 * magnitude(h) <= length; }

// Whether a twiddled first stage of this radix has a version that skips the zeros of a narrow line.
constexpr bool prunes(int radix) { return radix % 2 == 0 && radix > 2 && radix != 14; }

// Whether a second stage of this radix has a version for multiply_line(). The others are rare.
constexpr bool multiplies(int radix) {
  return radix <= max_cpu_radix && (radix <= 10 || radix == 12 || radix >= 15);
}

struct Convolution;

struct Stage {
  int radix;
  int butterflies;
  const int* reads;                // (butterfly, leg), in the results of the stage before, or in a dense line
  const void* twiddles;            // (butterfly, leg from 1), in the grid's precision; null if there are none
  const Convolution* convolution;  // for a radix above max_cpu_radix
};

struct Stages {
  const Stage* list;
  int count;
  const int* position;     // of each index among the results, in elements
  const int* index;        // of each result
  const int* back_reads;   // the first stage's table for a line in that order
  const int* back_writes;  // the last stage's table that makes a dense line with exp(-i...)
  const int* in_order;     // a table that reads a line from start to end
  Index work_elements;

  PSK_FN bool can_multiply() const { return count == 2 && multiplies(list[1].radix); }
};

// Rader's form of a butterfly of a prime length p. With the legs 1 ... p - 1 in the order of the powers of a
// generator it is a cyclic convolution, which two transforms do: of length p - 1, or of at least twice that
// with zeros, if that is quicker. The tables are for the legs in a row, then a zero, then an unwanted
// element.
struct Convolution {
  Stages stages;
  int length;
  const int* reads;
  const int* writes;
  const void* spectrum;  // in the order of the results, and in the grid's precision
};

// A line to transform.
struct LineSource {
  const void* elements;
  const int* reads;
  bool narrow = false;
};

// Where multiply_line() leaves a line. The table is like the first stage's, for the opposite indices.
struct LineTarget {
  void* elements;
  const int* writes;
  bool narrow;
};

// Fills the first stage's table and the last one's on the way back, for a line that keeps index i in element
// place(i). Where that is negative, it reads element `zeros` and writes element `unwanted`.
template <class Place>
void fill_tables(const Stages& stages, int length, Place place, int zeros, int unwanted, int* reads,
                 int* writes) {
  const auto placed = [&](int dense, int otherwise) {
    const int element = place(dense / steps_per_element);
    return (element < 0 ? otherwise : element) * steps_per_element;
  };
  for (int i = 0; i < length; ++i) {
    reads[i] = placed(stages.list[0].reads[i], zeros);
    writes[i] = placed(stages.back_writes[i], unwanted);
  }
}

class Line {
 public:
  Line(int length, bool single);
  ~Line();
  Line(const Line&) = delete;
  Line& operator=(const Line&) = delete;

  Stages stages() const;

 private:
  class Prime;

  struct Tables {
    int radix;
    std::vector<int> reads;
    std::vector<Complex<double>> twiddles;
  };

  void plan(std::size_t stage, const std::vector<int>& at, const std::vector<int>& outputs);
  const void* keep(const std::vector<Complex<double>>& values, bool single);

  std::vector<Tables> tables_;
  std::vector<Stage> stages_;
  std::vector<int> position_, index_, back_reads_, back_writes_, in_order_;
  std::vector<std::vector<char>> constants_;
  std::vector<std::unique_ptr<Prime>> primes_;
  Index work_elements_;
};

// Transforms with exp(+i...) into `out`, through the table `writes` unless that is null. Elements are
// Complex<Vector<Real>>; `work` has room for stages.work_elements.
template <cpu::Isa, class Real>
void run_line(const Stages& stages, const LineSource& source, void* work, void* out, const int* writes);

// The same with the density's step taken in the last stage, whose radix is at most max_cpu_radix:
// sums[i] += weight.re Re^2 + weight.im Im^2 of result i, where `sums` are Vector<Real>.
template <cpu::Isa, class Real>
void add_squared_line(const Stages& stages, const LineSource& source, void* work, Complex<Real> weight,
                      void* sums);

// Transforms, multiplies result i by factors[i], which are Vector<Real>, and transforms back, if
// stages.can_multiply(). The way back is the transpose of the way there, so the two meet in the registers.
template <cpu::Isa, class Real>
void multiply_line(const Stages& stages, const LineSource& source, void* work, const void* factors,
                   const LineTarget& target);

}  // namespace psk::planewave
