// Projectors as plane-wave codes build them: all at once, from three tables of phases.
#pragma once

#include "random.hpp"

namespace bench::atoms {

struct alignas(16) Number {
  double re, im;
};

BENCH_FN Number operator*(Number a, Number b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

// Of one species.
struct Builder {
  Index atoms, channels, waves, reach;
  const int* miller;
  const Number* tables;  // (atom, axis, 2 reach + 1)
  const Number* forms;
  Number* projectors;  // (atom, channel, G)

  BENCH_FN Number phase(Index atom, Index g) const {
    const Index length = 2 * reach + 1;
    const Number* const middle = tables + 3 * atom * length + reach;
    return middle[miller[3 * g]] * middle[length + miller[3 * g + 1]] *
           middle[2 * length + miller[3 * g + 2]];
  }
};

void build_on_gpu(const Builder& builder);

}  // namespace bench::atoms
