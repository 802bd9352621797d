// Every operation against its formula, in every type and layout.
#include "psikern/elementwise.hpp"

#include "support/sweep.hpp"

namespace {

using test::Index;
using test::Operand;
using test::Sweep;
using test::Wide;

void sweep(const std::function<void(Sweep&)>& body) { Sweep::run({{}, {1031}, {3, 5, 37}}, body); }

TEST(Elementwise, FillsAndScales) {
  sweep([](Sweep& s) {
    const Operand x = s.output(s.dtype);
    const Wide a = s.factor();
    psikern::scale(s.ctx, x, a);
    psikern::scale(s.ctx, x, -0.75);
    EXPECT_TRUE(s.holds(x, [&](Index i) { return -0.75 * a * x[i]; }));
    psikern::fill(s.ctx, x, a);
    EXPECT_EQ(x.read(), test::Values(x.initial.size(), a));
  });
}

TEST(Elementwise, CopiesWithAChangeOfPrecision) {
  Sweep::run({{3, 277}}, [](Sweep& s) {
    const Operand x = s.input(s.dtype);
    for (const int type : {PSIKERN_FLOAT32, PSIKERN_FLOAT64, PSIKERN_COMPLEX64, PSIKERN_COMPLEX128}) {
      if (s.dtype != s.real_dtype && (type == PSIKERN_FLOAT32 || type == PSIKERN_FLOAT64)) continue;
      const Operand out = s.output(type);
      psikern::copy(s.ctx, x, out);
      if (type == PSIKERN_FLOAT32 || type == PSIKERN_COMPLEX64) {
        EXPECT_TRUE(test::close(out.read(), x.initial, test::epsilon<float> / 2));
      } else {
        EXPECT_EQ(out.read(), x.initial);
      }
    }
  });
}

TEST(Elementwise, MultipliesAndDivides) {
  sweep([](Sweep& s) {
    const Operand x = s.input(s.dtype);
    const Operand out = s.output(s.dtype);
    for (const int type : {s.dtype, s.real_dtype}) {
      const Operand y = s.input(type);
      psikern::multiply(s.ctx, x, y, out);
      EXPECT_TRUE(s.holds(out, [&](Index i) { return x[i] * y[i]; }));
      psikern::divide(s.ctx, x, y, out);
      EXPECT_TRUE(s.holds(out, [&](Index i) { return x[i] / y[i]; }));
      psikern::divide(s.ctx, y, x, out);
      EXPECT_TRUE(s.holds(out, [&](Index i) { return y[i] / x[i]; }));
      psikern::multiply(s.ctx, y, out, out);
      EXPECT_TRUE(s.holds(out, [&](Index i) { return y[i] * y[i] / x[i]; }));
    }
  });
}

TEST(Elementwise, CombinesLinearlyAlsoOntoAnInput) {
  sweep([](Sweep& s) {
    const Operand x = s.input(s.dtype);
    const Operand y = s.input(s.dtype);
    const Operand out = s.output(s.dtype);
    const Wide b = s.factor();
    for (const Wide a : {s.factor(), Wide(0.5)}) {
      psikern::linear_combination(s.ctx, a, x, b, y, out);
      EXPECT_TRUE(s.holds(
          out, [&](Index i) { return a * x[i] + b * y[i]; }, 2));
      psikern::axpby(s.ctx, a, x, 0, out);
      psikern::axpy(s.ctx, a, y, out);
      EXPECT_TRUE(s.holds(
          out, [&](Index i) { return a * (x[i] + y[i]); }, 2));
      psikern::axpby(s.ctx, -a, y, 2, out);
      psikern::linear_combination(s.ctx, 0.5, out, 0.25, out, out);
      EXPECT_TRUE(s.holds(
          out, [&](Index i) { return 0.75 * a * (2.0 * x[i] + y[i]); }, 4));
    }
  });
}

void scales_rows_and_columns(Sweep& s) {
  const Index columns = s.shape[1];
  for (const int type : {s.dtype, s.real_dtype}) {
    const Operand matrix = s.output(s.dtype);
    const Operand left = s.input(type, {s.shape[0]});
    const Operand right = s.input(type, {columns});
    psikern::scale_rows(s.ctx, matrix, left);
    psikern::scale_columns(s.ctx, matrix, right);
    EXPECT_TRUE(s.holds(matrix, [&](Index i) { return left[i / columns] * matrix[i] * right[i % columns]; }));
  }
}

TEST(Elementwise, ScalesRowsAndColumns) {
  Sweep::run({{1, 5}, {19, 1}, {33, 70}, {3, 601}, {0, 4}, {4, 0}}, scales_rows_and_columns);
}

TEST(Elementwise, ScalesALargeNumberOfColumns) { Sweep::run({{2, 70000}}, scales_rows_and_columns); }

void gets_and_adds_to_diagonals(Sweep& s) {
  const Index rows = s.shape[s.shape.size() - 2];
  const Index columns = s.shape.back();
  const Index order = std::min(rows, columns);
  test::Extents extents(s.shape.begin(), s.shape.end() - 1);
  extents.back() = order;

  const Operand from = s.input(s.dtype);
  const Operand diagonals = s.output(s.dtype, extents);
  psikern::get_diagonals(s.ctx, from, diagonals);
  EXPECT_TRUE(s.holds(diagonals,
                      [&](Index i) { return from[i / order * rows * columns + i % order * (columns + 1)]; }));

  const Operand matrices = s.output(s.dtype);
  const Operand same = s.input(s.dtype, extents);
  const Operand real = s.input(s.real_dtype, extents);
  psikern::add_to_diagonals(s.ctx, same, matrices);
  psikern::add_to_diagonals(s.ctx, real, matrices);
  EXPECT_TRUE(s.holds(matrices, [&](Index i) {
    const Index at = i / (rows * columns) * order + i % columns;
    return i / columns % rows == i % columns ? matrices[i] + same[at] + real[at] : matrices[i];
  }));
}

TEST(Diagonals, AreTakenAndAddedTo) {
  Sweep::run({{5, 5}, {3, 1, 4}, {2, 3, 7, 4}, {7, 18, 21}, {0, 3, 3}}, gets_and_adds_to_diagonals);
}

TEST(Diagonals, OfALargeBatch) { Sweep::run({{70000, 2, 1}}, gets_and_adds_to_diagonals); }

TEST(Elementwise, WalksManyAxesThatCannotBeMerged) {
  Sweep::run({{2, 3, 2, 2, 3, 2, 2, 3}}, [](Sweep& s) {
    const Operand x = s.input(s.dtype);
    const Operand y = s.output(s.dtype);
    psikern::axpy(s.ctx, 2, x, y);
    EXPECT_TRUE(s.holds(y, [&](Index i) { return y[i] + 2.0 * x[i]; }));
  });
}

}  // namespace
