// The steps of an eigensolver, and densities of bands on a grid.
#include "property/pauli.hpp"
#include "property/trial.hpp"

namespace test {
namespace {

// (band, G) or (band, spin, G), with or without a gamma point.
struct Bands {
  explicit Bands(Trial& t) : shape(t.shape(2)), count(shape[0]), waves(shape[1]), length(waves) {
    if (t.one_in(3)) {
      shape = {count, t.random.integer(1, 2), waves};
      length *= shape[1];
    }
    if ((shape.size() == 3 && shape[1] == 2) || t.one_in(2)) return;
    gamma = waves == 0 || t.one_in(3) ? Index{PSIKERN_GAMMA_ABSENT} : t.random.integer(0, waves - 1);
  }

  Wide sum(Index band, const Formula& term) const {
    std::complex<long double> total = 0;
    for (Index i = 0; i < length; ++i) {
      const Wide value = term(band * length + i);
      total += gamma == PSIKERN_GAMMA_NONE ? value : (i == gamma ? 1 : 2) * value.real();
    }
    return Wide(total);
  }

  Values norms(const Formula& psi) const {
    Values result(count);
    for (Index band = 0; band < count; ++band)
      result[band] = std::sqrt(sum(band, [&](Index i) { return std::norm(psi(i)); }).real());
    return result;
  }

  double norm_scale(const Trial& t) const { return t.summed(length) / std::sqrt(length + 1); }

  Extents shape;
  Index count, waves, length;
  Index gamma = PSIKERN_GAMMA_NONE;
};

TEST(BandsProperty, DotAndKineticEnergy) {
  Trial::each(40, Trial::Types::any, [](Trial& t) {
    const Bands b(t);
    const Array& x = t.input(t.dtype, b.shape);
    const bool dot = t.one_in(2);
    const Array& y = dot ? t.input(t.dtype, b.shape) : t.input(t.real_dtype, {b.waves}, 0);
    const Array& out =
        t.result(t.in_any_precision(dot ? t.either(t.dtype, t.real_dtype) : t.real_dtype), {b.count});
    t.run([&](psikern_context* c) {
      return dot ? psikern_band_dot(c, x, y, b.gamma, out)
                 : psikern_band_kinetic_energy(c, y, x, b.gamma, out);
    });
    const Formula term = [&](Index i) { return conj(x[i]) * (dot ? y[i] : y[i % b.waves] * x[i]); };
    t.expect(
        out, [&](Index band) { return b.sum(band, term); }, t.summed(b.length));
  });
}

TEST(BandsProperty, NormAndNormalize) {
  Trial::each(40, Trial::Types::any, [](Trial& t) {
    const Bands b(t);
    const bool divides = t.one_in(2);
    const Array& psi = divides ? t.output(t.dtype, b.shape) : t.input(t.dtype, b.shape);
    const Array& out = t.result(divides ? t.real_dtype : t.in_any_precision(t.real_dtype), {b.count});
    const auto call = divides ? psikern_band_normalize : psikern_band_norm;
    t.run([&](psikern_context* c) { return call(c, psi, b.gamma, out); });
    const Values norms = b.norms([&](Index i) { return psi[i]; });
    t.expect(
        out, [&](Index band) { return norms[band]; }, b.norm_scale(t));
    if (divides) t.expect(psi, [&](Index i) { return psi[i] / norms[i / b.length].real(); });
  });
}

TEST(BandsProperty, Residual) {
  Trial::each(30, Trial::Types::any, [](Trial& t) {
    const Bands b(t);
    const Array& out = t.result(t.dtype, b.shape);
    const Array& h = t.input_or(out, t.dtype);
    const Array& s = t.input_or(out, t.dtype);
    const Array& energies = t.input(t.real_dtype, {b.count});
    const Array& lengths = t.result(t.in_any_precision(t.real_dtype), {b.count});
    t.run(
        [&](psikern_context* c) { return psikern_band_residual(c, h, s, energies, b.gamma, out, lengths); });
    const Formula residual = [&](Index i) { return h[i] - energies[i / b.length] * s[i]; };
    const Values norms = b.norms(residual);
    t.expect(out, residual);
    t.expect(
        lengths, [&](Index band) { return norms[band]; }, b.norm_scale(t));
  });
}

TEST(BandsProperty, AxpbyAndKineticTerm) {
  Trial::each(40, Trial::Types::any, [](Trial& t) {
    const Bands b(t);
    const double kept = t.real_factor();
    const Array& y = t.output(t.dtype, b.shape, kept);
    const Array& x = t.input_or(y, t.dtype);
    if (t.one_in(2)) {
      const Array& kinetic = t.input(t.real_dtype, {b.waves}, 0);
      t.run([&](psikern_context* c) { return psikern_band_apply_kinetic(c, kinetic, x, kept, y); });
      t.expect(y, [&](Index i) { return kinetic[i % b.waves] * x[i] + kept * y[i]; });
      return;
    }
    const int type = t.either(t.dtype, t.real_dtype);
    const Array& alpha = t.input(type, {b.count});
    const Array& beta = t.input_of(type, {b.count}, [&](Index) { return kept * t.factor(); });
    t.run([&](psikern_context* c) { return psikern_band_axpby(c, alpha, x, beta, y); });
    t.expect(y, [&](Index i) { return alpha[i / b.length] * x[i] + beta[i / b.length] * y[i]; });
  });
}

TEST(BandsProperty, KineticPreconditioners) {
  Trial::each(30, Trial::Types::any, [](Trial& t) {
    const Bands b(t);
    const bool teter = t.one_in(2);
    const Array& kinetic = t.input(t.real_dtype, {b.waves}, 0);
    const Array& energies = t.input(t.real_dtype, {b.count}, 1e-6);
    const Array& r = t.output(t.dtype, b.shape);
    const auto call = teter ? psikern_band_precondition_teter : psikern_band_precondition_kinetic;
    t.run([&](psikern_context* c) { return call(c, r, kinetic, energies); });
    const Formula scaled = [&](Index i) {
      const double x = kinetic[i % b.waves].real() / energies[i / b.length].real();
      const double p = 27 + x * (18 + x * (12 + x * 8));
      return r[i] / (1 + (teter ? 16 * x * x * x * x / p : x));
    };
    t.expect(r, scaled, 0);
  });
}

TEST(BandsProperty, DiagonalPreconditioner) {
  Trial::each(20, Trial::Types::any, [](Trial& t) {
    const Bands b(t);
    const auto diagonal = [&] {
      return Extents(t.one_in(2) ? b.shape.begin() + 1 : b.shape.end() - 1, b.shape.end());
    };
    const Array& h = t.input(t.real_dtype, diagonal());
    const Array& s = t.optional_input(t.real_dtype, diagonal(), 1, 0.5);
    const Array& energies = t.input(t.real_dtype, {b.count}, -3);
    const Array& r = t.output(t.dtype, b.shape);
    t.run([&](psikern_context* c) { return psikern_band_precondition_diagonal(c, r, h, s, energies); });
    t.expect(r, [&](Index i) {
      const double x = (h[i % h.size()] - energies[i / b.length] * s[i % s.size()]).real();
      return 2.0 * r[i] / (1 + x + std::sqrt(1 + (x - 1) * (x - 1)));
    });
  });
}

// Bands on a grid of up to four axes, and their weights.
struct Weighted {
  explicit Weighted(Trial& t) : grid(t.shape(t.random.integer(1, 5))) {
    if (!t.one_in(6)) {
      bands = grid.back();
      leading = {bands};
      grid.pop_back();
    }
    points = product(grid);
    weights = &t.optional_input(t.in_any_precision(t.real_dtype), {bands}, 1);
    wide = t.one_in(2);
    if (wide) t.epsilon = epsilon<double>;
  }

  // sum_b w(b) x[i + b step] conj(y[j + b step])
  Wide sum(const Array& x, Index i, const Array& y, Index j, Index step) const {
    Wide total = 0;
    for (Index b = 0; b < bands; ++b) total += (*weights)[b].real() * x[i + b * step] * conj(y[j + b * step]);
    return total;
  }

  Extents grid, leading;
  Index bands = 1;
  Index points = 0;
  const Array* weights = nullptr;
  bool wide = false;
};

TEST(DensityProperty, Charge) {
  Trial::each(30, Trial::Types::any, [](Trial& t) {
    const Weighted w(t);
    const double factor = t.real_factor();
    const Array& psi = t.input(t.dtype, joined(w.leading, w.grid));
    const Array& rho = t.output(w.wide ? PSIKERN_FLOAT64 : t.real_dtype, w.grid);
    t.run(
        [&](psikern_context* c) { return psikern_accumulate_grid_density(c, psi, *w.weights, factor, rho); });
    t.expect(
        rho, [&](Index r) { return rho[r] + factor * w.sum(psi, r, psi, r, w.points); },
        running_sum(w.bands));
  });
}

TEST(DensityProperty, OffDiagonal) {
  Trial::each(30, Trial::Types::complex, [](Trial& t) {
    const Weighted w(t);
    const double alpha = t.real_factor();
    const double beta = t.real_factor();
    const Array& up = t.input(t.dtype, joined(w.leading, w.grid));
    const Array& down = t.input(t.dtype, joined(w.leading, w.grid));
    const Formula added = [&](Index r) {
      const Wide z = w.sum(up, r, down, r, w.points);
      return Wide(alpha * z.real(), beta * z.imag());
    };
    if (t.one_in(2)) {
      const Array& pq = t.output(w.wide ? PSIKERN_COMPLEX128 : t.dtype, w.grid);
      t.run([&](psikern_context* c) {
        return psikern_accumulate_grid_off_diagonal_complex(c, up, down, *w.weights, alpha, beta, pq);
      });
      t.expect(
          pq, [&](Index r) { return pq[r] + added(r); }, running_sum(w.bands));
      return;
    }
    const Array& p = t.output(w.wide ? PSIKERN_FLOAT64 : t.real_dtype, w.grid);
    const Array& q = t.output(p.raw.dtype, w.grid);
    t.run([&](psikern_context* c) {
      return psikern_accumulate_grid_off_diagonal(c, up, down, *w.weights, alpha, beta, p, q);
    });
    t.expect(
        p, [&](Index r) { return p[r] + added(r).real(); }, running_sum(w.bands));
    t.expect(
        q, [&](Index r) { return q[r] + added(r).imag(); }, running_sum(w.bands));
  });
}

TEST(DensityProperty, Spinor) {
  Trial::each(20, Trial::Types::complex, [](Trial& t) {
    const Weighted w(t);
    const double factor = t.real_factor();
    const Array& psi = t.input(t.dtype, joined(joined(w.leading, {2}), w.grid));
    const Array& rho = t.output(w.wide ? PSIKERN_FLOAT64 : t.real_dtype, joined({4}, w.grid));
    t.run([&](psikern_context* c) {
      return psikern_accumulate_grid_spinor_density(c, psi, *w.weights, factor, rho);
    });
    const Formula expected = [&](Index i) {
      const Index r = i % w.points;
      return rho[i] + factor * with_pauli(i / w.points, [&](Index row, Index column) {
                        return w.sum(psi, column * w.points + r, psi, row * w.points + r, 2 * w.points);
                      });
    };
    t.expect(rho, expected, 2 * running_sum(w.bands));
  });
}

}  // namespace
}  // namespace test
