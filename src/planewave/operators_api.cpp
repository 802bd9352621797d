// The C interface of the densities and the local potentials: checks the arrays and describes them as jobs.
#include "planewave/arguments.hpp"

using namespace psk;
using namespace psk::planewave;

namespace {

// i (k + G), for each direction.
Diagonal checked_gradient(const Array& wavevectors, const psikern_sphere& sphere, const Array& written) {
  require_dtype(wavevectors, {sphere.grid->box.stored_type(), Dtype::f64});
  require_rank(wavevectors, 2);
  require_extent(wavevectors, 0, sphere.plan->count, "the number of plane waves in the sphere");
  require_extent(wavevectors, 1, max_directions, "the Cartesian components");
  require_disjoint(written, wavevectors);
  return {{}, reals_of(wavevectors), 1, wavevectors.stride[1]};
}

// The density of the bands, or with `wavevectors` that of their gradients.
void accumulate(Context& context, const psikern_sphere& sphere, const Array& psi,
                const std::optional<Array>& wavevectors, const Array& weights, const Array& rho) {
  const Grid& grid = *sphere.grid;
  const Sphere& waves = *sphere.plan;
  const Array bands = checked_bands(psi, sphere);
  const Array density = checked_density(rho, grid.box, bands.extent[1]);
  require_disjoint(density, bands);
  require_disjoint(density, weights);
  const Diagonal diagonal = wavevectors ? checked_gradient(*wavevectors, sphere, density) : Diagonal{};

  const bool magnetic = density.extent[0] == 4;
  Job job(magnetic ? Kernel::spinor_density : Kernel::density, {Pass::columns_in, Pass::planes},
          {bands.extent[0], waves.gamma && !magnetic, checked_weights(weights, grid.box, bands.extent[0]),
           wavevectors ? max_directions : 1});
  job.in_sphere[0] = job.in_sphere[1] = &waves;
  job.in[1] = {spin_of(bands, bands.extent[1] - 1, waves), diagonal};
  job.field = shared_field(density, grid.box);
  run_spins(context, grid, job, magnetic ? 1 : bands.extent[1], [&](Index spin) {
    job.in[0] = {spin_of(bands, spin, waves), diagonal};
  });
}

// out = beta out + alpha (kinetic + V) psi, or with `wavevectors` - alpha div(V grad psi).
struct Potential {
  const psikern_sphere* sphere;
  psikern_scalar alpha;
  const psikern_array* v;
  const psikern_array* kinetic;
  std::optional<const psikern_array*> wavevectors;
  const psikern_array* psi;
  psikern_scalar beta;
  const psikern_sphere* out_sphere;
  const psikern_array* out;
};

void require_real_result(const Potential& given, const Array& v, const Array& out) {
  const auto refuse_as = [&](const auto&... reason) {
    refuse(out, " is on a gamma sphere, which holds real bands only, but ", reason...);
  };
  if (!given.sphere->plan->gamma) refuse_as(piece::name("psi"), " is not");
  if (is_complex(v.dtype) || v.extent[0] == 4) refuse_as(v, " is complex or a spin matrix");
  require_real_factor(given.alpha, "alpha", out, " is on a gamma sphere, which holds real bands only");
  if (given.beta.im != 0) refuse_as(piece::name("beta"), " has the imaginary part ", given.beta.im);
}

Reals checked_kinetic(const Array& kinetic, const psikern_sphere& sphere, const Array& out) {
  require_dtype(kinetic, {sphere.grid->box.stored_type(), Dtype::f64});
  require_rank(kinetic, 1);
  require_extent(kinetic, 0, sphere.plan->count, "the number of plane waves in the sphere");
  require_disjoint(out, kinetic);
  return reals_of(kinetic);
}

void apply(Context& context, const Potential& given) {
  const psikern_sphere& sphere = checked_sphere(context, given.sphere, "sphere");
  const Box& box = sphere.grid->box;
  const psikern_sphere& target =
      given.out_sphere == nullptr ? sphere : second_sphere(sphere, given.out_sphere, "out_sphere");
  const Array psi = input(context, given.psi, "psi");
  const Array out = output(context, given.out, "out");
  const Array bands = checked_bands(psi, sphere);
  const Array results = checked_results(out, psi, target);
  const Array potential = checked_potential(input(context, given.v, "v"), box, bands.extent[1]);
  const bool magnetic = potential.extent[0] == 4;
  if (target.plan->gamma) require_real_result(given, potential, out);
  require_disjoint(results, potential);
  (&target == &sphere ? require_same_or_disjoint : require_disjoint)(results, bands);

  Sink sink = sink_into({}, box, factor_of(given.alpha), factor_of(given.beta));
  if (given.kinetic != nullptr) {
    if (&target != &sphere) {
      refuse(piece::name("kinetic"), " is given, but ", piece::name("out_sphere"), " is not the sphere of ",
             psi);
    }
    sink.kinetic = checked_kinetic(input(context, given.kinetic, "kinetic"), sphere, results);
  }
  Diagonal gradient = {};
  if (given.wavevectors) {
    sink.diagonal = gradient =
        checked_gradient(input(context, *given.wavevectors, "wavevectors"), sphere, results);
    sink.diagonal.im_sign = -1;
  }

  const Kernel kernel = potential_kernel(potential);
  Job job(kernel, {Pass::columns_in, Pass::planes, Pass::columns_out},
          {bands.extent[0], target.plan->gamma, {}, given.wavevectors ? max_directions : 1});
  job.in_sphere[0] = job.in_sphere[1] = sphere.plan.get();
  job.out_sphere = target.plan.get();
  job.field = shared_field(potential, box);
  run_spins(context, *sphere.grid, job, magnetic ? 1 : bands.extent[1], [&](Index spin) {
    for (int function = 0; function < traits_of(kernel).functions; ++function) {
      sink.psi = spin_of(bands, spin + function, *sphere.plan);
      sink.out = spin_of(results, spin + function, *target.plan);
      job.in[function] = {sink.psi, gradient};
      job.out[function] = sink;
    }
  });
}

}  // namespace

psikern_status psikern_accumulate_density(psikern_context* context, const psikern_sphere* sphere,
                                          const psikern_array* psi, const psikern_array* weights,
                                          const psikern_array* rho) {
  return call(__func__, context, [&](Context& ctx) {
    const psikern_sphere& plan = checked_sphere(ctx, sphere, "sphere");
    const Array given[] = {input(ctx, psi, "psi"), input(ctx, weights, "weights"), output(ctx, rho, "rho")};
    accumulate(ctx, plan, given[0], {}, given[1], given[2]);
  });
}

psikern_status psikern_accumulate_kinetic_density(psikern_context* context, const psikern_sphere* sphere,
                                                  const psikern_array* psi, const psikern_array* wavevectors,
                                                  const psikern_array* weights, const psikern_array* tau) {
  return call(__func__, context, [&](Context& ctx) {
    const psikern_sphere& plan = checked_sphere(ctx, sphere, "sphere");
    const Array given[] = {input(ctx, psi, "psi"), input(ctx, wavevectors, "wavevectors"),
                           input(ctx, weights, "weights"), output(ctx, tau, "tau")};
    accumulate(ctx, plan, given[0], given[1], given[2], given[3]);
  });
}

psikern_status psikern_accumulate_pair_density(psikern_context* context, const psikern_sphere* sphere_a,
                                               const psikern_array* psi_a, const psikern_sphere* sphere_b,
                                               const psikern_array* psi_b, const psikern_array* weights,
                                               const psikern_array* rho) {
  return call(__func__, context, [&](Context& ctx) {
    const Grid& grid = *checked_sphere(ctx, sphere_a, "sphere_a").grid;
    const Array given[] = {input(ctx, psi_a, "psi_a"), input(ctx, psi_b, "psi_b")};
    const Array bands[] = {
        checked_bands(given[0], *sphere_a),
        checked_results(given[1], given[0], second_sphere(*sphere_a, sphere_b, "sphere_b", "sphere_a"))};
    const Array factors = input(ctx, weights, "weights");
    const Array written = output(ctx, rho, "rho");
    require_dtype(written, {bands[0].dtype, Dtype::c128});
    const Array density = checked_field(written, grid.box, 0, 0);
    for (const Array* other : {&bands[0], &bands[1], &factors}) require_disjoint(density, *other);

    const Index count = bands[0].extent[0];
    Job job(Kernel::pair_density, {Pass::columns_in, Pass::planes},
            {count, false, checked_weights(factors, grid.box, count)});
    job.in_sphere[0] = sphere_a->plan.get();
    job.in_sphere[1] = sphere_b->plan.get();
    job.field = shared_field(density.broadcast(0, 1), grid.box);
    run_spins(ctx, grid, job, bands[0].extent[1], [&](Index spin) {
      for (int function = 0; function < 2; ++function)
        job.in[function] = {spin_of(bands[function], spin, *job.in_sphere[function])};
    });
  });
}

psikern_status psikern_apply_potential(psikern_context* context, const psikern_sphere* sphere,
                                       const psikern_array* v, const psikern_array* kinetic,
                                       const psikern_array* psi, psikern_scalar beta,
                                       const psikern_sphere* out_sphere, const psikern_array* out) {
  return call(__func__, context, [&](Context& ctx) {
    apply(ctx, {sphere, {1, 0}, v, kinetic, {}, psi, beta, out_sphere, out});
  });
}

psikern_status psikern_apply_potential_scaled(psikern_context* context, const psikern_sphere* sphere,
                                              psikern_scalar alpha, const psikern_array* v,
                                              const psikern_array* kinetic, const psikern_array* psi,
                                              psikern_scalar beta, const psikern_sphere* out_sphere,
                                              const psikern_array* out) {
  return call(__func__, context, [&](Context& ctx) {
    apply(ctx, {sphere, alpha, v, kinetic, {}, psi, beta, out_sphere, out});
  });
}

psikern_status psikern_apply_kinetic_potential(psikern_context* context, const psikern_sphere* sphere,
                                               psikern_scalar alpha, const psikern_array* v,
                                               const psikern_array* wavevectors, const psikern_array* psi,
                                               psikern_scalar beta, const psikern_array* out) {
  return call(__func__, context, [&](Context& ctx) {
    apply(ctx, {sphere, alpha, v, nullptr, wavevectors, psi, beta, nullptr, out});
  });
}
