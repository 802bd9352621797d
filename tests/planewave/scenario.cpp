#include "planewave/scenario.hpp"

#include <memory>

namespace test {
namespace {

using psikern::kernel;

// An array of any floating type, whose values are given and read in double precision.
struct Operand {
  Values values;  // as rounded
  psikern_array descriptor;
  std::function<Values()> read;

  psikern_array conjugated() const {
    psikern_array result = descriptor;
    result.flags = PSIKERN_CONJUGATED;
    return result;
  }
};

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

Values conjugate(Values values) {
  for (Wide& value : values) value = std::conj(value);
  return values;
}

enum class Kind { real, complex };

class Checker {
 public:
  explicit Checker(const Scenario& scenario)
      : s_(scenario),
        random_(s_.seed),
        ctx_(make_context(memory_.added_to(s_.context), s_.threads)),
        grid_(adapted({ctx_, s_.box, s_.grid})),
        waves_(make_waves(s_.box, s_.outline, s_.gamma, random_)),
        sphere_(make_sphere(grid_, waves_)),
        points_(waves_.points()),
        psi_(random_array(Kind::complex, with_bands({waves_.count()}))) {}

  void to_grid() {
    const Values expected = sum_waves(waves_, conjugate(psi_.values));
    for (const Kind kind : {Kind::complex, Kind::real}) {
      if (kind == Kind::real && !s_.gamma) continue;
      const Operand field = array(kind, with_bands(s_.box), Values(expected.size(), nan<Wide>()));
      psikern::to_grid(ctx_, sphere_, psi_.conjugated(), field.descriptor);
      expect(field, expected);
    }
  }

  void to_sphere() {
    for (const Kind kind : {Kind::complex, Kind::real}) {
      const Operand field = random_array(kind, with_bands(s_.box));
      const Operand out =
          array(Kind::complex, with_bands({waves_.count()}), Values(psi_.values.size(), nan<Wide>()));
      psikern::to_sphere(ctx_, sphere_, field.conjugated(), out.descriptor);
      expect(out, project_on_waves(waves_, conjugate(field.values)));
    }
  }

  void density(Index components) {
    const Values u = sum_waves(waves_, psi_.values);
    for (const bool wide : precisions_of_sums()) {
      const Operand weights = random_weights(wide);
      const Operand rho = random_array(Kind::real, {components, s_.box[0], s_.box[1], s_.box[2]}, wide);
      Values expected = rho.values;
      for_points([&](Index band, Index r, Index up, Index down) {
        const double w = weights.values[band].real();
        expected[r] += w * (std::norm(u[up]) + (s_.spins == 2 ? std::norm(u[down]) : 0));
        for (int axis = 0; axis < 3 && components == 4; ++axis) {
          const auto [top, bottom] = pauli(axis, u[up], u[down]);
          expected[(axis + 1) * points_ + r] += w * (std::conj(u[up]) * top + std::conj(u[down]) * bottom);
        }
      });
      psikern::accumulate_density(ctx_, sphere_, without_unweighted(psi_, weights).descriptor,
                                  weights.descriptor, rho.descriptor);
      expect(rho, expected);
    }
  }

  void pair_density() {
    const Waves others = make_waves(s_.box, Outline::ragged, false, random_);
    const Operand b = random_array(Kind::complex, with_bands({others.count()}));
    const Values left = sum_waves(waves_, psi_.values);
    const Values right = sum_waves(others, b.values);
    for (const bool wide : precisions_of_sums()) {
      const Operand weights = random_weights(wide);
      const Operand rho = random_array(Kind::complex, s_.box, wide);
      Values expected = rho.values;
      for_points([&](Index band, Index r, Index up, Index down) {
        expected[r] += weights.values[band] * left[up] * std::conj(right[up]);
        if (s_.spins == 2) expected[r] += weights.values[band] * left[down] * std::conj(right[down]);
      });
      psikern::accumulate_pair_density(ctx_, sphere_, psi_.descriptor, make_sphere(grid_, others),
                                       without_unweighted(b, weights).descriptor, weights.descriptor,
                                       rho.descriptor);
      expect(rho, expected);
    }
  }

  void potential(Kind kind, Index components) {
    const Operand v = random_array(kind, {components, s_.box[0], s_.box[1], s_.box[2]});
    const Values product = times_potential(conjugate(v.values), sum_waves(waves_, psi_.values));

    const bool stays_real = s_.gamma && kind == Kind::real && components == 1;
    const Waves others = make_waves(s_.box, Outline::ragged,
                                    stays_real && s_.seed % 2 == 1 && s_.outline != Outline::ball, random_);
    const Values elsewhere = project_on_waves(others, product);
    const Operand fresh =
        array(Kind::complex, with_bands({others.count()}), Values(elsewhere.size(), nan<Wide>()));
    psikern::apply_potential(ctx_, sphere_, v.conjugated(), psi_.descriptor, fresh.descriptor,
                             {std::nullopt, 0.0, make_sphere(grid_, others)});
    expect(fresh, elsewhere);
    if (s_.gamma && !stays_real) return;

    const Values here = project_on_waves(waves_, product);
    const Operand kinetic = random_array(Kind::real, {waves_.count()});
    const Wide beta(0.5, s_.gamma ? 0 : -0.25);
    for (const Operand& out : {random_array(Kind::complex, with_bands({waves_.count()})), psi_}) {
      Values expected = here;
      for (std::size_t i = 0; i < expected.size(); ++i) {
        expected[i] += beta * out.values[i] + kinetic.values[i % waves_.miller.size()] * psi_.values[i];
        if (s_.gamma && waves_.miller[i % waves_.miller.size()] == Triple{}) expected[i].imag(0);
      }
      psikern::apply_potential(ctx_, sphere_, v.conjugated(), psi_.descriptor, out.descriptor,
                               {kinetic.descriptor, beta});
      expect(out, expected);
    }
  }

 private:
  static std::pair<Wide, Wide> pauli(int axis, Wide up, Wide down) {
    const Wide i(0, 1);
    if (axis == 0) return {down, up};
    if (axis == 1) return {-i * down, i * up};
    return {up, -down};
  }

  Values times_potential(const Values& v, const Values& u) const {
    Values product(u.size());
    for_points([&](Index, Index r, Index up, Index down) {
      product[up] = v[r] * u[up];
      product[down] = v[r] * u[down];
      for (int axis = 0; axis < 3 && static_cast<Index>(v.size()) > points_; ++axis) {
        const auto [top, bottom] = pauli(axis, u[up], u[down]);
        product[up] += v[(axis + 1) * points_ + r] * top;
        product[down] += v[(axis + 1) * points_ + r] * bottom;
      }
    });
    return product;
  }

  // body(band, point, position of the first spin component, position of the last)
  template <class Body>
  void for_points(Body body) const {
    for (Index band = 0; band < s_.bands; ++band) {
      for (Index r = 0; r < points_; ++r) {
        body(band, r, band * s_.spins * points_ + r, ((band + 1) * s_.spins - 1) * points_ + r);
      }
    }
  }

  psikern::grid adapted(psikern::grid grid) const {
    if (s_.adapt_grid) s_.adapt_grid(grid);
    return grid;
  }

  bool single() const { return s_.grid.precision == psikern::precision::float32; }
  std::vector<bool> precisions_of_sums() const {
    return single() ? std::vector{false, true} : std::vector{true};
  }

  psikern::shape with_bands(const psikern::shape& tail) const {
    psikern::shape extents = s_.spins == 2 ? psikern::shape{s_.bands, 2} : psikern::shape{s_.bands};
    for (int axis = 0; axis < tail.size(); ++axis) extents.push_back(tail[axis]);
    return extents;
  }

  Operand array(Kind kind, const psikern::shape& extents, const Values& values, bool wide = false) {
    const auto placer = wide || !single() ? (kind == Kind::real ? place<double> : place<Wide>)
                                          : (kind == Kind::real ? place<float> : place<std::complex<float>>);
    return placer(ctx_, extents, values, s_.layout);
  }

  Operand random_array(Kind kind, const psikern::shape& extents, bool wide = false) {
    Index count = 1;
    for (int axis = 0; axis < extents.size(); ++axis) count *= extents[axis];
    return array(kind, extents, random_.values<Wide>(count), wide);
  }

  // Of both signs, with some zeros, alone and in runs.
  Operand random_weights(bool wide) {
    Values weights = random_.values<Wide>(s_.bands);
    for (Index band = 1; band < s_.bands; ++band) {
      if (random_.integer(0, 3) == 0 || (weights[band - 1] == 0.0 && random_.integer(0, 1) == 0))
        weights[band] = 0;
    }
    random_.shuffle(weights);
    return array(Kind::real, {s_.bands}, weights, wide);
  }

  // A copy with NaN in the bands of weight zero.
  Operand without_unweighted(const Operand& bands, const Operand& weights) {
    Values values = bands.values;
    const Index per_band = static_cast<Index>(values.size()) / s_.bands;
    for (Index i = 0; i < per_band * s_.bands; ++i) {
      if (weights.values[i / per_band] == 0.0) values[i] = nan<Wide>();
    }
    return array(Kind::complex, with_bands({per_band / s_.spins}), values);
  }

  void expect(const Operand& result, const Values& expected) const {
    EXPECT_TRUE(close(result.read(), expected, 32 * (single() ? epsilon<float> : epsilon<double>)));
  }

  const Scenario& s_;
  Random random_;
  DirtyMemory memory_;
  psikern::context ctx_;
  psikern::grid grid_;
  Waves waves_;
  psikern::sphere sphere_;
  Index points_;
  Operand psi_;
};

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Scenario& s) {
  return stream << "box " << s.box[0] << "x" << s.box[1] << "x" << s.box[2] << ", outline "
                << static_cast<int>(s.outline) << ", gamma " << s.gamma << ", bands " << s.bands << ", spins "
                << s.spins << ", layout " << static_cast<int>(s.layout) << ", precision "
                << static_cast<int>(s.grid.precision) << ", threads " << s.threads << ", seed " << s.seed;
}

psikern::sphere make_sphere(const psikern::grid& grid, const Waves& waves) {
  const auto* const indices = reinterpret_cast<const Index*>(waves.miller.data());
  return {grid, psikern::view(indices, {waves.count(), 3}), {waves.gamma}};
}

void check(kernel which, const Scenario& scenario) {
  SCOPED_TRACE(testing::Message() << "kernel " << static_cast<int>(which) << ", " << scenario);
  Checker checker(scenario);
  switch (which) {
    case kernel::to_grid:
      return checker.to_grid();
    case kernel::to_sphere:
      return checker.to_sphere();
    case kernel::density:
      return checker.density(1);
    case kernel::spinor_density:
      return checker.density(4);
    case kernel::pair_density:
      return checker.pair_density();
    case kernel::potential:
      return checker.potential(Kind::real, 1);
    case kernel::complex_potential:
      return checker.potential(Kind::complex, 1);
    case kernel::spinor_potential:
      return checker.potential(Kind::real, 4);
  }
}

void check_all(const Scenario& scenario) {
  for (const kernel which : {kernel::to_grid, kernel::to_sphere, kernel::density, kernel::pair_density,
                             kernel::potential, kernel::complex_potential}) {
    check(which, scenario);
  }
  if (scenario.spins == 1) return;
  check(kernel::spinor_density, scenario);
  check(kernel::spinor_potential, scenario);
}

}  // namespace test
