// The C interface of harmonics and radial tables.
#include "atoms/arguments.hpp"
#include "atoms/radial.hpp"

using namespace psk;
using namespace psk::atoms;

namespace {

void require_degree(int degree) {
  if (degree < 0 || degree > max_degree)
    refuse(piece::name("degree"), " is ", degree, ", expected 0 to ", max_degree);
}

Array vectors_input(const Context& context, const psikern_array* descriptor, const char* name) {
  const Array vectors = input(context, descriptor, name);
  require_reals(vectors);
  require_rank(vectors, 2);
  require_extent(vectors, 1, 3, "the components of a vector");
  return vectors;
}

Array list_input(const Context& context, const psikern_array* descriptor, const char* name) {
  const Array list = input(context, descriptor, name);
  require_reals(list);
  require_rank(list, 1);
  return list;
}

// Real, and with a row for each function, if `functions` has such rows.
Array rows_output(const Context& context, const psikern_array* descriptor, const char* name,
                  const Array& functions) {
  const Array rows = output(context, descriptor, name);
  require_reals(rows);
  require_rank(rows, functions.rank);
  if (rows.rank == 2)
    require_extent(rows, 0, functions.extent[0], {"the number of functions in ", functions.name});
  return rows;
}

// use(curves, first), for batches of the tables whose splines fit the scratch memory.
template <class Use>
void with_curves(Context& context, const Array& tables, const Mesh& mesh, const Use& use) {
  const Index count = tables.extent[0];
  if (!mesh.spline) return use(Curves{mesh, count, Values::of(tables)}, 0);
  const Index each = mesh.coefficients() * Index{sizeof(double)};
  const Index batch = smaller(count, context.scratch_budget(each) / each);
  void* const memory = context.scratch(batch * each);
  const Values splines = {static_cast<char*>(memory), Dtype::f64, false, {mesh.coefficients(), 1}};
  for (Index first = 0; first < count; first += batch) {
    const Array some = tables.slice(0, first, smaller(batch, count - first));
    each_item(context, FitSplines{mesh, Values::of(some), static_cast<double*>(memory)}, some.extent[0],
              mesh.points);
    use(Curves{mesh, some.extent[0], splines}, first);
  }
}

}  // namespace

psikern_status psikern_spherical_harmonics(psikern_context* context, const psikern_array* vectors,
                                           const psikern_array* harmonics) {
  return call(__func__, context, [&](const Context& ctx) {
    const Array from = vectors_input(ctx, vectors, "vectors");
    const Array to = output(ctx, harmonics, "harmonics");
    require_reals(to);
    require_rank(to, 2);
    int degree = 0;
    while (degree < max_degree && harmonics_up_to(degree) < to.extent[0]) ++degree;
    if (to.extent[0] != harmonics_up_to(degree)) {
      refuse(Fault::shape, to, " has extent ", to.extent[0], " ", piece::axis(to.name, 0),
             ", expected (l + 1)^2 for a degree l from 0 to ", max_degree);
    }
    require_extent(to, 1, from.extent[0], {"the number of vectors in ", from.name});
    require_disjoint(to, from);
    each_item(ctx, ListHarmonics{degree, Values::of(from), Values::of(to)}, from.extent[0], to.extent[0]);
  });
}

psikern_status psikern_bessel_transform(psikern_context* context, int32_t degree, const psikern_array* radii,
                                        const psikern_array* weights, const psikern_array* functions,
                                        double step, const psikern_array* tables) {
  return call(__func__, context, [&](const Context& ctx) {
    require_degree(degree);
    const Array r = list_input(ctx, radii, "radii");
    const Array w = list_input(ctx, weights, "weights");
    require_extent(w, 0, r.extent[0], {"the number of points in ", r.name});
    const Array f = input(ctx, functions, "functions");
    require_reals(f);
    require_rank(f, 1, 2);
    require_extent(f, f.rank - 1, r.extent[0], {"the number of points in ", r.name});
    require_step(step);
    const Array given = rows_output(ctx, tables, "tables", f);
    require_apart(given, {&r, &w, &f});
    const Array to = with_rank(given, 2);
    const BesselTransform transform = {
        degree,        to.extent[0],  r.extent[0],   to.extent[1],
        step,          Values::of(r), Values::of(w), Values::of(with_rank(f, 2)),
        Values::of(to)};
    sum_items(ctx, transform, ceil_div(to.extent[0], BesselTransform::group) * to.extent[1], r.extent[0]);
  });
}

psikern_status psikern_interpolate(psikern_context* context, const psikern_array* tables, double step,
                                   int32_t interpolation, const psikern_array* q,
                                   const psikern_array* values) {
  return call(__func__, context, [&](Context& ctx) {
    const Array from = input(ctx, tables, "tables");
    require_rank(from, 1, 2);
    const Mesh mesh = mesh_of(from, step, interpolation);
    const Array at = list_input(ctx, q, "q");
    const Array given = rows_output(ctx, values, "values", from);
    require_extent(given, given.rank - 1, at.extent[0], {"the length of ", at.name});
    require_apart(given, {&from, &at});
    if (given.empty()) return;
    const Values to = Values::of(with_rank(given, 2));
    with_curves(ctx, with_rank(from, 2), mesh, [&](const Curves& curves, Index first) {
      each_item(ctx, Interpolate{curves, Values::of(at), to.from(first * to.stride[0])}, at.extent[0],
                curves.count);
    });
  });
}

psikern_status psikern_form_factors(psikern_context* context, int32_t degree, const psikern_array* tables,
                                    double step, int32_t interpolation, const psikern_array* wavevectors,
                                    psikern_scalar alpha, const psikern_array* forms) {
  return call(__func__, context, [&](Context& ctx) {
    require_degree(degree);
    const Array given = input(ctx, tables, "tables");
    require_rank(given, 1, 2);
    const Mesh mesh = mesh_of(given, step, interpolation);
    const Array from = with_rank(given, 2);
    const Array vectors = vectors_input(ctx, wavevectors, "wavevectors");
    const Array result = output(ctx, forms, "forms");
    require_complexes(result);
    require_rank(result, 2);
    const int orders = 2 * degree + 1;
    require_extent(result, 0, from.extent[0] * orders, {"2 l + 1 channels for each function in ", from.name});
    require_extent(result, 1, vectors.extent[0], {"the number of vectors in ", vectors.name});
    require_apart(result, {&given, &vectors});
    if (result.empty()) return;
    const Values to = Values::of(result);
    const Complex<double> factor = turned(from_scalar<Complex<double>>(alpha), degree);
    with_curves(ctx, from, mesh, [&](const Curves& curves, Index first) {
      const FormFactors functor = {degree, curves, factor, Values::of(vectors),
                                   to.from(first * orders * to.stride[0])};
      each_item(ctx, functor, vectors.extent[0], curves.count * orders);
    });
  });
}
