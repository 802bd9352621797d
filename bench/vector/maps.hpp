// The elementwise operations on vectors. Each entry has the function's name, the number of arrays that it
// reads or writes, its arguments after the context, and the baselines' formula for one element. x and y are
// inputs, z is the output, and R is the real type. The bytes of a copy, which changes precision, count apart.
#pragma once

// clang-format off
#define BENCH_VECTOR_MAPS(X) \
  X(fill, 1, (z, alpha), z = element(R{alpha})) \
  X(copy, 0, (x, z), convert(x, p.z, i)) \
  X(scale, 2, (z, alpha), z = R{alpha} * z) \
  X(multiply, 3, (x, y, z), z = x * y) \
  X(divide, 3, (x, y, z), z = x / y) \
  X(axpy, 3, (alpha, x, z), z = z + R{alpha} * x) \
  X(linear_combination, 3, (alpha, x, beta, y, z), z = R{alpha} * x + R{beta} * y)
// clang-format on
