// Functions centred on atoms.
#include "atoms/reference.hpp"
#include "property/trial.hpp"

namespace test {
namespace {

constexpr int atoms_cases = 40;

Crystal any_crystal(Trial& t, Index most_atoms, Index most_channels, Index most_waves) {
  psikern::atoms_options options;
  options.gamma = t.one_in(3);
  options.by_species = t.one_in(2);
  if (!options.gamma) options.k = {t.real_factor(), t.real_factor(), t.real_factor()};
  const auto up_to = [&](Index most) {
    return t.one_in(15) ? 0 : t.random.integer(1, t.random.integer(1, most));
  };
  std::vector<int> channels(t.random.integer(1, 3));
  for (int& count : channels) count = static_cast<int>(up_to(most_channels));
  const Index atoms = up_to(most_atoms);
  return {t.random, channels, atoms, up_to(most_waves), options};
}

// Some atoms, and bands to go with them.
struct Sites {
  explicit Sites(Trial& trial) : t(trial) {
    bands = t.one_in(20) ? 0 : t.random.integer(1, t.either(4, 70));
    spins = t.either(1, 2);
    leading = spins == 2 || t.one_in(4)   ? Extents{bands, spins}
              : bands == 1 && t.one_in(2) ? Extents{}
                                          : Extents{bands};
    if (spins == 2 && !t.one_in(3))
      spin_axes = crystal.options.gamma || t.one_in(2) ? Extents{2, 2} : Extents{4};
    if (spin_axes.empty() && t.one_in(2)) spin_axes = {1};
  }

  Wide factor() { return crystal.options.gamma ? t.real_factor() : t.factor(); }
  int projection_type() const { return crystal.options.gamma ? t.real_dtype : t.dtype; }
  int matrix_type() { return t.either(t.real_dtype, projection_type()); }
  Extents on_waves() const { return joined(leading, {crystal.waves}); }
  Extents on_atoms() const { return joined(leading, {crystal.projectors}); }
  Extents of_matrices() const { return joined(spin_axes, {crystal.atoms, n, n}); }
  const Array& forms() {
    return t.input(t.either(t.real_dtype, t.dtype), {crystal.forms_count, crystal.waves});
  }

  // Sometimes with NaN beyond each atom's channels.
  const Array& matrices() {
    if (t.one_in(2)) return t.input(matrix_type(), of_matrices());
    return t.input_of(matrix_type(), of_matrices(),
                      [&](Index i) { return crystal.is_used(i, n) ? t.random.value<Wide>() : nan<Wide>(); });
  }

  Trial& t;
  Crystal crystal = any_crystal(t, 12, 20, 700);
  psikern::atoms plan = crystal.plan(t.planner);
  Index n = crystal.widest + t.either(0, 2);
  Index bands, spins;
  Extents leading, spin_axes;
};

void each_sites(const std::function<void(Trial&, Sites&)>& body) {
  Trial::each(atoms_cases, Trial::Types::complex, [&](Trial& t) {
    Sites sites(t);
    body(t, sites);
  });
}

TEST(AtomsProperty, Project) {
  each_sites([](Trial& t, Sites& s) {
    const Wide alpha = s.factor(), beta = s.factor();
    const Array& forms = s.forms();
    const Array& psi = t.input(t.dtype, s.on_waves());
    const Array& out = t.output(s.projection_type(), s.on_atoms(), beta);
    t.run([&](psikern_context* c) {
      return psikern_project(c, s.plan.handle(), forms, psi, scalar(alpha), scalar(beta), out);
    });
    const Values sums = s.crystal.project(forms.values, psi.values, s.bands * s.spins);
    t.expect(
        out, [&](Index i) { return beta * out[i] + alpha * sums[i]; }, 1 + t.summed(s.crystal.waves));
  });
}

TEST(AtomsProperty, Expand) {
  each_sites([](Trial& t, Sites& s) {
    const Wide alpha = s.factor(), beta = s.factor();
    const Array& forms = s.forms();
    const Array& projections = t.input(s.projection_type(), s.on_atoms());
    const Array& out = t.output(t.dtype, s.on_waves(), beta);
    t.run([&](psikern_context* c) {
      return psikern_expand(c, s.plan.handle(), forms, projections, scalar(alpha), scalar(beta), out);
    });
    const Values sums = s.crystal.expand(forms.values, projections.values, s.bands * s.spins);
    t.expect(
        out, [&](Index i) { return beta * out[i] + alpha * sums[i]; }, 1 + t.summed(s.crystal.projectors));
  });
}

TEST(AtomsProperty, Matrices) {
  each_sites([](Trial& t, Sites& s) {
    const Wide alpha = s.factor(), beta = s.factor();
    const Array& matrices = s.matrices();
    const Array& projections = t.input(s.projection_type(), s.on_atoms());
    const Array& out = t.output(s.projection_type(), s.on_atoms(), beta);
    t.run([&](psikern_context* c) {
      return psikern_apply_atom_matrices(c, s.plan.handle(), matrices, projections, scalar(alpha),
                                         scalar(beta), out);
    });
    const Values sums =
        s.crystal.apply(matrices.values, s.spin_axes, s.n, projections.values, s.bands, s.spins);
    t.expect(
        out, [&](Index i) { return beta * out[i] + alpha * sums[i]; }, t.summed(4 * s.n));
  });
}

TEST(AtomsProperty, DensityMatrices) {
  each_sites([](Trial& t, Sites& s) {
    const Array& w = t.input_of(t.in_any_precision(t.real_dtype), {s.bands},
                                [&](Index) { return t.one_in(4) ? 0 : t.random.value<double>(); });
    const Array& projections = t.input_of(s.projection_type(), s.on_atoms(), [&](Index i) {
      return w[i / (s.spins * s.crystal.projectors)] == 0.0 ? nan<Wide>() : t.random.value<Wide>();
    });
    const Array& out = t.output(t.in_any_precision(s.matrix_type()), s.of_matrices());
    t.run([&](psikern_context* c) {
      return psikern_accumulate_density_matrices(c, s.plan.handle(), projections, w, out);
    });
    const Values sums = s.crystal.density_matrices(projections.values, w.values, s.spins, s.spin_axes, s.n);
    t.epsilon = epsilon<double>;
    t.expect(
        out, [&](Index i) { return out[i] + sums[i]; }, t.summed(s.bands));
  });
}

TEST(AtomsProperty, NonlocalAndOverlap) {
  each_sites([](Trial& t, Sites& s) {
    const bool overlap = t.one_in(2);
    const Wide alpha = s.factor(), beta = s.factor();
    const Array& forms = s.forms();
    const Array& matrices = s.matrices();
    const Array& out = t.output(t.dtype, s.on_waves(), beta);
    const Array& psi = t.input_or(out, t.dtype);
    t.run([&](psikern_context* c) {
      return (overlap ? psikern_apply_overlap : psikern_apply_nonlocal)(
          c, s.plan.handle(), forms, matrices, psi, scalar(alpha), scalar(beta), out);
    });
    const Values before = s.crystal.project(forms.values, psi.values, s.bands * s.spins);
    const Values after = s.crystal.apply(matrices.values, s.spin_axes, s.n, before, s.bands, s.spins);
    const Values sums = s.crystal.expand(forms.values, after, s.bands * s.spins);
    // Each of the three sums has errors that grow like the root of its length, or like its result.
    double scale = 1 + 4 * std::sqrt(s.crystal.waves * s.crystal.projectors * s.n);
    for (const Wide sum : sums) scale = std::max(scale, 4 * std::abs(sum));
    t.expect(
        out, [&](Index i) { return beta * out[i] + alpha * (sums[i] + (overlap ? psi[i] : 0)); }, scale);
  });
}

TEST(AtomsProperty, StructureFactors) {
  each_sites([](Trial& t, Sites& s) {
    const Crystal& crystal = s.crystal;
    const Array& out = t.result(t.dtype, {static_cast<Index>(crystal.channels.size()), crystal.waves});
    t.run([&](psikern_context* c) { return psikern_structure_factors(c, s.plan.handle(), out); });
    Values sums(out.size());
    for (Index a = 0; a < crystal.atoms; ++a) {
      for (Index g = 0; g < crystal.waves; ++g)
        sums[crystal.species[a] * crystal.waves + g] += crystal.phase(a, g);
    }
    t.expect(
        out, [&](Index i) { return sums[i]; }, t.summed(crystal.atoms));
  });
}

psikern::interpolation any_interpolation(Trial& t) {
  return static_cast<psikern::interpolation>(t.either(0, 1));
}

TEST(AtomsProperty, AugmentationAndItsAdjoint) {
  Trial::each(atoms_cases, Trial::Types::complex, [](Trial& t) {
    const Crystal crystal = any_crystal(t, 5, 6, 300);
    const Charges charges(t.random, crystal, static_cast<int>(t.random.integer(0, 4)), any_interpolation(t));
    const psikern::augmentation plan = charges.plan(crystal.plan(t.planner));
    const Index n = crystal.widest + t.either(0, 1), elements = crystal.atoms * n * n, waves = crystal.waves;
    const Values q = charges.functions(crystal, n);
    const Extents components = t.one_in(3) ? Extents{} : Extents{t.random.integer(0, t.either(4, 20))};
    const int type = crystal.options.gamma ? t.real_dtype : t.either(t.real_dtype, t.dtype);
    const Wide alpha = type == t.dtype ? t.factor() : t.real_factor(),
               beta = type == t.dtype ? t.factor() : t.real_factor();
    // The random tables are rough, so a rounding of |k + G| moves them by tens of roundings.
    const double roughness = 1 + 8 * epsilon<double> / t.epsilon;
    if (t.one_in(2)) {
      const Array& matrices = t.input(type, joined(components, {crystal.atoms, n, n}));
      const Array& rho = t.output(t.dtype, joined(components, {waves}));
      t.run([&](psikern_context* c) {
        return psikern_accumulate_augmentation(c, plan.handle(), matrices, scalar(alpha), rho);
      });
      const auto sum = [&](Index i) {
        Wide total = 0;
        for (Index e = 0; e < elements; ++e)
          total += matrices[i / waves * elements + e] * q[e * waves + i % waves];
        return rho[i] + alpha * total;
      };
      return t.expect(rho, sum, 1 + roughness * std::sqrt(elements));
    }
    const Array& v = t.input(t.dtype, joined(components, {waves}));
    const Array& out = t.output_of(type, joined(components, {crystal.atoms, n, n}), [&](Index i) {
      return beta == 0.0 && crystal.is_used(i, n) ? nan<Wide>() : t.random.value<Wide>();
    });
    t.run([&](psikern_context* c) {
      return psikern_integrate_augmentation(c, plan.handle(), v, scalar(alpha), scalar(beta), out);
    });
    const auto sum = [&](Index i) {
      Wide total = 0;
      for (Index g = 0; g < waves; ++g)
        total += crystal.term(q[i % elements * waves + g], v[i / elements * waves + g], g);
      return !crystal.is_used(i, n) ? out[i] : alpha * total + (beta == 0.0 ? 0 : beta * out[i]);
    };
    t.expect(out, sum, 1 + roughness * std::sqrt(waves));
  });
}

// The arrays of the radial functions may each be in either precision.
void each_radial(const std::function<void(Trial&)>& body) {
  Trial::each(atoms_cases, Trial::Types::complex, [&](Trial& t) {
    t.epsilon = epsilon<double>;
    body(t);
  });
}

int any_real(Trial& t) { return t.in_any_precision(t.real_dtype); }
int any_degree(Trial& t) { return static_cast<int>(t.random.integer(0, PSIKERN_MAX_DEGREE)); }
Extents any_functions(Trial& t) { return t.one_in(3) ? Extents{} : Extents{t.random.integer(0, 14)}; }
Direction3 vector_in(const Array& vectors, Index g) {
  return {vectors[3 * g].real(), vectors[3 * g + 1].real(), vectors[3 * g + 2].real()};
}

std::vector<Curve> curves_of(const Array& tables, double step, psikern::interpolation kind) {
  std::vector<Curve> curves;
  std::vector<double> table;
  for (const Wide value : tables.values) {
    table.push_back(value.real());
    if (static_cast<Index>(table.size()) == tables.region.extents.back())
      curves.emplace_back(std::exchange(table, {}), step, kind);
  }
  return curves;
}

TEST(RadialProperty, Harmonics) {
  each_radial([](Trial& t) {
    const Index count = t.random.integer(0, 150), degrees = any_degree(t) + 1;
    const Array& vectors = t.input(any_real(t), {count, 3});
    const Array& out = t.result(any_real(t), {degrees * degrees, count});
    t.run([&](psikern_context* c) { return psikern_spherical_harmonics(c, vectors, out); });
    const auto harmonic = [&](Index i) {
      const auto lm = static_cast<int>(i / count), l = static_cast<int>(std::sqrt(lm));
      return real_harmonic(l, lm - l * l - l, vector_in(vectors, i % count));
    };
    t.expect(out, harmonic, 8);
  });
}

TEST(RadialProperty, BesselTransform) {
  each_radial([](Trial& t) {
    const int degree = any_degree(t);
    const Index mesh = t.random.integer(0, 40), points = t.random.integer(0, 30);
    const Extents functions = any_functions(t);
    const Array& r = t.input(any_real(t), {mesh}, 0);
    const Array& w = t.input(any_real(t), {mesh});
    const Array& f = t.input(any_real(t), joined(functions, {mesh}));
    const Array& out = t.result(any_real(t), joined(functions, {points}));
    t.run([&](psikern_context* c) { return psikern_bessel_transform(c, degree, r, w, f, 1, out); });
    std::vector<double> bessel(points * mesh);
    for (Index j = 0; j < points; ++j) {
      for (Index i = 0; i < mesh; ++i)
        bessel[j * mesh + i] =
            static_cast<double>(std::sph_bessell(degree, static_cast<long double>(j) * r[i].real()));
    }
    const auto sum = [&](Index at) {
      Wide total = 0;
      for (Index i = 0; i < mesh; ++i)
        total += w[i] * f[at / points * mesh + i] * bessel[at % points * mesh + i];
      return total;
    };
    t.expect(out, sum, 1 + std::sqrt(mesh));
  });
}

TEST(RadialProperty, Interpolation) {
  each_radial([](Trial& t) {
    const Index points = t.random.integer(4, 40), count = t.random.integer(0, 200);
    const psikern::interpolation kind = any_interpolation(t);
    const Extents functions = any_functions(t);
    const Array& tables = t.input(any_real(t), joined(functions, {points}));
    const Array& q = t.input(any_real(t), {count}, -0.05);
    const Array& out = t.result(any_real(t), joined(functions, {count}));
    t.run([&](psikern_context* c) {
      return psikern_interpolate(c, tables, 0.03, static_cast<int>(kind), q, out);
    });
    const std::vector<Curve> curves = curves_of(tables, 0.03, kind);
    t.expect(
        out, [&](Index i) { return curves[i / count](q[i % count].real()); }, 8);
  });
}

TEST(RadialProperty, FormFactors) {
  each_radial([](Trial& t) {
    const int l = any_degree(t), orders = 2 * l + 1;
    const Index count = t.random.integer(0, 40);
    const psikern::interpolation kind = any_interpolation(t);
    const Wide alpha = t.factor();
    const Extents functions = any_functions(t);
    const Array& tables = t.input(any_real(t), joined(functions, {8}));
    const Array& vectors = t.input(any_real(t), {count, 3});
    const Array& out = t.result(t.dtype, {product(functions) * orders, count});
    t.run([&](psikern_context* c) {
      return psikern_form_factors(c, l, tables, 0.25, static_cast<int>(kind), vectors, scalar(alpha), out);
    });
    const std::vector<Curve> curves = curves_of(tables, 0.25, kind);
    const auto form = [&](Index i) {
      const Direction3 q = vector_in(vectors, i % count);
      const Wide powers[] = {1, {0, -1}, -1, {0, 1}};
      return alpha * powers[l % 4] * real_harmonic(l, static_cast<int>(i / count % orders) - l, q) *
             curves[i / count / orders](std::hypot(q[0], q[1], q[2]));
    };
    t.expect(out, form, 16);
  });
}

}  // namespace
}  // namespace test
