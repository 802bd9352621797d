// The operators at the sizes where their paths change, and as hosts use them. The property tests draw the
// rest.
#include "atoms/reference.hpp"
#include "support/backend.hpp"
#include "support/placed.hpp"

namespace test {
namespace {

template <class T>
std::vector<Wide> widened(const std::vector<T>& values) {
  return {values.begin(), values.end()};
}

std::vector<Wide> combined(Wide alpha, std::vector<Wide> x, Wide beta, const std::vector<Wide>& y) {
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = alpha * x[i] + beta * y[i];
  return x;
}

// T is the type of the bands, and P that of their projections.
template <class T, class P>
void check_both_ways(Index bands, Index spins, Index atoms, Index waves,
                     const std::vector<Layout>& layouts = {std::begin(all_layouts), std::end(all_layouts)}) {
  Random random(bands);
  psikern::atoms_options options;
  options.gamma = !is_complex<P>;
  if (!options.gamma) options.k = {0.25, -0.125, 0.5};
  const Crystal crystal(random, {18, 0, 5}, atoms, waves, options);
  std::vector<T> forms = random.values<T>(crystal.forms_count * waves);
  // Channels that are real or imaginary, as physical ones are, or zero.
  for (Index i = 0; i < 17 * waves; ++i)
    forms[i] = narrow<T>(Wide(forms[i].real()) * (i < 10 * waves   ? Wide(1)
                                                  : i < 16 * waves ? Wide(0, 1)
                                                                   : 0));
  const std::vector<T> psi = random.values<T>(bands * spins * waves);
  const std::vector<P> projections = random.values<P>(bands * spins * crystal.projectors);
  const Wide alpha = narrow<P>({0.5, -1}), beta = narrow<P>({-2, 0.25});
  const auto projected = combined(alpha, crystal.project(widened(forms), widened(psi), bands * spins), beta,
                                  widened(projections));
  const auto expanded = combined(alpha, crystal.expand(widened(forms), widened(projections), bands * spins),
                                 beta, widened(psi));
  for (const Index limit : {0, 600000}) {
    psikern::context ctx = make_context({limit});
    const psikern::atoms plan = crystal.plan(ctx);
    for (const Layout layout : layouts) {
      SCOPED_TRACE(testing::Message()
                   << bands << " bands, limit " << limit << ", layout " << static_cast<int>(layout));
      Placed<T> f(ctx, {crystal.forms_count, waves}, forms, layout);
      Placed<T> in(ctx, {bands, spins, waves}, psi, layout), out(ctx, {bands, spins, waves}, psi, layout);
      Placed<P> given(ctx, {bands, spins, crystal.projectors}, projections, layout);
      psikern::expand(ctx, plan, f, given, out, {alpha, beta});
      psikern::project(ctx, plan, f, in, given, {alpha, beta});
      // Sums of thousands of terms get the same allowance in either direction.
      EXPECT_TRUE(close(out.read(), expanded, (crystal.projectors > 2000 ? 64 : 16) * epsilon<T>));
      EXPECT_TRUE(close(given.read(), projected, 64 * epsilon<T>));
    }
    EXPECT_TRUE(limit == 0 || ctx.info().scratch_bytes <= limit);
  }
}

TEST(Projectors, MatchStoredOnesForFewBands) {
  for (const Index bands : {1, 2, 3, 7}) check_both_ways<Wide, Wide>(bands, 1, 9, 1100);
  check_both_ways<Wide, double>(3, 1, 9, 1100);
  check_both_ways<std::complex<float>, std::complex<float>>(2, 2, 40, 1100);
}

TEST(Projectors, MatchStoredOnesForManyBands) {
  check_both_ways<Wide, Wide>(133, 1, 9, 333);
  check_both_ways<Wide, Wide>(19, 2, 21, 601);
  check_both_ways<Wide, double>(70, 1, 9, 601);
  check_both_ways<std::complex<float>, std::complex<float>>(17, 2, 9, 601);
  check_both_ways<std::complex<float>, float>(40, 1, 9, 601);
}

// A GPU then multiplies the forms into the bands, and takes the phases alone for its matrix product.
TEST(Projectors, MatchStoredOnesForManyAtoms) {
  const std::vector<Layout> two = {all_layouts[0], all_layouts[3]};
  check_both_ways<Wide, Wide>(3, 2, 500, 1500, two);
  check_both_ways<Wide, double>(5, 1, 500, 1500, two);
  check_both_ways<std::complex<float>, std::complex<float>>(5, 1, 500, 1500, two);
  check_both_ways<std::complex<float>, float>(5, 1, 500, 1500, two);
}

// Only one rank has G = 0, and one has nothing.
TEST(Projectors, AddUpOverRanksThatShareThePlaneWaves) {
  psikern::context ctx = make_context();
  Random random(2);
  psikern::atoms_options options;
  options.gamma = true;
  Crystal whole(random, {4, 8}, 5, 90, options);
  for (Index g = 0; g < 90; ++g) whole.miller[3 * g] = static_cast<int>(g) + 1;
  std::fill_n(whole.miller.begin() + 150, 3, 0);
  const std::vector<Wide> forms = random.values<Wide>(whole.forms_count * 90),
                          psi = random.values<Wide>(Index{2} * 90);
  Placed<Wide> f(ctx, {whole.forms_count, 90}, forms), bands(ctx, {2, 90}, psi);
  Placed<double> sums(ctx, {2, whole.projectors}, std::vector(2 * whole.projectors, nan<double>()));
  double beta = 0;
  for (const auto& [first, count] : {std::pair<Index, Index>{0, 0}, {0, 40}, {40, 50}}) {
    Crystal part = whole;
    part.waves = count;
    part.miller.erase(part.miller.begin(), part.miller.begin() + 3 * first);
    psikern::project(ctx, part.plan(ctx), f.view().slice(1, first, count),
                     bands.view().slice(1, first, count), sums, {1.0, std::exchange(beta, 1)});
  }
  EXPECT_TRUE(close(sums.read(), whole.project(forms, psi, 2), 1e-14));
}

TEST(DensityMatrices, OfASpinAlongYHaveThatMagnetisation) {
  psikern::context ctx = make_context();
  Random random(3);
  const Crystal crystal(random, {1}, 1, 1);
  Placed<double> matrices(ctx, {4, 1, 1, 1}, {0, 0, 0, 0});
  psikern::accumulate_density_matrices(ctx, crystal.plan(ctx), Placed<Wide>(ctx, {1, 2, 1}, {1, {0, 1}}),
                                       Placed<double>(ctx, 1, {1}), matrices);
  EXPECT_EQ(matrices.read(), (std::vector<double>{2, 0, 2, 0}));
}

// At G = 0 only L = 0 is left, and the harmonics are orthonormal.
TEST(Augmentation, GivesTheOverlapFromAConstantPotential) {
  psikern::context ctx = make_context();
  const psikern::atoms atoms(ctx, psikern::view(std::array{0.1, 0.2, 0.3}.data(), {1, 3}), std::vector{1},
                             std::vector{3}, psikern::view(std::array{1, 0, 0, 0, 0, 0}.data(), {2, 3}),
                             {{}, true, false, 1});
  const std::vector<int> labels = {1, 1, 0, 2, 1, 0, 2, 1, 1};
  std::vector<double> tables(Index{3} * 3 * 4);
  for (int i = 0; i < 12; ++i) tables[i] = 1 + (i >> 2);
  const psikern::augmentation plan(atoms, {9, 0, 0, 0, 9, 0, 0, 0, 9}, psikern::view(labels.data(), {3, 3}),
                                   psikern::view(tables.data(), {1, 3, 3, 4}), 1,
                                   {psikern::interpolation::cubic, std::vector{1, -1, 1}, 1});
  Placed<double> q(ctx, {1, 3, 3}, std::vector(9, nan<double>()));
  psikern::integrate_augmentation(ctx, plan, Placed<Wide>(ctx, 2, {0, 1}), q, {4 * half_turn});
  EXPECT_TRUE(close(q.read(), std::vector<double>{1, -2, 0, -2, 3, 0, 0, 0, 3}, 1e-15));
}

// Long enough for many blocks of multipoles. The plan of the atoms ends first.
TEST(Augmentation, MatchesTheAdditionTheoremOnALongList) {
  Random random(4);
  constexpr Index waves = 2500, n = 7;
  const Crystal crystal(random, {7, 3}, 3, waves, {{0.5, 0, 0.25}});
  const Charges charges(random, crystal, 2, psikern::interpolation::cubic);
  const std::vector<Wide> q = charges.functions(crystal, n), v = random.values<Wide>(waves);
  const std::vector<double> matrices = random.values<double>(3 * n * n);
  std::vector<Wide> density = v;
  std::vector<double> integrals = matrices;
  for (Index at = 0; at < 3 * n * n * waves; ++at) {
    density[at % waves] += 2 * matrices[at / waves] * q[at];
    integrals[at / waves] += 3 * (std::conj(q[at]) * v[at % waves]).real();
  }
  for (const Index limit : {0, 1500000}) {
    psikern::context ctx = make_context({limit});
    const psikern::augmentation plan = charges.plan(crystal.plan(ctx));
    Placed<Wide> rho(ctx, waves, v);
    Placed<double> m(ctx, {3, n, n}, matrices);
    psikern::accumulate_augmentation(ctx, plan, m, rho, 2.0);
    psikern::integrate_augmentation(ctx, plan, Placed<Wide>(ctx, waves, v), m, {3.0, 1.0});
    EXPECT_TRUE(close(rho.read(), density, 1e-14));
    EXPECT_TRUE(close(m.read(), integrals, 1e-14));
  }
}

}  // namespace
}  // namespace test
