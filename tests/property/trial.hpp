// One call of the C interface, with everything about it drawn from a seed: threads, scratch limit, types,
// shapes, layouts and values. All its arrays lie in one block, in which only the outputs may change.
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "psikern/buffer.hpp"
#include "psikern/psikern.h"
#include "support/backend.hpp"
#include "support/region.hpp"

namespace test {

using Extents = std::vector<Index>;
using Values = std::vector<Wide>;
using Formula = std::function<Wide(Index)>;  // of an element's number, with the last axis fastest

Index product(const Extents& extents);
Extents joined(Extents first, const Extents& second);

inline psikern_scalar scalar(Wide value) { return {value.real(), value.imag()}; }

// The scale of the error of a sum of terms of order one, added one by one in the precision of the result.
// Where inputs repeat, the terms are equal and their errors do not cancel.
inline double running_sum(Index terms) {
  return 1 + static_cast<double>(terms) * (1 + static_cast<double>(terms) / 16);
}

struct Array {
  operator const psikern_array*() const { return absent ? nullptr : &raw; }
  Wide operator[](Index i) const { return values[i]; }
  Index size() const { return static_cast<Index>(values.size()); }

  Values values;  // as the call finds them
  Region region;
  psikern_array raw = {};
  bool written = false;
  bool blank = false;
  bool optional = false;
  bool absent = false;
};

class Trial {
 public:
  enum class Types { any, real, complex };
  using Call = std::function<psikern_status(psikern_context*)>;

  static void each(int count, Types types, const std::function<void(Trial&)>& body);

  void set_type(bool single, bool complex);

  bool one_in(Index odds) { return random.integer(1, odds) == 1; }
  int either(int a, int b) { return one_in(2) ? a : b; }
  int in_any_precision(int type);

  // Mostly small, now and then empty, and sometimes large enough for every thread or to overflow a cache.
  Extents shape(Index rank, double growth = 1);
  Extents any_shape() { return shape(random.integer(0, one_in(8) ? 9 : 3)); }

  // Exact in single precision; often 0, 1 or real.
  Wide factor();
  double real_factor() { return factor().real(); }

  // Real parts from `lowest` to 1. An input may be conjugated, and may repeat its elements.
  Array& input(int type, const Extents& extents, double lowest = -1);
  // Or null, which stands for `otherwise`.
  Array& optional_input(int type, const Extents& extents, double otherwise, double lowest = -1);
  // Of the shape of `out`, and sometimes in its very memory.
  Array& input_or(const Array& out, int type);
  // Floating or integer.
  Array& input_of(int type, const Extents& extents, const Formula& value);

  // NaN if the call multiplies the old values by `kept` = 0, and so must not read them.
  Array& output(int type, const Extents& extents, Wide kept = 1);
  Array& output_of(int type, const Extents& extents, const Formula& value);
  Array& result(int type, const Extents& extents) { return output(type, extents, either(0, 1)); }

  // First with each array spoilt in turn, which must be refused. A scratch limit may be too small, but then
  // nothing is written. Some calls are repeated, and must give the same bits.
  void run(const Call& call);

  // Each element is within 8 roundings of its own size plus `scale`.
  void expect(const Array& out, const Formula& value, double scale = 1);

  // The scale for a sum of terms of order one, kept in double precision. They may all be equal, and then so
  // may the errors of the additions.
  double summed(Index terms) const {
    const auto n = static_cast<double>(terms);
    return n + n * n / 64 * test::epsilon<double> / epsilon;
  }

  int seed;
  Random random;
  psikern::context& planner;  // not the context of the call
  int dtype = 0;
  int real_dtype = 0;
  int complex_dtype = 0;
  double epsilon = 0;  // of the arithmetic, where an output is more precise than that

 private:
  Trial(int number, Types types, psikern::context& ctx, psikern::buffer<char>& memory);

  Array& place(int type, const Extents& extents, const Formula& value, bool written, bool may_repeat);
  Formula noise(double lowest);
  Index reserve(Index bytes);
  void spoil_in_every_way(Array& array, const std::function<psikern_status()>& call);
  psikern_status attempt(const Call& call, psikern_context* ctx);
  std::string describe() const;

  psikern::buffer<char>& memory_;
  int threads_;
  Index scratch_limit_;
  Index style_;
  Index layout_seed_;
  std::deque<Array> arrays_;
  std::vector<char> before_, after_;
};

}  // namespace test
