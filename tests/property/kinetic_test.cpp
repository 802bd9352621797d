// The kinetic density and potential.
#include "planewave/formulas.hpp"
#include "property/setting.hpp"

namespace test {
namespace {

// Any values will do, but that G = 0 has none on a gamma sphere.
const Array& any_wavevectors(Trial& t, const Waves& waves) {
  const int type = t.either(t.real_dtype, PSIKERN_FLOAT64);
  if (!waves.gamma) return t.input(type, {waves.count(), 3});
  return t.input_of(type, {waves.count(), 3},
                    [&](Index i) { return waves.miller[i / 3] == Triple{} ? 0 : t.random.value<double>(); });
}

TEST(KineticProperty, Density) {
  each_setting(3, [](Trial& t, Setting& s) {
    const Waves waves = s.waves(t.one_in(2));
    const psikern::sphere sphere = make_sphere(*s.grid, waves);
    const Array& w = s.weights(s.bands);
    const Array& psi = s.weighted(waves, w);
    const Array& q = any_wavevectors(t, waves);
    const Array& tau =
        t.output(t.either(t.real_dtype, PSIKERN_FLOAT64), s.field(s.spins == 2 ? t.either(1, 4) : 1));
    t.run([&](psikern_context* c) {
      return psikern_accumulate_kinetic_density(c, sphere.handle(), psi, q, w, tau);
    });
    const Formulas formulas = {s.box, s.spins};
    Values sizes = w.values;
    for (Wide& weight : sizes) weight = weight == 0.0 ? 0 : 1;
    s.expect(tau, formulas.plus_kinetic_density(tau.values, w.values, waves, q.values, psi.values),
             Setting::largest(
                 formulas.plus_kinetic_density(Values(s.points), sizes, waves, q.values, psi.values)));
  });
}

TEST(KineticProperty, Potential) {
  each_setting(3, [](Trial& t, Setting& s) {
    const Waves waves = s.waves(t.one_in(3));
    const psikern::sphere sphere = make_sphere(*s.grid, waves);
    const Wide alpha = waves.gamma ? t.real_factor() : t.factor();
    const Wide beta = waves.gamma ? t.real_factor() : t.factor();
    const Index components = s.spins == 2 && !waves.gamma ? t.either(1, 4) : 1;
    const Array& v = t.input(waves.gamma || components == 4 ? t.real_dtype : t.either(t.real_dtype, t.dtype),
                             s.field(components));
    const Array& q = any_wavevectors(t, waves);
    const Array& out = t.output(t.dtype, s.on(waves), beta);
    const Array& psi = t.input_or(out, t.dtype);
    t.run([&](psikern_context* c) {
      return psikern_apply_kinetic_potential(c, sphere.handle(), scalar(alpha), v, q, psi, scalar(beta), out);
    });
    Values expected = Formulas{s.box, s.spins}.kinetic_potential(v.values, waves, q.values, psi.values);
    const double scale = Setting::largest(expected);
    for (Index i = 0; i < out.size(); ++i) expected[i] = beta * out[i] + alpha * expected[i];
    s.expect(out, real_at_origin(waves, expected), scale);
  });
}

}  // namespace
}  // namespace test
