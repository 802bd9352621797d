// The plane-wave operators.
#include "planewave/formulas.hpp"
#include "property/pauli.hpp"
#include "property/setting.hpp"

namespace test {
namespace {

TEST(PlanewaveProperty, ToGrid) {
  each_setting(3, [](Trial& t, Setting& s) {
    const Waves waves = s.waves(t.one_in(2));
    const psikern::sphere sphere = make_sphere(*s.grid, waves);
    const Array& psi = t.input(t.dtype, s.on(waves));
    const Array& field =
        t.result(waves.gamma ? t.either(t.dtype, t.real_dtype) : t.dtype, s.fields(s.leading));
    t.run([&](psikern_context* c) { return psikern_to_grid(c, sphere.handle(), psi, field); });
    const Values expected = sum_waves(waves, psi.values);
    s.expect(field, expected, Setting::largest(expected));
  });
}

TEST(PlanewaveProperty, ToSphere) {
  each_setting(3, [](Trial& t, Setting& s) {
    const Waves waves = s.waves(t.one_in(2));
    const psikern::sphere sphere = make_sphere(*s.grid, waves);
    const Array& field = t.input(t.either(t.dtype, t.real_dtype), s.fields(s.leading));
    const Array& psi = t.result(t.dtype, s.on(waves));
    t.run([&](psikern_context* c) { return psikern_to_sphere(c, sphere.handle(), field, psi); });
    s.expect(psi, project_on_waves(waves, field.values), 0.25);
  });
}

// rho(k, r) + sum_b w_b b^+ sigma[k] a, or without the matrix for bands that have no spin.
void expect_density(Setting& s, const Array& rho, const Array& w, const Values& a, const Values& b) {
  Values expected = rho.values;
  for (Index band = 0; band < s.bands; ++band) {
    for (Index i = 0; i < rho.size() && w[band] != 0.0; ++i) {
      const Index at = band * s.spins * s.points + i % s.points;
      const auto term = [&](Index row, Index column) {
        return conj(b[at + row * s.points]) * a[at + column * s.points];
      };
      expected[i] += w[band] * (s.spins == 1 ? term(0, 0) : with_pauli(i / s.points, term));
    }
  }
  s.expect(rho, expected, Setting::largest(a) * Setting::largest(b) * std::sqrt(s.bands + 1));
}

void check_density(Index components) {
  each_setting(components == 4 ? 1 : 3, [&](Trial& t, Setting& s) {
    const Waves waves = s.waves(t.one_in(2));
    const psikern::sphere sphere = make_sphere(*s.grid, waves);
    const Array& w = s.weights(s.bands);
    const Array& psi = s.weighted(waves, w);
    const Array& rho = t.output(t.either(t.real_dtype, PSIKERN_FLOAT64), s.field(components));
    t.run([&](psikern_context* c) { return psikern_accumulate_density(c, sphere.handle(), psi, w, rho); });
    const Values u = sum_waves(waves, psi.values);
    expect_density(s, rho, w, u, u);
  });
}

TEST(PlanewaveProperty, Density) { check_density(1); }
TEST(PlanewaveProperty, SpinDensity) { check_density(4); }

TEST(PlanewaveProperty, PairDensity) {
  each_setting(3, [](Trial& t, Setting& s) {
    const Waves left = s.waves(t.one_in(3));
    const bool same = t.one_in(3);
    const Waves right = same ? left : s.waves(t.one_in(3));
    const psikern::sphere first = make_sphere(*s.grid, left);
    const psikern::sphere second = same ? first : make_sphere(*s.grid, right);
    const Array& w = s.weights(s.bands);
    const Array& a = s.weighted(left, w);
    const Array& b = s.weighted(right, w);
    const Array& rho = t.output(t.either(t.dtype, PSIKERN_COMPLEX128), s.fields({}));
    t.run([&](psikern_context* c) {
      return psikern_accumulate_pair_density(c, first.handle(), a, second.handle(), b, w, rho);
    });
    expect_density(s, rho, w, sum_waves(left, a.values), sum_waves(right, b.values));
  });
}

void check_potential(bool real, Index components) {
  each_setting(components == 4 ? 1 : 3, [&](Trial& t, Setting& s) {
    const bool stays_real = real && components == 1;
    const Waves from = s.waves(t.one_in(stays_real ? 2 : 4));
    const bool same = (stays_real || !from.gamma) && !t.one_in(3);
    const Waves to = same ? from : s.waves(from.gamma && stays_real && t.one_in(2));
    const psikern::sphere sphere = make_sphere(*s.grid, from);
    const psikern::sphere other = same ? sphere : make_sphere(*s.grid, to);
    const psikern_sphere* const out_sphere = same && t.one_in(2) ? nullptr : other.handle();

    const Wide beta = to.gamma ? t.real_factor() : t.factor();
    const Wide alpha = t.one_in(2) ? 1 : to.gamma ? t.real_factor() : t.factor();
    const Array& v = t.input(real ? t.real_dtype : t.dtype, s.field(components));
    const Array& out = t.output(t.dtype, s.on(to), beta);
    const Array& psi = same ? t.input_or(out, t.dtype) : t.input(t.dtype, s.on(from));
    Array& kinetic = t.optional_input(t.real_dtype, {from.count()}, 0, 0);
    kinetic.absent |= !same;
    t.run([&](psikern_context* c) {
      if (alpha == 1.0)
        return psikern_apply_potential(c, sphere.handle(), v, kinetic, psi, scalar(beta), out_sphere, out);
      return psikern_apply_potential_scaled(c, sphere.handle(), scalar(alpha), v, kinetic, psi, scalar(beta),
                                            out_sphere, out);
    });

    const Values u = sum_waves(from, psi.values);
    Values expected = project_on_waves(to, Formulas{s.box, s.spins}.times_potential(v.values, u));
    for (Index i = 0; i < out.size(); ++i) {
      expected[i] = beta * out[i] + alpha * (expected[i] + (same ? kinetic[i % to.count()] * psi[i] : 0));
      if (to.gamma && to.miller[i % to.count()] == Triple{}) expected[i].imag(0);
    }
    s.expect(out, expected, Setting::largest(expected));
  });
}

TEST(PlanewaveProperty, Potential) { check_potential(true, 1); }
TEST(PlanewaveProperty, ComplexPotential) { check_potential(false, 1); }
TEST(PlanewaveProperty, SpinPotential) { check_potential(true, 4); }

}  // namespace
}  // namespace test
