#include "psikern/bands.hpp"
#include "psikern/elementwise.hpp"
#include "psikern/reduce.hpp"
#include "vector/problem.hpp"

namespace bench::vector {
namespace {

psikern_array array(void* data, bool single, bool complex, const psikern::shape& extents) {
  const int real = single ? PSIKERN_FLOAT32 : PSIKERN_FLOAT64;
  const int pair = single ? PSIKERN_COMPLEX64 : PSIKERN_COMPLEX128;
  return psikern_make_array(data, complex ? pair : real, extents.size(), extents.data(), nullptr);
}

struct Call {
  Call(psikern::context& context, const Problem& p)
      : ctx(context),
        op(p.op),
        x(array(p.x, p.single, p.complex, {p.rows, p.columns})),
        y(array(p.y, p.single, p.complex, {p.rows, p.columns})),
        z(array(p.z, p.single != (op == Op::copy), p.complex, {p.rows, p.columns})),
        per_row(array(p.per_row, p.single, false, p.rows)),
        per_column(array(p.per_column, p.single, false, p.columns)),
        sums(array(p.results, p.single, p.complex, p.rows)),
        reals(array(p.results, p.single, false, p.rows * results_per_row(op, p.complex))) {}

  void operator()() const {
    switch (op) {
#define BENCH_AFTER_CONTEXT(...) ctx, __VA_ARGS__
#define BENCH_CASE(name, streams, arguments, formula) \
  case Op::name:                                      \
    return psikern::name(BENCH_AFTER_CONTEXT arguments);
      BENCH_VECTOR_MAPS(BENCH_CASE)
      case Op::scale_rows:
        return psikern::scale_rows(ctx, z, per_row);
      case Op::scale_columns:
        return psikern::scale_columns(ctx, z, per_column);
      case Op::band_axpby:
        return psikern::band_axpby(ctx, per_row, x, per_row, z);
      case Op::apply_kinetic:
        return psikern::band_apply_kinetic(ctx, per_column, x, beta, z);
      case Op::teter:
        return psikern::band_precondition_teter(ctx, z, per_column, per_row);
      case Op::precondition_kinetic:
        return psikern::band_precondition_kinetic(ctx, z, per_column, per_row);
      case Op::precondition_diagonal:
        return psikern::band_precondition_diagonal(ctx, z, per_column, per_column, per_row);
      case Op::min_max:
        return psikern::min_max(ctx, x, reals);
      case Op::clamp_min_max:
        return psikern::clamp_min_max(ctx, z, -clamp_limit, clamp_limit, reals);
      case Op::sum:
        return psikern::sum(ctx, x, sums);
      case Op::dotc:
        return psikern::dotc(ctx, x, y, sums);
      case Op::norm:
        return psikern::norm(ctx, x, reals);
      case Op::band_dot:
        return psikern::band_dot(ctx, x, y, sums);
      case Op::band_norm:
        return psikern::band_norm(ctx, x, reals);
      case Op::normalize:
        return psikern::band_normalize(ctx, z, reals);
      case Op::kinetic_energy:
        return psikern::band_kinetic_energy(ctx, per_column, x, reals);
      case Op::residual:
        return psikern::band_residual(ctx, x, y, per_row, z, reals);
    }
  }

  psikern::context& ctx;
  Op op;
  psikern_array x, y, z, per_row, per_column, sums, reals;
};

}  // namespace

std::function<void()> ours(psikern::context& ctx, const Problem& problem) { return Call(ctx, problem); }

}  // namespace bench::vector
