// The C interface of sets of spheres. A job takes all k-points where it can, and otherwise one.
#include <climits>

#include "planewave/arguments.hpp"
#include "psikern/c/sphere_set.h"

using namespace psk;
using namespace psk::planewave;

struct psikern_sphere_set {
  std::shared_ptr<const Grid> grid;
  std::vector<std::unique_ptr<const Sphere>> spheres;  // see Grid::make_spheres
  int members, room;

  bool joint() const { return spheres.size() == 1; }
  const Sphere& sphere_of(int k) const { return *spheres[joint() ? 0 : k]; }
};

namespace {

std::vector<Sites> checked_lists(const Box& box, const Array& miller, const Array& counts) {
  require_dtype(miller, {Dtype::i32, Dtype::i64});
  require_rank(miller, 3);
  require_extent(miller, 2, 3, "three indices for each plane wave");
  if (larger(miller.extent[0], miller.extent[1]) > INT_MAX / 2)
    refuse(Fault::shape, miller, " has an extent beyond ", INT_MAX / 2);
  require_dtype(counts, {Dtype::i32, Dtype::i64});
  require_rank(counts, 1);
  require_extent(counts, 0, miller.extent[0], {"the number of k-points in ", "miller"});
  std::vector<Sites> lists;
  for (Index k = 0; k < miller.extent[0]; ++k) {
    const Index count = counts.integer_at(k * counts.stride[0]);
    if (count < 0 || count > miller.extent[1])
      refuse(piece::entry(counts.name, k), " is ", count, ", expected 0 to ", miller.extent[1]);
    try {
      lists.push_back(checked_sites(box, miller.select(0, k).slice(0, 0, count), false));
    } catch (const Failure& failure) {
      refuse("at the k-point of ", piece::entry(counts.name, k), ", ", *failure.message);
    }
  }
  return lists;
}

const psikern_sphere_set& checked_set(const Context& context, const psikern_sphere_set* set) {
  require_device(context, dereference(set, "sphere_set").grid->device, "sphere_set");
  return *set;
}

void require_members(const Array& array, const psikern_sphere_set& set) {
  require_extent(array, 0, set.members, "the number of k-points in the set");
}

void require_room(const Array& array, const psikern_sphere_set& set) {
  require_extent(array, array.rank - 1, set.room, "the rows of Miller indices for each k-point");
}

// Returns (k, band, spin, G).
Array checked_set_bands(const Array& psi, const psikern_sphere_set& set) {
  require_dtype(psi, {complex_of(set.grid->box.stored_type())});
  require_rank(psi, 3, 4);
  require_members(psi, set);
  require_room(psi, set);
  if (psi.rank == 3) return psi.broadcast(2, 1);
  if (psi.extent[2] != 1) require_extent(psi, 2, 2, "the components of a spinor");
  return psi;
}

// `array` is (k, band, ...). Of k-point k, without that axis; its bands run on into those of the next.
Array from_member(const Array& array, int k) {
  Array rest = array.select(0, k);
  if (array.extent[1] == 1) rest.stride[0] = array.stride[0];
  return rest;
}

bool runs_on(const Array& array) {
  return array.extent[1] == 1 || array.stride[0] == array.extent[1] * array.stride[1];
}

// set_operands(job, k, spin) gives a job the arrays from k-point k on.
template <class SetOperands>
void run_members(Context& context, const psikern_sphere_set& set, Job job, const Array& bands, bool together,
                 const SetOperands& set_operands) {
  if (set.members == 0 || bands.extent[1] == 0) return;
  const int step = together && set.joint() && bands.extent[1] <= INT_MAX / set.members ? set.members : 1;
  const auto job_for = [&](int k, Index spin) -> const Job& {
    job.units.bands = step * bands.extent[1];
    job.units.per_member = step > 1 ? static_cast<unsigned>(bands.extent[1]) : 0;
    job.units.first_member = set.joint() ? k : 0;
    job.in_sphere[0] = job.in_sphere[1] = &set.sphere_of(k);
    if (job.passes.has(Pass::columns_out)) job.out_sphere = job.in_sphere[0];
    set_operands(job, k, spin);
    return job;
  };
  // Spheres of their own differ in their needs, and no job may fail once the first has written.
  std::optional<HeldScratch> room;
  if (!set.joint()) {
    Index least = 0;
    Index best = 0;
    for (int k = 0; k < set.members; ++k) {
      const Needs needs = set.grid->prepare(context, job_for(k, 0));
      least = larger(least, needs.least + needs.per_unit);
      best = larger(best, needs.for_units(bands.extent[1]));
    }
    room.emplace(context.scratch(), 0, larger(least, smaller(best, context.scratch_budget(least))));
  }
  const Index spins = bands.extent[2] / traits_of(job.kernel).functions;
  for (int k = 0; k < set.members; k += step) {
    for (Index spin = 0; spin < spins; ++spin) set.grid->run(context, job_for(k, spin));
  }
}

}  // namespace

psikern_status psikern_sphere_set_create(const psikern_grid* grid, const psikern_array* miller,
                                         const psikern_array* counts, psikern_sphere_set** sphere_set) {
  return guard(__func__, [&] {
    psikern_sphere_set*& result = dereference(sphere_set, "sphere_set");
    const auto& plan = dereference(grid, "grid").plan;
    const Array indices = host_input(miller, "miller");
    std::vector<Sites> lists = checked_lists(plan->box, indices, host_input(counts, "counts"));
    const auto room = static_cast<int>(indices.extent[1]);
    result = new psikern_sphere_set{plan, plan->make_spheres(std::move(lists), room),
                                    static_cast<int>(indices.extent[0]), room};
  });
}

void psikern_sphere_set_destroy(psikern_sphere_set* sphere_set) { delete sphere_set; }

psikern_status psikern_accumulate_density_on_set(psikern_context* context,
                                                 const psikern_sphere_set* sphere_set,
                                                 const psikern_array* psi, const psikern_array* weights,
                                                 const psikern_array* rho) {
  return call(__func__, context, [&](Context& ctx) {
    const psikern_sphere_set& set = checked_set(ctx, sphere_set);
    const Box& box = set.grid->box;
    const Array bands = checked_set_bands(input(ctx, psi, "psi"), set);
    const Array factors = input(ctx, weights, "weights");
    require_dtype(factors, {box.stored_type(), Dtype::f64});
    require_rank(factors, 2);
    require_members(factors, set);
    require_extent(factors, 1, bands.extent[1], "the number of bands");
    const Array density = checked_density(output(ctx, rho, "rho"), box, bands.extent[2]);
    require_disjoint(density, bands);
    require_disjoint(density, factors);

    Job model(density.extent[0] == 4 ? Kernel::spinor_density : Kernel::density,
              {Pass::columns_in, Pass::planes}, {});
    model.field = shared_field(density, box);
    run_members(ctx, set, model, bands, runs_on(bands) && runs_on(factors), [&](Job& job, int k, Index spin) {
      job.units.weights = reals_of(from_member(factors, k));
      for (int function = 0; function < traits_of(job.kernel).functions; ++function)
        job.in[function] = {spin_of(from_member(bands, k), spin + function, set.sphere_of(k))};
    });
  });
}

psikern_status psikern_apply_potential_on_set(psikern_context* context, const psikern_sphere_set* sphere_set,
                                              psikern_scalar alpha, const psikern_array* v,
                                              const psikern_array* kinetic, const psikern_array* psi,
                                              psikern_scalar beta, const psikern_array* out) {
  return call(__func__, context, [&](Context& ctx) {
    const psikern_sphere_set& set = checked_set(ctx, sphere_set);
    const Box& box = set.grid->box;
    const Array given[] = {input(ctx, psi, "psi"), output(ctx, out, "out")};
    const Array bands = checked_set_bands(given[0], set);
    const Array results = checked_set_bands(given[1], set);
    require_rank(given[1], given[0].rank);
    require_extent(results, 1, bands.extent[1], "the number of bands");
    require_extent(results, 2, bands.extent[2], "the number of spins");
    const Array potential = checked_potential(input(ctx, v, "v"), box, bands.extent[2]);
    require_disjoint(results, potential);
    require_same_or_disjoint(results, bands);
    Sink sink = sink_into({}, box, factor_of(alpha), factor_of(beta));
    std::optional<Array> diagonals;
    if (kinetic != nullptr) {
      diagonals = input(ctx, kinetic, "kinetic");
      require_dtype(*diagonals, {box.stored_type(), Dtype::f64});
      require_rank(*diagonals, 2);
      require_members(*diagonals, set);
      require_room(*diagonals, set);
      require_disjoint(results, *diagonals);
      sink.kinetic_member_stride = diagonals->stride[0];
    }

    Job model(potential_kernel(potential), {Pass::columns_in, Pass::planes, Pass::columns_out}, {});
    model.field = shared_field(potential, box);
    run_members(ctx, set, model, bands, runs_on(bands) && runs_on(results), [&](Job& job, int k, Index spin) {
      if (diagonals) sink.kinetic = reals_of(diagonals->select(0, k));
      for (int function = 0; function < traits_of(job.kernel).functions; ++function) {
        sink.psi = spin_of(from_member(bands, k), spin + function, set.sphere_of(k));
        sink.out = spin_of(from_member(results, k), spin + function, set.sphere_of(k));
        job.in[function] = {sink.psi};
        job.out[function] = sink;
      }
    });
  });
}
