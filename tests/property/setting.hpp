// What the property tests of the plane-wave operators share.
#pragma once

#include "planewave/scenario.hpp"
#include "property/trial.hpp"
#include "support/seeds.hpp"

namespace test {

constexpr int wave_cases = 16;

// A grid, and bands on it. On a GPU each grid is a compilation, so a few hundred seeds share two of them, and
// only the second meets spheres beyond its bound.
struct Setting {
  Setting(Trial& trial, bool spinors, Index most_bands) : t(trial), spins(spinors ? 2 : 1) {
    const Extents drawn = t.shape(4, 1 / static_cast<double>(spins));
    bands = std::min<Index>(drawn[3], 600);
    for (int axis = 0; axis < 3; ++axis) box[axis] = std::clamp<Index>(drawn[axis], 1, 130);
    if (on_cuda()) take_from_pool(product(drawn));
    if (bands > most_bands) bands = 1 + bands % most_bands;
    options.precision =
        t.dtype == PSIKERN_COMPLEX64 ? psikern::precision::float32 : psikern::precision::float64;
    if (!on_cuda()) options.first_axis_fastest = t.one_in(2);
    options.never_compile = t.one_in(6);
    options.single_transforms = !on_cuda() && t.dtype == PSIKERN_COMPLEX128 && t.one_in(4);
    if (options.single_transforms) t.epsilon = epsilon<float>;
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

  const Array& weights(Index count) {
    return t.input_of(t.either(t.real_dtype, PSIKERN_FLOAT64), {count},
                      [&](Index) { return t.one_in(4) ? 0 : t.random.value<double>(); });
  }

  // Sometimes with NaN in the bands of weight zero.
  const Array& weighted(const Waves& sphere, const Array& w) {
    if (t.one_in(2)) return t.input(t.dtype, on(sphere));
    return t.input_of(t.dtype, on(sphere), [&](Index i) {
      return w[i / (spins * sphere.count())] == 0.0 ? nan<Wide>() : t.random.value<Wide>();
    });
  }

  // On a gamma sphere they are real at G = 0.
  const Array& bands_to_add_to(const Waves& sphere, const Extents& extents) {
    const Values values = real_at_origin(sphere, t.random.values<Wide>(product(extents)));
    return t.output_of(t.dtype, extents, [&](Index i) { return values[i]; });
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

inline void each_setting(Index spinor_odds, const std::function<void(Trial&, Setting&)>& body,
                         Index most_bands = 604) {
  Trial::each(wave_cases, Trial::Types::complex, [&](Trial& t) {
    Setting setting(t, t.one_in(spinor_odds), most_bands);
    SCOPED_TRACE(testing::Message() << "box " << testing::PrintToString(setting.box)
                                    << ", first axis fastest " << setting.options.first_axis_fastest
                                    << ", single transforms " << setting.options.single_transforms);
    body(t, setting);
  });
}

}  // namespace test
