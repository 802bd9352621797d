// Every band-wise step against its formula, in every type and layout.
#include "psikern/bands.hpp"

#include "support/sweep.hpp"

namespace {

using psikern::gamma_origin;
using test::Index;
using test::Operand;
using test::Sweep;
using test::Wide;
using Term = std::function<Wide(Index)>;

// How the flat index of an element relates to its band and plane wave.
struct Bands {
  explicit Bands(const test::Extents& shape)
      : count(shape[0]), waves(shape.back()), length(shape.size() == 3 ? shape[1] * waves : waves) {}

  // For each band.
  test::Values sums(gamma_origin gamma, const Term& term) const {
    test::Values result;
    for (Index band = 0; band < count; ++band) {
      std::complex<long double> sum = 0;
      for (Index i = 0; i < length; ++i) {
        const Wide value = term(band * length + i);
        sum += gamma.code() == PSIKERN_GAMMA_NONE ? value : (i == gamma.code() ? 1 : 2) * value.real();
      }
      result.emplace_back(sum);
    }
    return result;
  }

  Index count, waves, length;
};

void sums(Sweep& s, gamma_origin gamma) {
  const Bands b(s.shape);
  const Operand x = s.input(s.dtype);
  const Operand y = s.input(s.dtype);
  const Operand kinetic = s.input(s.real_dtype, {b.waves}, 0);
  const Operand full = s.output(s.dtype, {b.count});
  const Operand real = s.output(s.real_dtype, {b.count});
  const double scale = 4 * std::sqrt(static_cast<double>(b.length));

  test::Values expected = b.sums(gamma, [&](Index i) { return std::conj(x[i]) * y[i]; });
  psikern::band_dot(s.ctx, x, y, full, gamma);
  EXPECT_TRUE(s.holds(
      full, [&](Index band) { return expected[band]; }, scale));
  psikern::band_dot(s.ctx, x, y, real, gamma);
  EXPECT_TRUE(s.holds(
      real, [&](Index band) { return expected[band].real(); }, scale));

  expected = b.sums(gamma, [&](Index i) { return kinetic[i % b.waves] * std::norm(x[i]); });
  psikern::band_kinetic_energy(s.ctx, kinetic, x, real, gamma);
  EXPECT_TRUE(s.holds(real, [&](Index band) { return expected[band]; }));

  expected = b.sums(gamma, [&](Index i) { return std::norm(y[i]); });
  psikern::band_norm(s.ctx, y, real, gamma);
  EXPECT_TRUE(s.holds(real, [&](Index band) { return std::sqrt(expected[band]); }));

  // In place, so that the term of G = 0 cannot be taken from the inputs.
  const Operand h = s.output(s.dtype);
  const Operand energies = s.input(s.real_dtype, {b.count});
  const Term residual = [&](Index i) { return h[i] - energies[i / b.length] * x[i]; };
  expected = b.sums(gamma, [&](Index i) { return std::norm(residual(i)); });
  psikern::band_residual(s.ctx, h, x, energies, h, real, gamma);
  EXPECT_TRUE(s.holds(h, residual));
  EXPECT_TRUE(s.holds(real, [&](Index band) { return std::sqrt(expected[band]); }));

  psikern::band_normalize(s.ctx, h, real, gamma);
  EXPECT_TRUE(s.holds(h, [&](Index i) { return residual(i) / std::sqrt(expected[i / b.length].real()); }));
}

TEST(Bands, SumOverTheWholeSphere) {
  Sweep::run({{7, 2, 301}, {37, 5}, {2, 4501}, {0, 4}, {3, 0}},
             [](Sweep& s) { sums(s, gamma_origin::none()); });
}

TEST(Bands, SumOverHalfTheSphere) {
  Sweep::run({{5, 23}, {2, 1, 4501}}, [](Sweep& s) { sums(s, gamma_origin::at(17)); });
  Sweep::run({{5, 23}}, [](Sweep& s) { sums(s, gamma_origin::absent()); });
}

TEST(Bands, SumALargeNumberOfElementsOrBands) {
  Sweep::run({{4, 12001}, {70000, 1}}, [](Sweep& s) {
    const Operand x = s.input(s.dtype);
    const Operand norms = s.output(s.real_dtype, {s.shape[0]});
    const test::Values expected =
        Bands(s.shape).sums(gamma_origin::at(0), [&](Index i) { return std::norm(x[i]); });
    psikern::band_norm(s.ctx, x, norms, gamma_origin::at(0));
    EXPECT_TRUE(s.holds(norms, [&](Index band) { return std::sqrt(expected[band]); }));
  });
}

void sweep(const std::function<void(Sweep&)>& body) { Sweep::run({{7, 2, 85}, {3, 601}, {2, 0}}, body); }

TEST(Bands, CombineAndApplyTheKineticTerm) {
  sweep([](Sweep& s) {
    const Bands b(s.shape);
    const Operand x = s.input(s.dtype);
    for (const int type : {s.dtype, s.real_dtype}) {
      const Operand y = s.output(s.dtype);
      const Operand alpha = s.input(type, {b.count});
      const Operand beta = s.input(type, {b.count});
      psikern::band_axpby(s.ctx, alpha, x, beta, y);
      EXPECT_TRUE(
          s.holds(y, [&](Index i) { return alpha[i / b.length] * x[i] + beta[i / b.length] * y[i]; }));
    }
    const Operand kinetic = s.input(s.real_dtype, {b.waves}, 0);
    const Operand h = s.output(s.dtype);
    for (const double beta : {0.5, 0.0}) {
      psikern::band_apply_kinetic(s.ctx, kinetic, x, beta, h);
      EXPECT_TRUE(s.holds(h, [&](Index i) { return kinetic[i % b.waves] * x[i] + beta * h[i]; }));
    }
  });
}

TEST(Bands, ArePreconditionedByKineticEnergy) {
  sweep([](Sweep& s) {
    const Bands b(s.shape);
    const Operand kinetic = s.input(s.real_dtype, {b.waves}, 0);
    const Operand energies = s.input(s.real_dtype, {b.count}, 0.05);
    const Operand teter = s.output(s.dtype);
    psikern::band_precondition_teter(s.ctx, teter, kinetic, energies);
    EXPECT_TRUE(s.holds(teter, [&](Index i) {
      const double x = kinetic[i % b.waves].real() / energies[i / b.length].real();
      const double p = 27 + 18 * x + 12 * x * x + 8 * x * x * x;
      return teter[i] * p / (p + 16 * x * x * x * x);
    }));
    const Operand plain = s.output(s.dtype);
    psikern::band_precondition_kinetic(s.ctx, plain, kinetic, energies);
    EXPECT_TRUE(s.holds(
        plain, [&](Index i) { return plain[i] / (1.0 + kinetic[i % b.waves] / energies[i / b.length]); }));
  });
}

TEST(Bands, ArePreconditionedByTheDiagonal) {
  sweep([](Sweep& s) {
    const Bands b(s.shape);
    const Operand h = s.input(s.real_dtype, test::Extents(s.shape.begin() + 1, s.shape.end()));
    const Operand overlap = s.input(s.real_dtype, {b.waves}, 0.5);
    const Operand energies = s.input(s.real_dtype, {b.count}, -3);
    for (const bool has_overlap : {false, true}) {
      const Operand r = s.output(s.dtype);
      if (has_overlap) {
        psikern::band_precondition_diagonal(s.ctx, r, h, overlap, energies);
      } else {
        psikern::band_precondition_diagonal(s.ctx, r, h, energies);
      }
      EXPECT_TRUE(s.holds(r, [&](Index i) {
        const double x =
            (h[i % b.length] - energies[i / b.length] * (has_overlap ? overlap[i % b.waves] : 1)).real();
        return r[i] / ((1 + x + std::sqrt(1 + (x - 1) * (x - 1))) / 2);
      }));
    }
  });
}

}  // namespace
