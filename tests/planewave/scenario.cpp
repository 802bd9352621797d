#include "planewave/scenario.hpp"

#include "planewave/exchange_checker.hpp"

namespace test {
namespace {

using psikern::kernel;

// The operators that take one band at a time.
class Checker : Rig {
 public:
  explicit Checker(const Scenario& scenario)
      : Rig(scenario), formulas_{s_.box, s_.spins}, psi_(random_array(Kind::complex, on(waves_, s_.bands))) {}

  void to_grid() {
    const Values expected = sum_waves(waves_, conjugate(psi_.values));
    for (const Kind kind : {Kind::complex, Kind::real}) {
      if (kind == Kind::real && !s_.gamma) continue;
      const Operand out = old_fields(kind, s_.bands, {});
      psikern::to_grid(ctx_, sphere_, psi_.conjugated(), out.descriptor);
      expect(out, expected);
    }
  }

  void to_sphere() {
    for (const Kind kind : {Kind::complex, Kind::real}) {
      const Operand fields = random_field(kind, bands_of(s_.bands));
      const Operand out = old_bands(waves_, s_.bands, {});
      psikern::to_sphere(ctx_, sphere_, fields.conjugated(), out.descriptor);
      expect(out, project_on_waves(waves_, conjugate(fields.values)));
    }
  }

  void scaled_to_grid() {
    for_scalings([&](Kind kind, const psikern::transform_options& options, const Values& diagonal) {
      if (kind == Kind::real && !s_.gamma) return;
      const psikern::factors by = {options.alpha, options.beta};
      const Operand out = old_fields(kind, s_.bands, by);
      psikern::to_grid_scaled(ctx_, sphere_, psi_.conjugated(), out.descriptor, options);
      expect_update(out, by, sum_waves(waves_, times_diagonal(diagonal, conjugate(psi_.values))));
    });
  }

  void scaled_to_sphere() {
    for_scalings([&](Kind kind, const psikern::transform_options& options, const Values& diagonal) {
      const psikern::factors by = {options.alpha, options.beta};
      const Operand fields = random_field(kind, bands_of(s_.bands));
      const Operand out = old_bands(waves_, s_.bands, by);
      psikern::to_sphere_scaled(ctx_, sphere_, fields.conjugated(), out.descriptor, options);
      expect_update(out, by, times_diagonal(diagonal, project_on_waves(waves_, conjugate(fields.values))));
    });
  }

  void density(Index components) {
    const Values u = sum_waves(waves_, psi_.values);
    for (const bool wide : precisions_of_sums()) {
      const Operand weights = random_weights(s_.bands, wide);
      const Operand rho = random_field(Kind::real, {components}, wide);
      psikern::accumulate_density(ctx_, sphere_, weighted_only(waves_, psi_, weights).descriptor,
                                  weights.descriptor, rho.descriptor);
      expect(rho, formulas_.plus_density(rho.values, weights.values, u));
    }
  }

  void kinetic_density(Index components) {
    for (const bool wide : precisions_of_sums()) {
      const Operand q = wavevectors();
      const Operand weights = random_weights(s_.bands, wide);
      const Operand tau = random_field(Kind::real, axis_of(components), wide);
      psikern::accumulate_kinetic_density(ctx_, sphere_, weighted_only(waves_, psi_, weights).conjugated(),
                                          q.descriptor, weights.descriptor, tau.descriptor);
      expect(tau, formulas_.plus_kinetic_density(tau.values, weights.values, waves_, q.values,
                                                 conjugate(psi_.values)));
    }
  }

  void pair_density() {
    const Waves others = make_waves(s_.box, Outline::ragged, false, random_);
    const Operand b = random_array(Kind::complex, on(others, s_.bands));
    const Values left = sum_waves(waves_, psi_.values);
    const Values right = sum_waves(others, b.values);
    for (const bool wide : precisions_of_sums()) {
      const Operand weights = random_weights(s_.bands, wide);
      const Operand rho = random_field(Kind::complex, {}, wide);
      Values expected = rho.values;
      for (Index i = 0; i < s_.bands * s_.spins * points_; ++i)
        expected[i % points_] += weights.values[i / (s_.spins * points_)] * left[i] * std::conj(right[i]);
      psikern::accumulate_pair_density(ctx_, sphere_, psi_.descriptor, make_sphere(grid_, others),
                                       weighted_only(others, b, weights).descriptor, weights.descriptor,
                                       rho.descriptor);
      expect(rho, expected);
    }
  }

  void potential(Kind kind, Index components, bool scaled = false) {
    const Operand v = random_field(kind, {components});
    const Values product = formulas_.times_potential(conjugate(v.values), sum_waves(waves_, psi_.values));

    const bool stays_real = s_.gamma && kind == Kind::real && components == 1;
    const Waves others = make_waves(s_.box, Outline::ragged,
                                    stays_real && s_.seed % 2 == 1 && s_.outline != Outline::ball, random_);
    const psikern::factors anew = {scaled ? some_factors(others.gamma).alpha : 1.0};
    const Operand fresh = old_bands(others, s_.bands, anew);
    psikern::apply_potential(ctx_, sphere_, v.conjugated(), psi_.descriptor, fresh.descriptor,
                             {std::nullopt, 0.0, make_sphere(grid_, others), anew.alpha});
    expect_update(fresh, anew, project_on_waves(others, product));
    if (s_.gamma && !stays_real) return;

    const Values here = project_on_waves(waves_, product);
    const Operand kinetic = random_array(Kind::real, {waves_.count()});
    const Wide alpha = scaled ? Wide(-0.75, s_.gamma ? 0 : 0.5) : 1;
    const Wide beta(0.5, s_.gamma ? 0 : -0.25);
    for (const Operand& out : {random_array(Kind::complex, on(waves_, s_.bands)), psi_}) {
      Values expected = times_diagonal(kinetic.values, psi_.values);
      for (std::size_t i = 0; i < expected.size(); ++i)
        expected[i] = beta * out.values[i] + alpha * (expected[i] + here[i]);
      psikern::apply_potential(ctx_, sphere_, v.conjugated(), psi_.descriptor, out.descriptor,
                               {kinetic.descriptor, beta, std::nullopt, alpha});
      expect(out, real_at_origin(waves_, expected));
    }
  }

  void kinetic_potential(Kind kind, Index components) {
    const Operand v = random_field(kind, axis_of(components));
    const Operand q = wavevectors();
    const Values bands = real_at_origin(waves_, psi_.values);
    const Values expected = formulas_.kinetic_potential(conjugate(v.values), waves_, q.values, bands);
    for (const psikern::factors& by : {psikern::factors{}, some_factors(s_.gamma)}) {
      for (const bool in_place : {false, true}) {
        const Operand out =
            in_place ? array(Kind::complex, on(waves_, s_.bands), bands) : old_bands(waves_, s_.bands, by);
        psikern::apply_kinetic_potential(ctx_, sphere_, v.conjugated(), q.descriptor,
                                         (in_place ? out : psi_).descriptor, out.descriptor, by);
        expect_update(out, by, expected);
      }
    }
  }

 private:
  std::vector<bool> precisions_of_sums() const {
    return single() ? std::vector{false, true} : std::vector{true};
  }

  // A single component need not have an axis.
  psikern::shape axis_of(Index components) {
    return components == 1 && coin() ? psikern::shape{} : psikern::shape{components};
  }

  Operand weighted_only(const Waves& waves, const Operand& bands, const Operand& weights) {
    return array(Kind::complex, on(waves, s_.bands), without_unweighted(bands.values, weights.values));
  }

  Operand wavevectors() {
    const Values values = random_wavevectors(waves_, random_);
    return array(Kind::real, {waves_.count(), 3}, values, coin());
  }

  // body(kind of field, options, diagonal) with no diagonal, a real one and beta = 0, and a complex one.
  template <class Body>
  void for_scalings(Body body) {
    for (const Kind kind : {Kind::complex, Kind::real}) {
      const auto [alpha, beta] = some_factors(s_.gamma && kind == Kind::real);
      body(kind, {alpha, beta}, {1.0});
      const Operand real = random_array(Kind::real, {waves_.count()}, coin());
      body(kind, {alpha, 0.0, real.descriptor}, real.values);
      const Values values = real_at_origin(waves_, random_.values<Wide>(waves_.count()));
      const Operand complex = array(Kind::complex, {waves_.count()}, values, coin());
      body(kind, {1.0, beta, complex.conjugated()}, conjugate(complex.values));
    }
  }

  Formulas formulas_;
  Operand psi_;
};

void check_exchange(Scenario scenario, bool gamma, Index spins) {
  scenario.gamma = gamma;
  scenario.spins = spins;
  check(CallForm::exchange, scenario);
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Scenario& s) {
  return stream << "box " << s.box[0] << "x" << s.box[1] << "x" << s.box[2] << ", outline "
                << static_cast<int>(s.outline) << ", gamma " << s.gamma << ", bands " << s.bands << ", spins "
                << s.spins << ", sources " << s.sources << ", support " << static_cast<int>(s.support)
                << ", layout " << static_cast<int>(s.layout) << ", fields " << static_cast<int>(s.fields)
                << ", precision " << static_cast<int>(s.grid.precision) << ", scratch limit "
                << s.context.scratch_limit << ", threads " << s.threads << ", seed " << s.seed;
}

psikern::sphere make_sphere(const psikern::grid& grid, const Waves& waves) {
  const auto* const indices = reinterpret_cast<const Index*>(waves.miller.data());
  return {grid, psikern::view(indices, {waves.count(), 3}), {waves.gamma}};
}

void check(kernel which, const Scenario& scenario) {
  SCOPED_TRACE(testing::Message() << "kernel " << static_cast<int>(which) << ", " << scenario);
  switch (which) {
    case kernel::to_grid:
      return Checker(scenario).to_grid();
    case kernel::to_sphere:
      return Checker(scenario).to_sphere();
    case kernel::density:
      return Checker(scenario).density(1);
    case kernel::spinor_density:
      return Checker(scenario).density(4);
    case kernel::pair_density:
      return Checker(scenario).pair_density();
    case kernel::potential:
      return Checker(scenario).potential(Kind::real, 1);
    case kernel::complex_potential:
      return Checker(scenario).potential(Kind::complex, 1);
    case kernel::spinor_potential:
      return Checker(scenario).potential(Kind::real, 4);
    case kernel::exchange:
      return check_exchange(scenario, false, 1);
    case kernel::gamma_exchange:
      return check_exchange(scenario, true, 1);
    case kernel::spinor_exchange:
      return check_exchange(scenario, scenario.gamma, 2);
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

void check(CallForm form, const Scenario& scenario) {
  SCOPED_TRACE(testing::Message() << "form " << static_cast<int>(form) << ", " << scenario);
  const bool spinors = scenario.spins == 2;
  switch (form) {
    case CallForm::scaled_to_grid:
      return Checker(scenario).scaled_to_grid();
    case CallForm::scaled_to_sphere:
      return Checker(scenario).scaled_to_sphere();
    case CallForm::scaled_potential:
      Checker(scenario).potential(Kind::real, 1, true);
      return Checker(scenario).potential(spinors ? Kind::real : Kind::complex, spinors ? 4 : 1, true);
    case CallForm::kinetic_density:
      if (spinors) Checker(scenario).kinetic_density(4);
      return Checker(scenario).kinetic_density(1);
    case CallForm::kinetic_potential:
      if (!scenario.gamma)
        Checker(scenario).kinetic_potential(spinors ? Kind::real : Kind::complex, spinors ? 4 : 1);
      return Checker(scenario).kinetic_potential(Kind::real, 1);
    case CallForm::exchange:
      return ExchangeChecker(scenario).from_spheres();
    case CallForm::exchange_from_fields:
      return ExchangeChecker(scenario).from_fields();
    case CallForm::accumulated_exchange:
      return ExchangeChecker(scenario).accumulated();
    case CallForm::symmetric_exchange:
      return ExchangeChecker(scenario).symmetric();
    case CallForm::mutual_exchange:
      return ExchangeChecker(scenario).mutual();
    case CallForm::pair_densities:
      return ExchangeChecker(scenario).pair_densities();
    case CallForm::pair_potentials:
      return ExchangeChecker(scenario).pair_potentials();
  }
}

}  // namespace test
