// The unit matrix and the three Pauli matrices.
#pragma once

#include "support/values.hpp"

namespace test {

constexpr Wide sigma[4][2][2] = {
    {{1, 0}, {0, 1}}, {{0, 1}, {1, 0}}, {{0, Wide(0, -1)}, {Wide(0, 1), 0}}, {{1, 0}, {0, -1}}};

// The sum of sigma[which][row][column] term(row, column) over the entries that are not zero.
template <class Term>
Wide with_pauli(Index which, Term term) {
  Wide sum = 0;
  for (Index row = 0; row < 2; ++row) {
    const Index column = sigma[which][row][0] == 0.0 ? 1 : 0;
    sum += sigma[which][row][column] * term(row, column);
  }
  return sum;
}

}  // namespace test
