// The C interface of a plan of atoms, and of the operators on bands and projections.
#include "atoms/operands.hpp"
#include "atoms/transfer.hpp"
#include "core/sized_struct.hpp"

using namespace psk;
using namespace psk::atoms;

namespace {

const Plan& plan_of(const Context& context, const psikern_atoms* handle) {
  const Plan& plan = *dereference(handle, "atoms").plan;
  require_device(context, plan.device(), "atoms");
  return plan;
}

void require_stack(const Array& array) {
  require_rank(array, 1, 3);
  if (array.rank == 3 && array.extent[1] != 1 && array.extent[1] != 2) {
    refuse(Fault::shape, array, " has extent ", array.extent[1], " ", piece::axis(array.name, 1),
           ", expected 1 or 2 spin components");
  }
}

Array checked_bands(const Array& bands, const Plan& plan) {
  require_complexes(bands);
  require_stack(bands);
  require_waves(bands, plan);
  return bands;
}

Array checked_projections(const Array& projections, const Plan& plan) {
  if (plan.gamma()) require_reals(projections);
  if (!plan.gamma()) require_complexes(projections);
  require_stack(projections);
  require_extent(projections, projections.rank - 1, plan.layout().projectors,
                 {"the number of projectors in ", "atoms"});
  return projections;
}

// Of the same bands, in the same precision.
void require_like(const Array& array, const Array& model) {
  require_dtype(array, {is_complex(array.dtype) ? complex_of(model.dtype) : real_of(model.dtype)});
  require_rank(array, model.rank);
  for (int axis = 0; axis + 1 < model.rank; ++axis)
    require_extent(array, axis, model.extent[axis],
                   {axis == 0 ? "the number of bands in " : "the spin components of ", model.name});
}

Array checked_forms(const Array& forms, const Plan& plan, const Array& model) {
  require_precision(forms, model);
  require_rank(forms, 2);
  require_extent(forms, 0, plan.layout().forms, {"the channels of all species in ", "atoms"});
  require_waves(forms, plan);
  return forms;
}

// For the bands or projections `model`.
Matrices checked_matrices(const Array& matrices, const Plan& plan, const Array& model) {
  if (plan.gamma()) require_reals(matrices);
  require_floating(matrices);
  require_rank(matrices, 3, 5);
  require_matrix_axes(matrices, plan);
  SpinForm form = SpinForm::scalar;
  if (matrices.rank == 5) {
    for (int axis = 0; axis < 2; ++axis) require_extent(matrices, axis, 2, "the components of a spinor");
    form = SpinForm::blocks;
  } else if (matrices.rank == 4 && matrices.extent[0] != 1) {
    if (matrices.extent[0] != 4 || plan.gamma()) {
      refuse(Fault::shape, matrices, " has ", matrices.extent[0], " components ",
             piece::axis(matrices.name, 0),
             plan.gamma() ? ", expected 1 for gamma atoms" : ", expected 1 or 4");
    }
    form = SpinForm::pauli;
  }
  if (form != SpinForm::scalar && Stack::of(model).spins != 2)
    refuse(Fault::shape, matrices, " has shape ", piece::shape(matrices), ", which is for spinors, but ",
           model, " has ", piece::shape(model));
  return {Values::of(matrices.rank == 5 ? matrices : with_rank(matrices, 4).broadcast(1, 1)), form};
}

void transfer(Context& context, Direction direction, const Plan& plan, const Array& forms, const Array& bands,
              const Array& projections, psikern_scalar alpha, psikern_scalar beta) {
  with_precision(bands.dtype, [&](auto real) {
    using R = decltype(real);
    const auto job = Transfer<R>::of(direction, plan, Values::of(forms), Stack::of(bands),
                                     Stack::of(projections), Factors<R>::of(alpha, beta));
    run(context, job, take_workspace(context, 0, need_of(context, job)));
  });
}

// out = beta out + alpha ([1 +] sum |f> matrices <f|) psi, for a batch of bands at a time.
template <class R>
void apply_operator(Context& context, const Plan& plan, const Values& forms, const Matrices& matrices,
                    const Stack& psi, bool identity, const Factors<R>& by, const Stack& out) {
  const Layout& layout = plan.layout();
  const Dtype dtype = plan.gamma() ? real_of(psi.dtype) : psi.dtype;
  const Factors<R> plain = {{1, 0}, {0, 0}};
  const auto steps = [&](Index first, Index count, char* before, char* after) {
    const Stack bands = psi.slice(first, count);
    return std::pair{
        Transfer<R>::of(Direction::project, plan, forms, bands,
                        Stack::dense(before, dtype, bands.bands, psi.spins, layout.projectors), plain),
        Transfer<R>::of(Direction::expand, plan, forms, out.slice(first, count),
                        Stack::dense(after, dtype, bands.bands, psi.spins, layout.projectors),
                        identity ? Factors<R>{by.alpha, {1, 0}} : by)};
  };
  const auto need = [&](Index count) {
    const auto [project, expand] = steps(0, count, nullptr, nullptr);
    return need_of(context, project).with(need_of(context, expand));
  };
  const Index each = round_up(Index{layout.projectors} * psi.spins * facts(dtype).size, memory_alignment);
  const Index batch = batch_within(context, psi.bands, 2 * each, need(1).least);
  Workspace workspace = take_workspace(context, 2 * each * batch, need(batch));
  char* const before = workspace.take(each * batch);
  char* const after = workspace.take(each * batch);
  for (Index first = 0; first < psi.bands; first += batch) {
    const auto [project, expand] = steps(first, batch, before, after);
    run(context, project, workspace);
    const ApplyMatrices<R> apply = {layout, matrices, project.projections, expand.projections, plain};
    each_item(context, apply, apply.items(), layout.most_channels);
    if (identity)
      each_item(context, AddStack<R>{project.bands, expand.bands, plan.waves(), by},
                project.bands.rows() * plan.waves());
    run(context, expand, workspace);
  }
}

psikern_status apply_operator(const char* function, bool identity, psikern_context* context,
                              const psikern_atoms* atoms, const psikern_array* forms,
                              const psikern_array* matrices, const psikern_array* psi, psikern_scalar alpha,
                              psikern_scalar beta, const psikern_array* out) {
  return call(function, context, [&](Context& ctx) {
    const Plan& plan = plan_of(ctx, atoms);
    const Array from = checked_bands(input(ctx, psi, "psi"), plan);
    const Array factors = checked_forms(input(ctx, forms, "forms"), plan, from);
    const Array given = input(ctx, matrices, "matrices");
    require_precision(given, from);
    const Matrices coupling = checked_matrices(given, plan, from);
    const Array to = output(ctx, out, "out");
    require_same_dtype(to, from);
    require_same_shape(to, from);
    require_factors(alpha, beta, plan, to);
    require_apart(to, {&factors, &given});
    require_same_or_disjoint(to, from);
    if (to.empty()) return;
    with_precision(to.dtype, [&](auto real) {
      apply_operator(ctx, plan, Values::of(factors), coupling, Stack::of(from), identity,
                     Factors<decltype(real)>::of(alpha, beta), Stack::of(to));
    });
  });
}

}  // namespace

psikern_status psikern_atoms_create(psikern_context* context, const psikern_array* positions,
                                    const psikern_array* species, int32_t base, const psikern_array* channels,
                                    const psikern_array* miller, const double k[3],
                                    const psikern_atoms_options* options, psikern_atoms** atoms) {
  return shared_call(__func__, context, [&](const Context& ctx) {
    psikern_atoms*& result = dereference(atoms, "atoms");
    const psikern_atoms_options chosen = read_options(options);
    const Array places = host_input(positions, "positions");
    require_dtype(places, {Dtype::f64});
    require_rank(places, 2);
    require_extent(places, 1, 3, "the components of a vector");
    const Array kinds = host_integers(species, "species", 1);
    require_extent(kinds, 0, places.extent[0], {"the number of atoms in ", places.name});
    require_base(base);
    const Array counts = host_integers(channels, "channels", 1);
    const Array indices = host_integers(miller, "miller", 2);
    require_extent(indices, 1, 3, "the components of a Miller index");
    const std::array<double, 3> shift = k == nullptr ? std::array<double, 3>{} : std::array{k[0], k[1], k[2]};
    result = new psikern_atoms{std::make_shared<const Plan>(ctx, places, kinds, base, counts, indices, shift,
                                                            chosen.gamma != 0, chosen.by_species != 0)};
  });
}

void psikern_atoms_destroy(psikern_atoms* atoms) { delete atoms; }

psikern_status psikern_structure_factors(psikern_context* context, const psikern_atoms* atoms,
                                         const psikern_array* factors) {
  return call(__func__, context, [&](const Context& ctx) {
    const Plan& plan = plan_of(ctx, atoms);
    const Layout& layout = plan.layout();
    const Array to = output(ctx, factors, "factors");
    require_complexes(to);
    require_rank(to, 2);
    require_extent(to, 0, layout.species_count, {"the number of species in ", "atoms"});
    require_waves(to, plan);
    with_precision(to.dtype, [&](auto real) {
      using R = decltype(real);
      sum_items(ctx, StructureFactors<R>{plan.phases<R>(), layout.species, plan.waves(), Values::of(to)},
                to.size(), layout.atom_count);
    });
  });
}

psikern_status psikern_project(psikern_context* context, const psikern_atoms* atoms,
                               const psikern_array* forms, const psikern_array* psi, psikern_scalar alpha,
                               psikern_scalar beta, const psikern_array* projections) {
  return call(__func__, context, [&](Context& ctx) {
    const Plan& plan = plan_of(ctx, atoms);
    const Array from = checked_bands(input(ctx, psi, "psi"), plan);
    const Array factors = checked_forms(input(ctx, forms, "forms"), plan, from);
    const Array to = checked_projections(output(ctx, projections, "projections"), plan);
    require_like(to, from);
    require_factors(alpha, beta, plan, to);
    require_apart(to, {&factors, &from});
    transfer(ctx, Direction::project, plan, factors, from, to, alpha, beta);
  });
}

psikern_status psikern_expand(psikern_context* context, const psikern_atoms* atoms,
                              const psikern_array* forms, const psikern_array* projections,
                              psikern_scalar alpha, psikern_scalar beta, const psikern_array* out) {
  return call(__func__, context, [&](Context& ctx) {
    const Plan& plan = plan_of(ctx, atoms);
    const Array from = checked_projections(input(ctx, projections, "projections"), plan);
    const Array factors = checked_forms(input(ctx, forms, "forms"), plan, from);
    const Array to = checked_bands(output(ctx, out, "out"), plan);
    require_like(to, from);
    require_factors(alpha, beta, plan, to);
    require_apart(to, {&factors, &from});
    transfer(ctx, Direction::expand, plan, factors, to, from, alpha, beta);
  });
}

psikern_status psikern_apply_atom_matrices(psikern_context* context, const psikern_atoms* atoms,
                                           const psikern_array* matrices, const psikern_array* projections,
                                           psikern_scalar alpha, psikern_scalar beta,
                                           const psikern_array* out) {
  return call(__func__, context, [&](const Context& ctx) {
    const Plan& plan = plan_of(ctx, atoms);
    const Array from = checked_projections(input(ctx, projections, "projections"), plan);
    const Array given = input(ctx, matrices, "matrices");
    require_precision(given, from);
    const Matrices coupling = checked_matrices(given, plan, from);
    const Array to = output(ctx, out, "out");
    require_same_dtype(to, from);
    require_same_shape(to, from);
    require_factors(alpha, beta, plan, to);
    require_apart(to, {&given, &from});
    with_precision(to.dtype, [&](auto real) {
      using R = decltype(real);
      const ApplyMatrices<R> apply = {plan.layout(), coupling, Stack::of(from), Stack::of(to),
                                      Factors<R>::of(alpha, beta)};
      each_item(ctx, apply, apply.items(), plan.layout().most_channels);
    });
  });
}

psikern_status psikern_accumulate_density_matrices(psikern_context* context, const psikern_atoms* atoms,
                                                   const psikern_array* projections,
                                                   const psikern_array* weights,
                                                   const psikern_array* matrices) {
  return call(__func__, context, [&](const Context& ctx) {
    const Plan& plan = plan_of(ctx, atoms);
    const Array from = checked_projections(input(ctx, projections, "projections"), plan);
    const Stack stack = Stack::of(from);
    const Array w = input(ctx, weights, "weights");
    require_reals(w);
    require_rank(w, 1);
    require_extent(w, 0, stack.bands, {"the number of bands in ", from.name});
    const Array to = output(ctx, matrices, "matrices");
    const AddDensityMatrices add = {plan.layout(), stack, Values::of(w), checked_matrices(to, plan, from)};
    require_apart(to, {&from, &w});
    if (!from.empty()) sum_items(ctx, add, add.items(), stack.bands);
  });
}

psikern_status psikern_apply_nonlocal(psikern_context* context, const psikern_atoms* atoms,
                                      const psikern_array* forms, const psikern_array* matrices,
                                      const psikern_array* psi, psikern_scalar alpha, psikern_scalar beta,
                                      const psikern_array* out) {
  return apply_operator(__func__, false, context, atoms, forms, matrices, psi, alpha, beta, out);
}

psikern_status psikern_apply_overlap(psikern_context* context, const psikern_atoms* atoms,
                                     const psikern_array* forms, const psikern_array* matrices,
                                     const psikern_array* psi, psikern_scalar alpha, psikern_scalar beta,
                                     const psikern_array* out) {
  return apply_operator(__func__, true, context, atoms, forms, matrices, psi, alpha, beta, out);
}
