#include <algorithm>

#include "context/arguments.hpp"
#include "density/job.hpp"
#include "psikern/c/density.h"

namespace psk::density {
namespace {

// 1, or 0 for a single band that comes without its axis.
int band_axes(const Array& psi, int other_axes) {
  require_rank(psi, other_axes, other_axes + 1);
  return psi.rank - other_axes;
}

void require_grid(const Array& psi, const Array& out) {
  const Index* const grid = psi.extent + band_axes(psi, out.rank);
  if (!std::equal(out.extent, out.extent + out.rank, grid)) {
    refuse(Fault::shape, psi, " has the grid ", piece::shape(out.name, out.rank, grid), ", but ", out,
           " has ", piece::shape(out));
  }
}

void require_sums_of(const Array& psi, const Array& out) {
  require_dtype(out, {real_of(psi.dtype), Dtype::f64});
}

struct Output {
  const Array& array;  // real (grid axes...)
  double factor;
};

// The inputs have one shape and type, and so have the outputs.
void accumulate(const Context& context, Kind kind, std::initializer_list<const Array*> inputs,
                const psikern_array* weights_given, std::initializer_list<Output> outputs) {
  const Array& psi = **inputs.begin();
  const Array& lead = outputs.begin()->array;
  require_grid(psi, lead);
  const bool batched = psi.rank > lead.rank;
  Job job = {kind, psi.dtype, lead.dtype, 1, batched ? psi.extent[0] : 1, {}, {}, {}};

  if (weights_given != nullptr) {
    const Array weights = input(context, weights_given, "weights");
    require_dtype(weights, {Dtype::f32, Dtype::f64});
    require_rank(weights, 1);
    require_extent(weights, 0, job.bands, "the number of bands");
    for (const Output& out : outputs) require_disjoint(out.array, weights);
    job.weights = {weights.data, weights.stride[0], is_single(weights.dtype)};
  }

  const Array* operands[max_outputs + max_inputs] = {};
  int count = 0;
  for (const Output& out : outputs) {
    for (const Array* in : inputs) require_disjoint(out.array, *in);
    job.factor[count] = out.factor;
    operands[count++] = &out.array;
  }
  if (psi.empty()) return;

  Array first_band[max_inputs];
  int k = 0;
  for (const Array* in : inputs) {
    job.down_sign *= in->conj_sign();
    if (batched) {
      job.band_stride[k] = in->stride[0];
      first_band[k] = in->select(0, 0);
    }
    operands[count++] = batched ? &first_band[k++] : in;
  }
  const Layout layout = simplify(operands, count);
  if constexpr (gpu::built) {
    if (context.on_gpu()) return run_on_gpu(job, layout, context.queue());
  }
  cpu::with_isa(context.isa(),
                [&](auto isa) { run_on_cpu<decltype(isa)::value>(job, layout, context.threads()); });
}

void accumulate_off_diagonal(const Context& context, const Array& up, const Array& down,
                             const psikern_array* weights, Output p, Output q) {
  require_dtype(up, {Dtype::c64, Dtype::c128});
  require_same_dtype(down, up);
  require_same_shape(down, up);
  // conj(up) conj(down) is the conjugate of up down.
  q.factor *= up.conj_sign();
  accumulate(context, Kind::off_diagonal, {&up, &down}, weights, {p, q});
}

}  // namespace
}  // namespace psk::density

using namespace psk;
using namespace psk::density;

psikern_status psikern_accumulate_grid_density(psikern_context* context, const psikern_array* psi,
                                               const psikern_array* weights, double factor,
                                               const psikern_array* rho) {
  return call(__func__, context, [&](Context& ctx) {
    const Array out = output(ctx, rho, "rho");
    const Array bands = input(ctx, psi, "psi");
    require_floating(bands);
    require_sums_of(bands, out);
    accumulate(ctx, Kind::norm, {&bands}, weights, {{out, factor}});
  });
}

psikern_status psikern_accumulate_grid_off_diagonal(psikern_context* context, const psikern_array* up,
                                                    const psikern_array* down, const psikern_array* weights,
                                                    double re_factor, double im_factor,
                                                    const psikern_array* p, const psikern_array* q) {
  return call(__func__, context, [&](Context& ctx) {
    const Array ups = input(ctx, up, "up");
    const Array real = output(ctx, p, "p");
    const Array imaginary = output(ctx, q, "q");
    require_sums_of(ups, real);
    require_same_dtype(imaginary, real);
    require_same_shape(imaginary, real);
    require_disjoint(imaginary, real);
    accumulate_off_diagonal(ctx, ups, input(ctx, down, "down"), weights, {real, re_factor},
                            {imaginary, im_factor});
  });
}

psikern_status psikern_accumulate_grid_off_diagonal_complex(psikern_context* context, const psikern_array* up,
                                                            const psikern_array* down,
                                                            const psikern_array* weights, double re_factor,
                                                            double im_factor, const psikern_array* pq) {
  return call(__func__, context, [&](Context& ctx) {
    const Array ups = input(ctx, up, "up");
    const Array out = output(ctx, pq, "pq");
    require_dtype(out, {complex_of(ups.dtype), Dtype::c128});
    accumulate_off_diagonal(ctx, ups, input(ctx, down, "down"), weights, {out.part(0), re_factor},
                            {out.part(1), im_factor});
  });
}

psikern_status psikern_accumulate_grid_spinor_density(psikern_context* context, const psikern_array* psi,
                                                      const psikern_array* weights, double factor,
                                                      const psikern_array* rho) {
  return call(__func__, context, [&](Context& ctx) {
    const Array out = output(ctx, rho, "rho");
    require_rank(out, 1, max_rank);
    require_extent(out, 0, 4, "n, mx, my and mz");
    const Array spinors = input(ctx, psi, "psi");
    require_dtype(spinors, {Dtype::c64, Dtype::c128});
    const int spin_axis = band_axes(spinors, out.rank);
    require_extent(spinors, spin_axis, 2, "up and down");
    require_sums_of(spinors, out);
    const Array up = spinors.select(spin_axis, 0);
    const Array down = spinors.select(spin_axis, 1);
    accumulate(ctx, Kind::spinor, {&up, &down}, weights,
               {{out.select(0, 0), factor},
                {out.select(0, 1), 2 * factor},
                {out.select(0, 2), -2 * factor * spinors.conj_sign()},
                {out.select(0, 3), factor}});
  });
}
