// Operations that follow tables of indices: scatter, gather and symmetrisation.
#include "property/trial.hpp"
#include "psikern/indexed.hpp"
#include "symmetry/reference.hpp"

namespace test {
namespace {

TEST(IndexedProperty, ScatterAndGather) {
  Trial::each(60, Trial::Types::any, [](Trial& t) {
    const bool scatter = t.one_in(2);
    const bool checked = t.one_in(2);
    const bool repeats = (checked || !scatter) && t.one_in(2);
    const Extents leading_and_count = t.shape(t.one_in(4) ? 1 : 2);
    const Extents leading(leading_and_count.begin(), leading_and_count.end() - 1);
    const Index count = leading_and_count.back();
    const Index length = t.random.integer(repeats ? 1 : count, 2 * count + 1);
    Extents places = first_indices(length);
    t.random.shuffle(places);
    places.resize(count);
    for (Index i = 0; i < count && repeats; ++i) places[i] = t.random.integer(0, length - 1);
    if (t.one_in(3)) std::sort(places.begin(), places.end());

    const int base = t.either(0, 1);
    const Wide alpha = t.factor();
    const Array& x = t.input(t.dtype, joined(leading, {scatter ? count : length}));
    const Array& weights = t.optional_input(t.either(t.dtype, t.real_dtype), {count}, 1);
    const Array& y = t.output(t.dtype, joined(leading, {scatter ? length : count}));
    Extents indices = places;
    for (Index& index : indices) index += base;
    if (checked) {
      const psikern::index_map map(t.planner, indices, length, base);
      const auto call = scatter ? psikern_scatter_add : psikern_gather_add;
      t.run([&](psikern_context* c) { return call(c, map.handle(), scalar(alpha), x, weights, y); });
    } else {
      const Array& table = t.input_of(t.either(PSIKERN_INT32, PSIKERN_INT64), {count},
                                      [&](Index i) { return static_cast<double>(indices[i]); });
      const auto call = scatter ? psikern_scatter_add_unchecked : psikern_gather_add_unchecked;
      t.run([&](psikern_context* c) { return call(c, table, base, scalar(alpha), x, weights, y); });
    }

    Values expected = y.values;
    for (Index listed = 0; listed < product(leading_and_count); ++listed) {
      const Index placed = listed / count * length + places[listed % count];
      expected[scatter ? placed : listed] += alpha * weights[listed % count] * x[scatter ? listed : placed];
    }
    t.expect(
        y, [&](Index i) { return expected[i]; }, 2 * running_sum(scatter ? count / (length + 1) : 0));
  });
}

// What up to three operations of a cubic or hexagonal group generate, each with or without time reversal.
crystal::Crystal any_subgroup(Trial& t) {
  static const crystal::Crystal parents[] = {
      crystal::diamond(), crystal::supercell(2, 0),
      crystal::generate(
          {1, 0, 0, -0.5, std::sqrt(0.75), 0, 0, 0, -1.2},
          {{{1, -1, 0, 1, 0, 0, 0, 0, 1}, {0, 0, 2}, 0}, {{0, 1, 0, 1, 0, 0, 0, 0, -1}, {0, 0, 4}, 0}})};
  const crystal::Crystal& parent = parents[t.random.integer(0, 2)];
  std::vector<crystal::Operation> generators(t.random.integer(0, 3));
  for (crystal::Operation& generator : generators) {
    const Index g = t.random.integer(0, parent.order() - 1);
    std::copy_n(&parent.rotations[9 * g], 9, generator.rotation.begin());
    for (int i = 0; i < 3; ++i)
      generator.twelfths[i] = static_cast<int>(std::lround(12 * parent.translations[3 * g + i]));
    generator.time_reversal = t.one_in(4) ? 1 : 0;
  }
  return crystal::generate(parent.cell, generators);
}

Field in_basis(int basis, const Field& field, Index components) {
  return basis == PSIKERN_SPIN_BASIS_UP_DOWN ? in_up_down_basis(field, components) : field;
}

TEST(SymmetryProperty, Plan) {
  Trial::each(25, Trial::Types::complex, [](Trial& t) {
    const crystal::Crystal group = any_subgroup(t);
    const double wanted = static_cast<double>(t.shape(1)[0]) / std::sqrt(group.order());
    std::vector<crystal::Triple> miller = group.sphere(std::cbrt(wanted / 4.01));
    if (t.one_in(2)) t.random.shuffle(miller);
    const auto size = static_cast<Index>(miller.size());
    const Index components = Index{1} << t.random.integer(0, 2);
    const int basis = t.either(PSIKERN_SPIN_BASIS_PAULI, PSIKERN_SPIN_BASIS_UP_DOWN);
    const Field field = t.random.values<Wide>(components * size);
    const Field given = in_basis(basis, field, components);
    const Extents shape = components == 1 && t.one_in(2) ? Extents{size} : Extents{components, size};
    const Array& x = t.output_of(t.dtype, shape, [&](Index i) { return given[i]; });
    const psikern::symmetry plan = group.plan(t.planner, miller);
    t.run([&](psikern_context* c) { return psikern_symmetrize(c, plan.handle(), basis, x); });
    const Field expected = in_basis(basis, group_average(group, miller, field, components), components);
    t.expect(
        x, [&](Index i) { return expected[i]; }, 4);
  });
}

TEST(SymmetryProperty, Tables) {
  Trial::each(45, Trial::Types::complex, [](Trial& t) {
    const auto form = static_cast<Form>(t.seed % 3);
    const Index components = components_of(form);
    Extents shape = t.shape(2, 1 / static_cast<double>(components));
    const Index slots = shape[1] = std::clamp<Index>(shape[1], 1, 1500);
    crystal::Tables tables = random_tables(t.random, shape[0], slots);
    const Index size = shape[0] * (slots + 1);
    for (int& position : tables.index) {
      if (t.one_in(200)) position = t.either(-1, static_cast<int>(size));
    }
    const int base = t.either(0, 1);
    const int basis = form == Form::spinor ? t.either(0, 1) : PSIKERN_SPIN_BASIS_PAULI;
    const int type = form == Form::plain ? t.either(t.dtype, t.real_dtype) : t.dtype;
    const Field field = t.random.values<Wide>(components * size);
    const Field given = in_basis(basis, field, components);
    std::vector<const Array*> x;
    for (Index a = 0; a < components; ++a)
      x.push_back(&t.output_of(type, {size}, [&](Index i) { return given[a * size + i]; }));
    const Array& indices = t.input_of(PSIKERN_INT32, shape, [&](Index i) { return tables.index[i] + base; });

    if (form == Form::plain) {
      t.run([&](psikern_context* c) { return psikern_symmetrize_classes(c, indices, base, *x[0]); });
    } else {
      const Array& counts =
          t.input_of(PSIKERN_INT32, {shape[0]}, [&](Index i) { return tables.multiplicity[i]; });
      const Array& phases = t.input_of(type, shape, [&](Index i) { return tables.phase[i]; });
      const Formula entry = [&](Index i) { return tables.spin_rotations[i]; };
      const Array* const spin =
          form == Form::spinor ? &t.input_of(t.real_dtype, {slots, 3, 3}, entry) : nullptr;
      t.run([&](psikern_context* c) {
        if (spin == nullptr)
          return psikern_symmetrize_classes_phased(c, indices, base, counts, phases, *x[0]);
        return psikern_symmetrize_classes_spinor(c, indices, base, counts, phases, *spin, basis, *x[0], *x[1],
                                                 *x[2], *x[3]);
      });
    }
    const Field expected = in_basis(basis, class_average(tables, form, field), components);
    for (Index a = 0; a < components; ++a)
      t.expect(
          *x[a], [&](Index i) { return expected[a * size + i]; }, 2 * std::sqrt(slots));
  });
}

}  // namespace
}  // namespace test
