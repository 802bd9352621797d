// Exchange in each of its forms.
#include "planewave/formulas.hpp"
#include "property/setting.hpp"

namespace test {
namespace {

// Bands on a sphere, or fields on the grid.
struct Space {
  Space(Setting& setting, bool is_real, bool on_grid) : s(setting), real(is_real) {
    if (on_grid) return;
    waves = s.waves(real);
    sphere = make_sphere(*s.grid, waves);
  }

  const psikern_sphere* handle() const { return sphere ? sphere->handle() : nullptr; }
  int dtype() const { return real && !sphere ? s.t.real_dtype : s.t.dtype; }
  Extents extents(Index count) const {
    const Extents leading = s.spins == 2 ? Extents{count, 2} : Extents{count};
    return sphere ? joined(leading, {waves.count()}) : s.fields(leading);
  }

  const Array& input(Index count) const { return s.t.input(dtype(), extents(count)); }

  // Sometimes with NaN in the bands of weight zero.
  const Array& weighted(const Array& w) const {
    if (s.t.one_in(2)) return input(w.size());
    const Index length = product(extents(1));
    return s.t.input_of(dtype(), extents(w.size()), [&](Index i) {
      return w[i / length] == 0.0 ? nan<Wide>() : s.t.random.value<Wide>();
    });
  }

  const Array& output(Index count, Wide beta) const {
    if (!sphere || !real || beta == 0.0) return s.t.output(dtype(), extents(count), beta);
    return s.bands_to_add_to(waves, extents(count));
  }

  Wide factor() const { return real ? s.t.real_factor() : s.t.factor(); }
  Values to_grid(const Array& bands) const { return sphere ? sum_waves(waves, bands.values) : bands.values; }

  // beta out + alpha sums, where no sum can exceed `bound`.
  void expect(const Array& out, Wide alpha, Wide beta, const Values& sums, double bound) const {
    Values expected = sphere ? project_on_waves(waves, sums) : sums;
    const double scale = Setting::largest(expected) + (sphere ? bound / std::sqrt(s.points) : bound);
    for (Index i = 0; i < out.size(); ++i) expected[i] = beta * out[i] + alpha * expected[i];
    s.expect(out, expected, scale);
  }

  Setting& s;
  bool real;
  Waves waves;
  std::optional<psikern::sphere> sphere;
};

// The reference costs two transforms for each pair.
void each_few_bands(const std::function<void(Trial&, Setting&)>& body) { each_setting(3, body, 5); }

Index source_count(Trial& t) { return t.random.integer(t.one_in(8) ? 0 : 1, 4); }

const Array& random_kernel(Setting& s) {
  const int type = s.t.either(s.t.real_dtype, PSIKERN_FLOAT64);
  if (s.t.one_in(2)) return s.t.input(type, s.fields({}));
  Triple reach;
  for (int axis = 0; axis < 3; ++axis) reach[axis] = s.t.random.integer(0, s.box[axis] / 2);
  return s.t.input_of(type, s.fields({}), [&](Index i) {
    const Triple at = point_of(s.box, i);
    for (int axis = 0; axis < 3; ++axis) {
      if (std::min(at[axis], s.box[axis] - at[axis]) > reach[axis]) return 0.0;
    }
    return s.t.random.value<double>();
  });
}

void expect_exchange(const Space& result, const Array& out, Wide alpha, Wide beta, const Values& psi,
                     const Values& phi, const Array& w, const Values& kernel) {
  const Formulas formulas = {result.s.box, result.s.spins};
  result.expect(out, alpha, beta,
                formulas.exchange(psi, phi, w.values, result.real ? formulas.even_part(kernel) : kernel),
                Setting::largest(psi) * std::pow(Setting::largest(phi), 2));
}

void check_exchange(bool to_fields) {
  each_few_bands([&](Trial& t, Setting& s) {
    const Space targets(s, t.one_in(2), false);
    const Space result = to_fields ? Space(s, targets.real && !t.one_in(3), true) : targets;
    const Space sources(s, result.real || t.one_in(3), t.one_in(2));
    const Wide alpha = result.factor();
    const Wide beta = to_fields ? 1 : result.factor();
    const Array& w = s.weights(source_count(t));
    const Array& psi = targets.input(s.bands);
    const Array& phi = sources.weighted(w);
    const Array& kernel = random_kernel(s);
    const Array& out = result.output(s.bands, beta);
    t.run([&](psikern_context* c) {
      return to_fields ? psikern_accumulate_exchange(c, targets.handle(), psi, sources.handle(), phi, w,
                                                     kernel, scalar(alpha), out)
                       : psikern_apply_exchange(c, targets.handle(), psi, sources.handle(), phi, w, kernel,
                                                scalar(alpha), scalar(beta), out);
    });
    expect_exchange(result, out, alpha, beta, targets.to_grid(psi), sources.to_grid(phi), w, kernel.values);
  });
}

TEST(ExchangeProperty, Applied) { check_exchange(false); }
TEST(ExchangeProperty, Accumulated) { check_exchange(true); }

TEST(ExchangeProperty, Symmetric) {
  each_few_bands([](Trial& t, Setting& s) {
    const Space space(s, t.one_in(2), false);
    const Wide alpha = space.factor();
    const Wide beta = space.factor();
    const Array& w = s.weights(s.bands);
    const Array& psi = space.input(s.bands);
    const Array& kernel = random_kernel(s);
    const Array& out = space.output(s.bands, beta);
    t.run([&](psikern_context* c) {
      return psikern_apply_symmetric_exchange(c, space.handle(), psi, w, kernel, scalar(alpha), scalar(beta),
                                              out);
    });
    const Values u = space.to_grid(psi);
    expect_exchange(space, out, alpha, beta, u, u, w, Formulas{s.box}.even_part(kernel.values));
  });
}

TEST(ExchangeProperty, Mutual) {
  each_few_bands([](Trial& t, Setting& s) {
    const Space first(s, t.one_in(2), false);
    const Space second(s, first.real, false);
    const Wide alpha = first.factor();
    const Wide beta = first.factor();
    const Array& w_a = s.weights(s.bands);
    const Array& w_b = s.weights(source_count(t));
    const Array& a = first.input(w_a.size());
    const Array& b = second.input(w_b.size());
    const Array& kernel = random_kernel(s);
    const Array& out_a = first.output(w_a.size(), beta);
    const Array& out_b = second.output(w_b.size(), beta);
    t.run([&](psikern_context* c) {
      return psikern_apply_mutual_exchange(c, first.handle(), a, w_a, second.handle(), b, w_b, kernel,
                                           scalar(alpha), scalar(beta), out_a, out_b);
    });
    const Values u_a = first.to_grid(a);
    const Values u_b = second.to_grid(b);
    expect_exchange(first, out_a, alpha, beta, u_a, u_b, w_b, kernel.values);
    expect_exchange(second, out_b, alpha, beta, u_b, u_a, w_a, Formulas{s.box}.mirrored(kernel.values));
  });
}

TEST(ExchangeProperty, PairDensities) {
  each_few_bands([](Trial& t, Setting& s) {
    const Space density(s, t.one_in(3), false);
    const Space targets(s, density.real || t.one_in(3), t.one_in(2));
    const Space sources(s, density.real || t.one_in(3), t.one_in(2));
    const Index count = source_count(t);
    const Array& psi = targets.input(s.bands);
    const Array& phi = sources.input(count);
    const Array& pairs = t.result(t.dtype, {s.bands, count, density.waves.count()});
    t.run([&](psikern_context* c) {
      return psikern_to_pair_densities(c, targets.handle(), psi, sources.handle(), phi, density.handle(),
                                       pairs);
    });
    const Values u = targets.to_grid(psi);
    const Values v = sources.to_grid(phi);
    density.expect(pairs, 1, 0, Formulas{s.box, s.spins}.pair_products(u, v),
                   Setting::largest(u) * Setting::largest(v));
  });
}

TEST(ExchangeProperty, PairPotentials) {
  each_few_bands([](Trial& t, Setting& s) {
    const Space result(s, t.one_in(3), t.one_in(2));
    const Space density(s, result.real || t.one_in(3), false);
    const Space sources(s, result.real || t.one_in(3), t.one_in(2));
    const Wide alpha = result.factor();
    const Wide beta = result.factor();
    const Array& w = s.weights(t.random.integer(1, 4));
    const Array& phi = sources.weighted(w);
    const Array& pairs = t.input(t.dtype, {s.bands, w.size(), density.waves.count()});
    const Array& out = result.output(s.bands, beta);
    t.run([&](psikern_context* c) {
      return psikern_apply_pair_potentials(c, density.handle(), pairs, sources.handle(), phi, w,
                                           scalar(alpha), scalar(beta), result.handle(), out);
    });
    const Values potentials = density.to_grid(pairs);
    const Values u = sources.to_grid(phi);
    result.expect(out, alpha, beta, Formulas{s.box, s.spins}.sum_over_sources(potentials, u, w.values),
                  Setting::largest(potentials) * Setting::largest(u));
  });
}

}  // namespace
}  // namespace test
