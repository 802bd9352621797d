// One operation on given arrays, and the contenders that can run it.
#pragma once

#include <functional>

#include "psikern/context.hpp"
#include "random.hpp"
#include "vector/maps.hpp"

namespace bench::vector {

// The reductions come last.
// clang-format off
enum class Op {
#define BENCH_VALUE(name, streams, arguments, formula) name,
  BENCH_VECTOR_MAPS(BENCH_VALUE)
#undef BENCH_VALUE
  scale_rows,
  scale_columns,
  band_axpby,
  apply_kinetic,
  teter,
  precondition_kinetic,
  precondition_diagonal,
  min_max,
  clamp_min_max,
  sum,
  dotc,
  norm,
  band_dot,
  band_norm,
  normalize,
  kinetic_energy,
  residual
};
// clang-format on

constexpr int op_count = static_cast<int>(Op::residual) + 1;

constexpr double alpha = 0.75;
constexpr double beta = -0.5;
constexpr double clamp_limit = 0.999;

// x, y and z are dense, of shape (rows, columns); a row is a band. Only z and `results` are written.
struct Problem {
  Op op;
  bool single;
  bool complex;
  Index rows;
  Index columns;
  void* x;
  void* y;
  void* z;
  void* per_row;     // real
  void* per_column;  // real
  void* results;     // for each row, as many real numbers as results_per_row says
  void* workspace;   // the GPU baseline's: 16 bytes for each block
};

BENCH_FN int results_per_row(Op op, bool complex) {
  if (op < Op::min_max) return 0;
  if (op == Op::min_max || op == Op::clamp_min_max) return 2;
  return complex && (op == Op::sum || op == Op::dotc || op == Op::band_dot) ? 2 : 1;
}

constexpr int plain_block = 256;

std::function<void()> ours(psikern::context& ctx, const Problem& problem);

void plain_loop(const Problem& problem, int threads);

// One thread for each element, and all rows in one launch.
void plain_kernel(const Problem& problem);
void empty_kernel();

// Band-wise calls go band by band. Empty where cuBLAS lacks the operation.
std::function<void()> with_cublas(const Problem& problem);

}  // namespace bench::vector
