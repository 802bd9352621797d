// The plane-wave operators.
#include "planewave/scenario.hpp"
#include "property/pauli.hpp"
#include "property/trial.hpp"
#include "support/seeds.hpp"

namespace test {
namespace {

constexpr int wave_cases = 16;

// A grid, and bands on it. On a GPU each grid is a compilation, so a few hundred seeds share two of them, and
// only the second meets spheres beyond its bound.
struct Setting {
  Setting(Trial& trial, bool spinors) : t(trial), spins(spinors ? 2 : 1) {
    const Extents drawn = t.shape(4, 1 / static_cast<double>(spins));
    bands = std::min<Index>(drawn[3], 600);
    for (int axis = 0; axis < 3; ++axis) box[axis] = std::clamp<Index>(drawn[axis], 1, 130);
    if (on_cuda()) take_from_pool(product(drawn));
    options.precision =
        t.dtype == PSIKERN_COMPLEX64 ? psikern::precision::float32 : psikern::precision::float64;
    if (!on_cuda()) options.first_axis_fastest = t.one_in(2);
    options.never_compile = t.one_in(6);
    grid.emplace(t.planner, box, options);
    points = box[0] * box[1] * box[2];
    leading = spinors ? Extents{bands, 2} : bands == 1 && t.one_in(2) ? Extents{} : Extents{bands};
  }

  void take_from_pool(Index elements) {
    const int member = t.seed / 512 * 2 + t.seed % 2;
    Random shared = random_for(member);
    for (Index& extent : box) extent = shared.integer(1, 5) * shared.integer(1, 8);
    box[shared.integer(0, 2)] = shared.integer(1, 16);
    options.first_axis_fastest = shared.integer(0, 1) == 1;
    t.set_type(shared.integer(0, 1) == 1, true);
    within_bound = member % 2 == 0;
    if (bands > 0) bands = 1 + elements / (box[0] * box[1] * box[2]) % 600 + t.random.integer(0, 4);
  }

  Waves waves(bool gamma) {
    return make_waves(box, static_cast<Outline>(t.random.integer(0, within_bound ? 1 : 3)), gamma, t.random);
  }

  Extents on(const Waves& sphere) const { return joined(leading, {sphere.count()}); }
  Extents fields(const Extents& first) const { return joined(first, {box.begin(), box.end()}); }
  Extents field(Index components) {
    return fields(components == 1 && t.one_in(2) ? Extents{} : Extents{components});
  }

  const Array& weights() {
    return t.input_of(t.either(t.real_dtype, PSIKERN_FLOAT64), {bands},
                      [&](Index) { return t.one_in(4) ? 0 : t.random.value<double>(); });
  }

  // Sometimes with NaN in the bands of weight zero.
  const Array& weighted(const Waves& sphere, const Array& w) {
    if (t.one_in(2)) return t.input(t.dtype, on(sphere));
    return t.input_of(t.dtype, on(sphere), [&](Index i) {
      return w[i / (spins * sphere.count())] == 0.0 ? nan<Wide>() : t.random.value<Wide>();
    });
  }

  // The error of a transform goes with the largest value.
  static double largest(const Values& values) {
    double most = 1;
    for (const Wide value : values) most = std::fmax(most, std::abs(value.real()) + std::abs(value.imag()));
    return most;
  }

  void expect(const Array& out, const Values& values, double scale) {
    t.expect(
        out, [&](Index i) { return values[i]; }, 4 * scale);
  }

  Trial& t;
  Index spins;
  Index bands = 0;
  Index points = 0;
  Triple box = {};
  Extents leading;
  bool within_bound = false;
  psikern::grid_options options;
  std::optional<psikern::grid> grid;
};

void each_setting(Index spinor_odds, const std::function<void(Trial&, Setting&)>& body) {
  Trial::each(wave_cases, Trial::Types::complex, [&](Trial& t) {
    Setting setting(t, t.one_in(spinor_odds));
    SCOPED_TRACE(testing::Message() << "box " << testing::PrintToString(setting.box)
                                    << ", first axis fastest " << setting.options.first_axis_fastest);
    body(t, setting);
  });
}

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
    const Array& w = s.weights();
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
    const Array& w = s.weights();
    const Array& a = s.weighted(left, w);
    const Array& b = s.weighted(right, w);
    const Array& rho = t.output(t.either(t.dtype, PSIKERN_COMPLEX128), s.fields({}));
    t.run([&](psikern_context* c) {
      return psikern_accumulate_pair_density(c, first.handle(), a, second.handle(), b, w, rho);
    });
    expect_density(s, rho, w, sum_waves(left, a.values), sum_waves(right, b.values));
  });
}

Values times_potential(const Setting& s, const Array& v, const Values& u) {
  Values result(u.size());
  for (Index i = 0; i < static_cast<Index>(u.size()); ++i) {
    const Index r = i % s.points;
    const Index row = i / s.points % s.spins;
    result[i] = v[r] * u[i];
    for (Index k = 1; k * s.points < v.size(); ++k) {
      for (Index column = 0; column < 2; ++column)
        result[i] += v[k * s.points + r] * sigma[k][row][column] * u[i + (column - row) * s.points];
    }
  }
  return result;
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
    const Array& v = t.input(real ? t.real_dtype : t.dtype, s.field(components));
    const Array& out = t.output(t.dtype, s.on(to), beta);
    const Array& psi = same ? t.input_or(out, t.dtype) : t.input(t.dtype, s.on(from));
    Array& kinetic = t.optional_input(t.real_dtype, {from.count()}, 0, 0);
    kinetic.absent |= !same;
    t.run([&](psikern_context* c) {
      return psikern_apply_potential(c, sphere.handle(), v, kinetic, psi, scalar(beta), out_sphere, out);
    });

    Values expected = project_on_waves(to, times_potential(s, v, sum_waves(from, psi.values)));
    for (Index i = 0; i < out.size(); ++i) {
      expected[i] += beta * out[i] + (same ? kinetic[i % to.count()] * psi[i] : 0);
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
