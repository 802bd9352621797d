// Elementwise operations, reductions and gemm.
#include "property/trial.hpp"

namespace test {
namespace {

using Types = Trial::Types;

TEST(ElementwiseProperty, FillScaleAndCopy) {
  Trial::each(60, Types::any, [](Trial& t) {
    const Extents shape = t.any_shape();
    const Wide a = t.factor();
    if (t.seed % 3 == 0) {
      const Array& out = t.result(t.dtype, shape);
      t.run([&](psikern_context* c) { return psikern_fill(c, out, scalar(a)); });
      t.expect(
          out, [&](Index) { return a; }, 0);
    } else if (t.seed % 3 == 1) {
      const Array& x = t.output(t.dtype, shape);
      t.run([&](psikern_context* c) { return psikern_scale(c, x, scalar(a)); });
      t.expect(x, [&](Index i) { return a * x[i]; });
    } else {
      const Array& out = t.result(t.in_any_precision(t.either(t.dtype, t.complex_dtype)), shape);
      const Array& x = t.input_or(out, t.dtype);
      t.run([&](psikern_context* c) { return psikern_copy(c, x, out); });
      t.epsilon = 0;
      t.expect(
          out, [&](Index i) { return x[i]; }, 0);
    }
  });
}

TEST(ElementwiseProperty, ScaleRowsAndColumns) {
  Trial::each(40, Types::any, [](Trial& t) {
    const Extents shape = t.shape(2);
    const bool rows = t.one_in(2);
    const Array& matrix = t.output(t.dtype, shape);
    const Array& factors = t.input(t.either(t.dtype, t.real_dtype), {shape[rows ? 0 : 1]});
    const auto scale = rows ? psikern_scale_rows : psikern_scale_columns;
    t.run([&](psikern_context* c) { return scale(c, matrix, factors); });
    t.expect(matrix, [&](Index i) { return matrix[i] * factors[rows ? i / shape[1] : i % shape[1]]; });
  });
}

TEST(ElementwiseProperty, Diagonals) {
  Trial::each(40, Types::any, [](Trial& t) {
    const Extents shape = t.shape(t.random.integer(2, 5));
    const Index rows = shape[shape.size() - 2];
    const Index columns = shape.back();
    const Index order = std::min(rows, columns);
    const Extents batch = joined({shape.begin(), shape.end() - 2}, {order});
    if (t.one_in(2)) {
      const Array& matrices = t.input(t.dtype, shape);
      const Array& out = t.result(t.dtype, batch);
      t.run([&](psikern_context* c) { return psikern_get_diagonals(c, matrices, out); });
      t.expect(
          out, [&](Index i) { return matrices[i / order * rows * columns + i % order * (columns + 1)]; }, 0);
      return;
    }
    const Array& added = t.input(t.either(t.dtype, t.real_dtype), batch);
    const Array& matrices = t.output(t.dtype, shape);
    t.run([&](psikern_context* c) { return psikern_add_to_diagonals(c, added, matrices); });
    t.expect(matrices, [&](Index i) {
      const Index column = i % columns;
      return matrices[i] + (i / columns % rows == column ? added[i / (rows * columns) * order + column] : 0);
    });
  });
}

TEST(ElementwiseProperty, MultiplyAndDivide) {
  Trial::each(40, Types::any, [](Trial& t) {
    const Array& out = t.result(t.dtype, t.any_shape());
    const Index real = t.random.integer(0, 3);
    const Array& x = t.input_or(out, real == 0 ? t.real_dtype : t.dtype);
    const Array& y = t.input_or(out, real == 1 ? t.real_dtype : t.dtype);
    const bool divide = t.one_in(2);
    t.run([&](psikern_context* c) { return (divide ? psikern_divide : psikern_multiply)(c, x, y, out); });
    t.expect(
        out, [&](Index i) { return divide ? x[i] / y[i] : x[i] * y[i]; }, 0);
  });
}

TEST(ElementwiseProperty, LinearCombinations) {
  Trial::each(60, Types::any, [](Trial& t) {
    const int form = t.seed % 3;
    const Wide a = t.factor();
    const Wide b = form == 0 ? 1 : t.factor();
    const Array& out = form == 2 ? t.result(t.dtype, t.any_shape()) : t.output(t.dtype, t.any_shape(), b);
    const Array& x = t.input_or(out, t.dtype);
    const Array& y = form == 2 ? t.input_or(out, t.dtype) : out;
    t.run([&](psikern_context* c) {
      if (form == 0) return psikern_axpy(c, scalar(a), x, y);
      if (form == 1) return psikern_axpby(c, scalar(a), x, scalar(b), y);
      return psikern_linear_combination(c, scalar(a), x, scalar(b), y, out);
    });
    t.expect(out, [&](Index i) { return a * x[i] + b * y[i]; });
  });
}

TEST(ReduceProperty, ExtremesAndClamp) {
  Trial::each(50, Types::real, [](Trial& t) {
    const bool clamps = t.one_in(2);
    const Index rarity = t.either(3, 1000);
    const Formula draw = [&](Index) {
      if (!t.one_in(rarity)) return t.random.value<double>();
      return t.one_in(20) ? t.either(-1, 1) * HUGE_VAL : nan<double>();
    };
    const Extents shape = t.any_shape();
    const Array& x = clamps        ? t.output_of(t.dtype, shape, draw)
                     : t.one_in(2) ? t.input_of(t.dtype, shape, draw)
                                   : t.input(t.dtype, shape);
    const double lower = t.real_factor();
    const double upper = t.real_factor();
    double expected[] = {HUGE_VAL, -HUGE_VAL};
    for (const Wide value : x.values) {
      expected[0] = std::fmin(expected[0], value.real());
      expected[1] = std::fmax(expected[1], value.real());
    }
    t.epsilon = 0;
    if (t.one_in(2)) {
      const Array& found = t.result(t.in_any_precision(t.dtype), {2});
      t.run([&](psikern_context* c) {
        return clamps ? psikern_clamp_min_max(c, x, lower, upper, found) : psikern_min_max(c, x, found);
      });
      t.expect(
          found, [&](Index i) { return expected[i]; }, 0);
    } else {
      double least = 0;
      double greatest = 0;
      t.run([&](psikern_context* c) {
        return clamps ? psikern_clamp_min_max_to_host(c, x, lower, upper, &least, &greatest)
                      : psikern_min_max_to_host(c, x, &least, &greatest);
      });
      EXPECT_EQ(least, expected[0]);
      EXPECT_EQ(greatest, expected[1]);
    }
    const Formula clamped = [&](Index i) {
      return std::isnan(x[i].real()) ? x[i] : std::fmin(std::fmax(x[i].real(), lower), upper);
    };
    if (clamps) t.expect(x, clamped, 0);
  });
}

// Through one of the two forms.
void expect_total(Trial& t, int type, Wide expected, double scale,
                  const std::function<psikern_status(psikern_context*, const psikern_array*)>& to_device,
                  const std::function<psikern_status(psikern_context*, psikern_scalar*)>& to_host) {
  if (t.one_in(2)) {
    const Array& result = t.result(type, Extents(t.random.integer(0, 2), 1));
    t.run([&](psikern_context* c) { return to_device(c, result); });
    t.expect(
        result, [&](Index) { return expected; }, scale);
    return;
  }
  psikern_scalar total = {};
  t.run([&](psikern_context* c) { return to_host(c, &total); });
  EXPECT_LE(std::abs(Wide(total.re, total.im) - expected), 8 * t.epsilon * (scale + std::abs(expected)));
}

TEST(ReduceProperty, SumAndDot) {
  Trial::each(60, Types::any, [](Trial& t) {
    const int form = t.seed % 3;
    const Array& x = t.input(t.dtype, t.any_shape());
    const Array& y = form == 0 ? x : t.input(t.dtype, x.region.extents);
    std::complex<long double> sum = 0;
    for (Index i = 0; i < x.size(); ++i) sum += form == 0 ? x[i] : (form == 1 ? x[i] : conj(x[i])) * y[i];
    expect_total(
        t, t.in_any_precision(t.dtype), Wide(sum), t.summed(x.size()),
        [&](psikern_context* c, const psikern_array* out) {
          return form == 0 ? psikern_sum(c, x, out) : (form == 1 ? psikern_dot : psikern_dotc)(c, x, y, out);
        },
        [&](psikern_context* c, psikern_scalar* out) {
          if (form == 0) return psikern_sum_to_host(c, x, out);
          return (form == 1 ? psikern_dot_to_host : psikern_dotc_to_host)(c, x, y, out);
        });
  });
}

TEST(ReduceProperty, NormAtAnyMagnitude) {
  Trial::each(30, Types::any, [](Trial& t) {
    const Index range = t.real_dtype == PSIKERN_FLOAT32 ? 110 : 1000;
    const int exponent = static_cast<int>(t.random.integer(-range, range));
    const double size = std::ldexp(1, t.one_in(3) && range > 480 ? t.either(-479, 481) : exponent);
    const Array& x = t.input_of(t.dtype, t.any_shape(), [&](Index) { return size * t.random.value<Wide>(); });
    long double squares = 0;
    for (const Wide value : x.values) squares += std::norm(value / size);
    const double norm = std::sqrt(static_cast<double>(squares)) * size;
    expect_total(
        t, t.either(t.real_dtype, PSIKERN_FLOAT64), norm, size * t.summed(x.size()) / std::sqrt(x.size() + 1),
        [&](psikern_context* c, const psikern_array* out) { return psikern_norm(c, x, out); },
        [&](psikern_context* c, psikern_scalar* out) { return psikern_norm_to_host(c, x, &out->re); });
  });
}

TEST(GemmProperty, Product) {
  Trial::each(40, Types::any, [](Trial& t) {
    Extents sides = t.shape(3, 8);
    for (Index& side : sides) side = std::min<Index>(side, 300);
    const Index n = sides[1];
    const Index k = sides[2];
    const Wide alpha = t.factor();
    const Wide beta = t.factor();
    const Formula unread = [](Index) { return nan<Wide>(); };
    const Array& a =
        alpha == 0.0 ? t.input_of(t.dtype, {sides[0], k}, unread) : t.input(t.dtype, {sides[0], k});
    const Array& b = t.input(t.dtype, {k, n});
    const Array& out = t.output(t.dtype, {sides[0], n}, beta);
    t.run([&](psikern_context* c) { return psikern_gemm(c, scalar(alpha), a, b, scalar(beta), out); });
    const Formula element = [&](Index i) {
      Wide sum = 0;
      for (Index l = 0; l < k && alpha != 0.0; ++l) sum += a[i / n * k + l] * b[l * n + i % n];
      return alpha * sum + beta * out[i];
    };
    t.expect(out, element, running_sum(k));
  });
}

}  // namespace
}  // namespace test
