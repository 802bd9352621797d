// A reduction as a map, for a total at each element. The parts of the totals are its last operands.
#pragma once

#include "core/functor.hpp"

namespace psk {

template <class Reduction, int Parts = Reduction::Total::count, class = typename Reduction::Operands>
struct IntoTotals;

template <class O>
using ArgumentOf = std::conditional_t<O::written, typename O::Type&, typename O::Type>;

template <class Reduction, class... O>
struct IntoTotals<Reduction, 1, OperandList<O...>> {
  using Operands = OperandList<O..., InOut<double>>;
  Reduction reduction;

  PSK_FN void operator()(ArgumentOf<O>... elements, double& sum) const {
    Sums<1> total = {{sum}};
    reduction(total, elements...);
    sum = total.part[0];
  }
};

template <class Reduction, class... O>
struct IntoTotals<Reduction, 2, OperandList<O...>> {
  using Operands = OperandList<O..., InOut<double>, InOut<double>>;
  Reduction reduction;

  PSK_FN void operator()(ArgumentOf<O>... elements, double& re, double& im) const {
    Sums<2> total = {{re, im}};
    reduction(total, elements...);
    re = total.part[0];
    im = total.part[1];
  }
};

}  // namespace psk
