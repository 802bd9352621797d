#include "context/arguments.hpp"
#include "context/launch.hpp"
#include "elementwise/diagonals.hpp"
#include "elementwise/functors.hpp"
#include "psikern/c/elementwise.h"

using namespace psk;

namespace {

Array floating_output(const Context& context, const psikern_array* descriptor, const char* name) {
  const Array out = output(context, descriptor, name);
  require_floating(out);
  return out;
}

// An input with the shape of `out`, and either `out` itself or apart from it.
Array input_beside(const Context& context, const psikern_array* descriptor, const char* name,
                   const Array& out) {
  const Array x = input(context, descriptor, name);
  require_same_shape(x, out);
  require_same_or_disjoint(out, x);
  return x;
}

Array input_like(const Context& context, const psikern_array* descriptor, const char* name,
                 const Array& out) {
  const Array x = input_beside(context, descriptor, name, out);
  require_same_dtype(x, out);
  return x;
}

void require_factor_of(const Array& factor, const Array& out) {
  require_dtype(factor, {out.dtype, real_of(out.dtype)});
}

// The operands of a product or a quotient.
struct Binary {
  Binary(const Context& context, const psikern_array* left, const psikern_array* right,
         const psikern_array* result)
      : out(floating_output(context, result, "out")),
        x(input_beside(context, left, "x", out)),
        y(input_beside(context, right, "y", out)) {
    require_factor_of(x, out);
    require_factor_of(y, out);
    if (x.dtype != out.dtype) require_same_dtype(y, out);
  }
  Array out, x, y;
};

void multiply(Context& context, const Array& factors, const Array& x, const Array& out) {
  with_factor(is_complex(factors.dtype), out.dtype, [&](auto factor, auto value) {
    map(context, Multiply<decltype(factor), decltype(value)>{}, out, factors, x);
  });
}

void scale_along(Context& context, int axis, const psikern_array* matrix, const psikern_array* factors) {
  const Array out = floating_output(context, matrix, "matrix");
  const Array by = input(context, factors, "factors");
  require_rank(out, 2);
  require_rank(by, 1);
  require_extent(by, 0, out.extent[axis], {axis == 0 ? "the rows of " : "the columns of ", out.name});
  require_factor_of(by, out);
  require_disjoint(out, by);
  multiply(context, by.broadcast(1 - axis, out.extent[1 - axis]), out, out);
}

void scale(Context& context, psikern_scalar factor, const Array& x, const Array& out) {
  with_factor(factor.im != 0, out.dtype, [&](auto a, auto value) {
    map(context, Scale<decltype(a), decltype(value)>{from_scalar<decltype(a)>(factor)}, out, x);
  });
}

void axpy(Context& context, psikern_scalar alpha, const Array& x, const Array& y) {
  with_factor(alpha.im != 0, y.dtype, [&](auto a, auto value) {
    map(context, Axpy<decltype(a), decltype(value)>{from_scalar<decltype(a)>(alpha)}, y, x);
  });
}

void combine(Context& context, psikern_scalar a, const Array& x, psikern_scalar b, const Array& y,
             const Array& out) {
  with_factor(a.im != 0 || b.im != 0, out.dtype, [&](auto factor, auto value) {
    using A = decltype(factor);
    map(context, Combine<A, decltype(value)>{from_scalar<A>(a), from_scalar<A>(b)}, out, x, y);
  });
}

void copy(Context& context, const Array& x, const Array& out) {
  with_floating(x.dtype, [&](auto from) {
    with_floating(out.dtype, [&](auto to) {
      using From = decltype(from);
      using To = decltype(to);
      if constexpr (is_complex_type<To> || !is_complex_type<From>) map(context, Copy<From, To>{}, out, x);
    });
  });
}

// The diagonals of `matrices`, once `values` is known to have their shape.
Array diagonals_of(const Array& matrices, const Array& values) {
  require_floating(matrices);
  require_rank(matrices, 2, max_rank);
  const int rows = matrices.rank - 2;
  Array diagonals = matrices.select(rows + 1, 0);
  diagonals.name = "the diagonal of matrices";
  diagonals.extent[rows] = smaller(matrices.extent[rows], matrices.extent[rows + 1]);
  diagonals.stride[rows] = diagonals.extent[rows] > 1 ? matrices.stride[rows] + matrices.stride[rows + 1] : 0;
  require_same_shape(values, diagonals);
  return diagonals;
}

}  // namespace

psikern_status psikern_fill(psikern_context* context, const psikern_array* x, psikern_scalar value) {
  return call(__func__, context, [&](Context& ctx) {
    const Array to = floating_output(ctx, x, "x");
    require_real(value, "value", to);
    with_floating(to.dtype,
                  [&](auto type) { map(ctx, Fill<decltype(type)>{from_scalar<decltype(type)>(value)}, to); });
  });
}

psikern_status psikern_copy(psikern_context* context, const psikern_array* x, const psikern_array* out) {
  return call(__func__, context, [&](Context& ctx) {
    const Array to = floating_output(ctx, out, "out");
    const Array from = input_beside(ctx, x, "x", to);
    require_floating(from);
    if (is_complex(from.dtype)) require_dtype(to, {Dtype::c64, Dtype::c128});
    copy(ctx, from, to);
  });
}

psikern_status psikern_scale(psikern_context* context, const psikern_array* x, psikern_scalar factor) {
  return call(__func__, context, [&](Context& ctx) {
    const Array out = floating_output(ctx, x, "x");
    require_real(factor, "factor", out);
    scale(ctx, factor, out, out);
  });
}

psikern_status psikern_scale_rows(psikern_context* context, const psikern_array* matrix,
                                  const psikern_array* factors) {
  return call(__func__, context, [&](Context& ctx) { scale_along(ctx, 0, matrix, factors); });
}

psikern_status psikern_scale_columns(psikern_context* context, const psikern_array* matrix,
                                     const psikern_array* factors) {
  return call(__func__, context, [&](Context& ctx) { scale_along(ctx, 1, matrix, factors); });
}

psikern_status psikern_get_diagonals(psikern_context* context, const psikern_array* matrices,
                                     const psikern_array* diagonals) {
  return call(__func__, context, [&](Context& ctx) {
    const Array out = output(ctx, diagonals, "diagonals");
    const Array from = diagonals_of(input(ctx, matrices, "matrices"), out);
    require_same_dtype(out, from);
    require_same_or_disjoint(out, from);
    if constexpr (gpu::built) {
      if (ctx.on_gpu() && copy_diagonals_on_gpu(ctx.queue(), from, out)) return;
    }
    copy(ctx, from, out);
  });
}

psikern_status psikern_add_to_diagonals(psikern_context* context, const psikern_array* diagonals,
                                        const psikern_array* matrices) {
  return call(__func__, context, [&](Context& ctx) {
    const Array values = input(ctx, diagonals, "diagonals");
    const Array out = diagonals_of(output(ctx, matrices, "matrices"), values);
    require_factor_of(values, out);
    require_same_or_disjoint(out, values);
    axpy(ctx, {1, 0}, values, values.dtype == out.dtype ? out : out.part(0));
  });
}

psikern_status psikern_multiply(psikern_context* context, const psikern_array* x, const psikern_array* y,
                                const psikern_array* out) {
  return call(__func__, context, [&](Context& ctx) {
    const Binary given(ctx, x, y, out);
    const bool in_order = given.y.dtype == given.out.dtype;
    multiply(ctx, in_order ? given.x : given.y, in_order ? given.y : given.x, given.out);
  });
}

psikern_status psikern_divide(psikern_context* context, const psikern_array* x, const psikern_array* y,
                              const psikern_array* out) {
  return call(__func__, context, [&](Context& ctx) {
    const Binary given(ctx, x, y, out);
    with_factor(given.x.dtype == given.y.dtype, given.out.dtype, [&](auto factor, auto value) {
      using A = decltype(factor);
      using T = decltype(value);
      if (given.y.dtype == given.out.dtype) {
        map(ctx, Divide<A, T>{}, given.out, given.x, given.y);
      } else {
        map(ctx, Divide<T, A>{}, given.out, given.x, given.y);
      }
    });
  });
}

psikern_status psikern_linear_combination(psikern_context* context, psikern_scalar a, const psikern_array* x,
                                          psikern_scalar b, const psikern_array* y,
                                          const psikern_array* out) {
  return call(__func__, context, [&](Context& ctx) {
    const Array to = floating_output(ctx, out, "out");
    const Array first = input_like(ctx, x, "x", to);
    const Array second = input_like(ctx, y, "y", to);
    require_real(a, "a", to);
    require_real(b, "b", to);
    combine(ctx, a, first, b, second, to);
  });
}

psikern_status psikern_axpy(psikern_context* context, psikern_scalar alpha, const psikern_array* x,
                            const psikern_array* y) {
  return call(__func__, context, [&](Context& ctx) {
    const Array to = floating_output(ctx, y, "y");
    require_real(alpha, "alpha", to);
    axpy(ctx, alpha, input_like(ctx, x, "x", to), to);
  });
}

psikern_status psikern_axpby(psikern_context* context, psikern_scalar alpha, const psikern_array* x,
                             psikern_scalar beta, const psikern_array* y) {
  return call(__func__, context, [&](Context& ctx) {
    const Array to = floating_output(ctx, y, "y");
    const Array from = input_like(ctx, x, "x", to);
    require_real(alpha, "alpha", to);
    require_real(beta, "beta", to);
    if (beta.re == 0 && beta.im == 0) {
      scale(ctx, alpha, from, to);
    } else {
      combine(ctx, alpha, from, beta, to, to);
    }
  });
}
