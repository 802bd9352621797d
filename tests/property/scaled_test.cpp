// The transforms with factors and a diagonal.
#include "planewave/formulas.hpp"
#include "property/setting.hpp"

namespace test {
namespace {

// On a gamma sphere it is real at G = 0.
const Array& any_diagonal(Trial& t, const Waves& waves) {
  const int type =
      t.one_in(2) ? t.either(t.real_dtype, PSIKERN_FLOAT64) : t.either(t.dtype, PSIKERN_COMPLEX128);
  if (!waves.gamma || type_of(type).parts == 1) return t.optional_input(type, {waves.count()}, 1);
  const Values values = real_at_origin(waves, t.random.values<Wide>(waves.count()));
  Array& diagonal = t.input_of(type, {waves.count()}, [&](Index g) { return values[g]; });
  diagonal.optional = true;
  return diagonal;
}

void check_scaled_transform(bool to_grid) {
  each_setting(3, [&](Trial& t, Setting& s) {
    const Waves waves = s.waves(t.one_in(2));
    const psikern::sphere sphere = make_sphere(*s.grid, waves);
    const int field_type = waves.gamma || !to_grid ? t.either(t.dtype, t.real_dtype) : t.dtype;
    const bool real = waves.gamma && field_type == t.real_dtype;
    const Wide alpha = real ? t.real_factor() : t.factor();
    const Wide beta = real ? t.real_factor() : t.factor();
    const Array& diagonal = any_diagonal(t, waves);
    const Array& in = to_grid ? t.input(t.dtype, s.on(waves)) : t.input(field_type, s.fields(s.leading));
    const Array& out = to_grid       ? t.output(field_type, s.fields(s.leading), beta)
                       : beta == 0.0 ? t.output(t.dtype, s.on(waves), beta)
                                     : s.bands_to_add_to(waves, s.on(waves));
    t.run([&](psikern_context* c) {
      return (to_grid ? psikern_to_grid_scaled : psikern_to_sphere_scaled)(c, sphere.handle(), scalar(alpha),
                                                                           diagonal, in, scalar(beta), out);
    });
    Values expected = to_grid ? sum_waves(waves, times_diagonal(diagonal.values, in.values))
                              : times_diagonal(diagonal.values, project_on_waves(waves, in.values));
    const double scale = Setting::largest(expected);
    for (Index i = 0; i < out.size(); ++i) expected[i] = beta * out[i] + alpha * expected[i];
    s.expect(out, expected, scale);
  });
}

TEST(PlanewaveProperty, ScaledToGrid) { check_scaled_transform(true); }
TEST(PlanewaveProperty, ScaledToSphere) { check_scaled_transform(false); }

}  // namespace
}  // namespace test
