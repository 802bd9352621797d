// The C interface of the transforms between a sphere and the grid.
#include "context/launch.hpp"
#include "elementwise/functors.hpp"
#include "planewave/arguments.hpp"

using namespace psk;
using namespace psk::planewave;

namespace {

struct Factors {
  psikern_scalar alpha = {1, 0};
  const psikern_array* diagonal = nullptr;
  psikern_scalar beta = {0, 0};
};

Diagonal checked_diagonal(const Array& diagonal, const psikern_sphere& sphere, const Array& written) {
  const Dtype real = sphere.grid->box.stored_type();
  require_dtype(diagonal, {real, complex_of(real), Dtype::f64, Dtype::c128});
  require_rank(diagonal, 1);
  require_extent(diagonal, 0, sphere.plan->count, "the number of plane waves in the sphere");
  require_disjoint(written, diagonal);
  if (!is_complex(diagonal.dtype)) return {reals_of(diagonal), {}, 1, 0};
  return {reals_of(diagonal.part(0)), reals_of(diagonal.part(1)), diagonal.conj_sign(), 0};
}

class Transform {
 public:
  Transform(Context& context, Kernel kernel, const psikern_sphere& sphere, const Array& psi,
            const Array& field, const Factors& factors)
      : context_(context), grid_(*sphere.grid), waves_(*sphere.plan), factors_(factors) {
    bands_ = checked_bands(psi, sphere);
    require_dtype(field,
                  {psi.dtype, kernel == Kernel::to_sphere || waves_.gamma ? real_of(psi.dtype) : psi.dtype});
    fields_ = checked_band_fields(field, grid_.box, psi);
    require_disjoint(fields_, psi);
    units_ = {bands_.extent[0], waves_.gamma && !is_complex(field.dtype), {}};
    if (units_.paired) {
      require_real_factor(factors.alpha, "alpha", field, " is real and the sphere a gamma sphere");
      require_real_factor(factors.beta, "beta", field, " is real and the sphere a gamma sphere");
    }
    if (const auto given = optional_input(context, factors.diagonal, "diagonal"))
      diagonal_ = checked_diagonal(*given, sphere, kernel == Kernel::to_grid ? fields_ : psi);
  }

  void to_grid() const {
    Job job(Kernel::to_grid, {Pass::columns_in, Pass::planes}, units_);
    job.in_sphere[0] = &waves_;
    const Complex<double> beta = factor_of(factors_.beta);
    const auto set_spin = [&](Index spin) {
      job.in[0] = {spin_of(bands_, spin, waves_), diagonal_, factor_of(factors_.alpha)};
      job.field = band_fields(fields_.select(1, spin), grid_.box, units_.paired);
      job.field.added_to = !is_zero(beta);
    };
    if (units_.bands == 0 || is_zero(beta) || (beta.re == 1 && beta.im == 0))
      return run_spins(context_, grid_, job, bands_.extent[1], set_spin);

    // The plane pass overwrites or adds. Any other beta is applied first, once nothing can fail any more.
    set_spin(0);
    const Needs needs = grid_.prepare(context_, job);
    const Index budget = context_.scratch_budget(needs.least + needs.per_unit);
    const HeldScratch room(context_.scratch(), 0, smaller(budget, needs.for_units(units_.count())));
    with_floating(fields_.dtype, [&](auto type) {
      using T = decltype(type);
      map(context_, Scale<T, T>{from_scalar<T>(factors_.beta)}, fields_, fields_);
    });
    run_spins(context_, grid_, job, bands_.extent[1], set_spin);
  }

  void to_sphere() const {
    Job job(Kernel::to_sphere, {Pass::planes, Pass::columns_out}, units_);
    job.out_sphere = &waves_;
    run_spins(context_, grid_, job, bands_.extent[1], [&](Index spin) {
      job.field = band_fields(fields_.select(1, spin), grid_.box, units_.paired);
      job.out[0] = sink_into(spin_of(bands_, spin, waves_), grid_.box, factor_of(factors_.alpha),
                             factor_of(factors_.beta));
      job.out[0].diagonal = diagonal_;
    });
  }

 private:
  Context& context_;
  const Grid& grid_;
  const Sphere& waves_;
  Factors factors_;
  Array bands_ = {}, fields_ = {};
  Units units_ = {};
  Diagonal diagonal_ = {};
};

psikern_status to_grid(const char* function, psikern_context* context, const psikern_sphere* sphere,
                       const psikern_array* psi, const psikern_array* field, const Factors& factors) {
  return call(function, context, [&](Context& ctx) {
    Transform{ctx,
              Kernel::to_grid,
              checked_sphere(ctx, sphere, "sphere"),
              input(ctx, psi, "psi"),
              output(ctx, field, "field"),
              factors}
        .to_grid();
  });
}

psikern_status to_sphere(const char* function, psikern_context* context, const psikern_sphere* sphere,
                         const psikern_array* field, const psikern_array* psi, const Factors& factors) {
  return call(function, context, [&](Context& ctx) {
    Transform{ctx,
              Kernel::to_sphere,
              checked_sphere(ctx, sphere, "sphere"),
              output(ctx, psi, "psi"),
              input(ctx, field, "field"),
              factors}
        .to_sphere();
  });
}

}  // namespace

psikern_status psikern_to_grid(psikern_context* context, const psikern_sphere* sphere,
                               const psikern_array* psi, const psikern_array* field) {
  return to_grid(__func__, context, sphere, psi, field, {});
}

psikern_status psikern_to_grid_scaled(psikern_context* context, const psikern_sphere* sphere,
                                      psikern_scalar alpha, const psikern_array* diagonal,
                                      const psikern_array* psi, psikern_scalar beta,
                                      const psikern_array* field) {
  return to_grid(__func__, context, sphere, psi, field, {alpha, diagonal, beta});
}

psikern_status psikern_to_sphere(psikern_context* context, const psikern_sphere* sphere,
                                 const psikern_array* field, const psikern_array* psi) {
  return to_sphere(__func__, context, sphere, field, psi, {});
}

psikern_status psikern_to_sphere_scaled(psikern_context* context, const psikern_sphere* sphere,
                                        psikern_scalar alpha, const psikern_array* diagonal,
                                        const psikern_array* field, psikern_scalar beta,
                                        const psikern_array* psi) {
  return to_sphere(__func__, context, sphere, field, psi, {alpha, diagonal, beta});
}
