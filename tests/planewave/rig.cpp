#include "planewave/rig.hpp"

#include <memory>

namespace test {
namespace {

template <class T>
Operand place(psikern::context& ctx, const psikern::shape& extents, const Values& values, Layout layout) {
  std::vector<T> typed(values.size());
  std::transform(values.begin(), values.end(), typed.begin(), narrow<T>);
  const auto placed = std::make_shared<Placed<T>>(ctx, extents, typed, layout);
  return {Values(typed.begin(), typed.end()), placed->view().descriptor(), [placed] {
            const std::vector<T> now = placed->read();
            return Values(now.begin(), now.end());
          }};
}

Index element_count(const psikern::shape& extents) {
  return std::accumulate(extents.data(), extents.data() + extents.size(), Index{1}, std::multiplies<>());
}

psikern::grid grid_of(psikern::context& ctx, const Scenario& scenario) {
  psikern::grid grid(ctx, scenario.box, scenario.grid);
  if (scenario.adapt_grid) scenario.adapt_grid(grid);
  return grid;
}

// The box in which the caller keeps a field.
Triple kept_box(const Scenario& s) {
  Triple kept = s.box;
  for (int axis = 0; axis < 3 && s.fields != Fields::box; ++axis)
    kept[axis] = std::max<Index>(kept[axis], s.grid.padded_extents[axis]);
  return kept;
}

// Where each point of `count` fields lies among the kept values.
std::vector<Index> kept_places(const Scenario& s, Index count) {
  const Triple kept = kept_box(s);
  const Triple strides = s.fields == Fields::flat && s.grid.first_axis_fastest
                             ? Triple{1, kept[0], kept[0] * kept[1]}
                             : Triple{kept[1] * kept[2], kept[2], 1};
  const Index points = element_count(s.box);
  std::vector<Index> places(count * points);
  for (Index i = 0; i < count * points; ++i) {
    const Triple r = point_of(s.box, i % points);
    places[i] = i / points * element_count(kept) + r[0] * strides[0] + r[1] * strides[1] + r[2] * strides[2];
  }
  return places;
}

}  // namespace

Values without_unweighted(Values bands, const Values& weights) {
  for (std::size_t i = 0; i < bands.size(); ++i) {
    if (weights[i / (bands.size() / weights.size())] == 0.0) bands[i] = nan<Wide>();
  }
  return bands;
}

Rig::Rig(const Scenario& scenario)
    : s_(scenario),
      random_(s_.seed),
      ctx_(make_context(memory_.added_to(s_.context), s_.threads)),
      grid_(grid_of(ctx_, s_)),
      waves_(make_waves(s_.box, s_.outline, s_.gamma, random_)),
      sphere_(make_sphere(grid_, waves_)),
      points_(waves_.points()) {}

psikern::shape Rig::bands_of(Index count) const {
  return s_.spins == 2 ? psikern::shape{count, 2} : psikern::shape{count};
}

psikern::shape Rig::on(const Waves& waves, Index count) const {
  psikern::shape extents = bands_of(count);
  extents.push_back(waves.count());
  return extents;
}

Operand Rig::array(Kind kind, const psikern::shape& extents, const Values& values, bool wide) {
  const auto placer = wide || !single() ? (kind == Kind::real ? place<double> : place<Wide>)
                                        : (kind == Kind::real ? place<float> : place<std::complex<float>>);
  return placer(ctx_, extents, values, s_.layout);
}

Operand Rig::random_array(Kind kind, const psikern::shape& extents, bool wide) {
  return array(kind, extents, random_.values<Wide>(element_count(extents)), wide);
}

Operand Rig::field(Kind kind, const psikern::shape& leading, const Values& values, bool wide) {
  const Triple kept = kept_box(s_);
  psikern::shape extents = leading;
  if (s_.fields == Fields::flat) extents.push_back(element_count(kept));
  for (int axis = 0; axis < 3 && s_.fields != Fields::flat; ++axis) extents.push_back(kept[axis]);
  if (s_.fields == Fields::box) return array(kind, extents, values, wide);

  // Large, so that reading it shows; and not NaN, so that adding to it does.
  static constexpr double padding = 1000;
  const std::vector<Index> places = kept_places(s_, element_count(leading));
  Values padded(element_count(extents), padding);
  for (std::size_t i = 0; i < places.size(); ++i) padded[places[i]] = values[i];
  const Operand whole = array(kind, extents, padded, wide);
  const auto inside = [places](Values all) {
    Values box;
    for (const Index at : places) box.push_back(std::exchange(all[at], padding));
    EXPECT_TRUE(all == Values(all.size(), padding)) << "the padding was written";
    return box;
  };
  return {inside(whole.values), whole.descriptor, [inside, read = whole.read] { return inside(read()); }};
}

Operand Rig::random_field(Kind kind, const psikern::shape& leading, bool wide) {
  return field(kind, leading, random_.values<Wide>(element_count(leading) * points_), wide);
}

Operand Rig::random_weights(Index count, bool wide) {
  Values weights = random_.values<Wide>(count);
  for (Index band = 1; band < count; ++band) {
    if (random_.integer(0, 3) == 0 || (weights[band - 1] == 0.0 && !coin())) weights[band] = 0;
  }
  random_.shuffle(weights);
  return array(Kind::real, {count}, weights, wide);
}

psikern::factors Rig::some_factors(bool real) {
  return {Wide(-0.75, real ? 0 : 0.5), Wide(0.5, real ? 0 : -0.25)};
}

Operand Rig::old_bands(const Waves& waves, Index count, const psikern::factors& by) {
  Values values = real_at_origin(waves, random_.values<Wide>(count * s_.spins * waves.count()));
  if (by.beta.re == 0 && by.beta.im == 0) values.assign(values.size(), nan<Wide>());
  return array(Kind::complex, on(waves, count), values);
}

Operand Rig::old_fields(Kind kind, Index count, const psikern::factors& by) {
  if (by.beta.re != 0 || by.beta.im != 0) return random_field(kind, bands_of(count));
  return field(kind, bands_of(count), Values(count * s_.spins * points_, nan<Wide>()));
}

void Rig::expect(const Operand& result, const Values& expected) const {
  const bool rough = single() || s_.grid.single_transforms;
  EXPECT_TRUE(close(result.read(), expected, 32 * (rough ? epsilon<float> : epsilon<double>)));
}

void Rig::expect_update(const Operand& out, const psikern::factors& by, const Values& added) const {
  const Wide alpha(by.alpha.re, by.alpha.im);
  const Wide beta(by.beta.re, by.beta.im);
  Values expected(added.size());
  for (std::size_t i = 0; i < added.size(); ++i)
    expected[i] = alpha * added[i] + (beta == 0.0 ? 0 : beta * out.values[i]);
  expect(out, expected);
}

}  // namespace test
