// One test body over every floating type and layout. Types are run-time values, which keeps the build short.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "psikern/context.hpp"
#include "psikern/view.hpp"
#include "support/backend.hpp"
#include "support/values.hpp"

namespace test {

using Extents = std::vector<Index>;
using Values = std::vector<Wide>;

// A Placed array of some floating type, which converts to an argument of any call.
struct Operand : psikern_array {
  Values initial;  // as a call sees them, last axis fastest
  std::function<Values()> read;

  Wide operator[](Index i) const { return initial.at(i); }
};

class Sweep {
 public:
  // The body runs for each shape and type: with all arrays in each layout, and with layouts that differ from
  // array to array and conjugated inputs.
  static void run(const std::vector<Extents>& shapes, const std::function<void(Sweep&)>& body);

  // Random values from `lowest` to 1, of the sweep's shape unless one is given.
  Operand input(int type) { return input(type, shape); }
  Operand output(int type) { return output(type, shape); }
  Operand input(int type, const Extents& extents, double lowest = -1) {
    return make(type, extents, lowest, mixed_);
  }
  Operand output(int type, const Extents& extents) { return make(type, extents, -1, false); }

  // Exact in either precision, and real if the type is.
  Wide factor();

  // The array holds value(i) for each i, to a few roundings of the largest, or of `scale` if that is given.
  testing::AssertionResult holds(const Operand& array, const std::function<Wide(Index)>& value,
                                 double scale = 0) const;

  psikern::context ctx = make_context();
  Extents shape;
  int dtype = 0;
  int real_dtype = 0;
  double epsilon = 0;

 private:
  Operand make(int type, const Extents& extents, double lowest, bool conjugated);

  Random random_{1};
  int layout_ = 0;
  bool mixed_ = false;
};

}  // namespace test
