#include "symmetry/group.hpp"

#include <cmath>
#include <map>

namespace psk::symmetry {
namespace {

// Six printed digits err by 5e-7, and a product of operations adds up a dozen such errors.
constexpr double tolerance = 5e-5;

// Keeps determinants and products far from overflow.
constexpr Index max_rotation_entry = Index{1} << 15;

constexpr Matrix<Index> identity = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

template <class T, class U>
auto product(const Matrix<T>& a, const Matrix<U>& b) {
  using V = decltype(T{} * U{});
  Matrix<V> result = {};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      for (int k = 0; k < 3; ++k) result[i][j] += static_cast<V>(a[i][k]) * static_cast<V>(b[k][j]);
    }
  }
  return result;
}

Matrix<double> transposed(const Matrix<double>& m) {
  return {{{m[0][0], m[1][0], m[2][0]}, {m[0][1], m[1][1], m[2][1]}, {m[0][2], m[1][2], m[2][2]}}};
}

Matrix<double> scaled(Matrix<double> m, double factor) {
  for (Triple<double>& row : m) {
    for (double& entry : row) entry *= factor;
  }
  return m;
}

// The inverse times the determinant.
template <class T>
Matrix<T> adjugate(const Matrix<T>& m) {
  Matrix<T> result = {};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      const Triple<T>& next = m[(i + 1) % 3];
      const Triple<T>& last = m[(i + 2) % 3];
      result[j][i] = next[(j + 1) % 3] * last[(j + 2) % 3] - next[(j + 2) % 3] * last[(j + 1) % 3];
    }
  }
  return result;
}

template <class T>
T determinant(const Matrix<T>& m) {
  return product(m, adjugate(m))[0][0];
}

Triple<double> finite_row(const Array& array, Index row) {
  Triple<double> values = {};
  for (int i = 0; i < 3; ++i) {
    values[i] = array.as<double>()[row * array.stride[0] + i * array.stride[1]];
    if (!std::isfinite(values[i])) refuse(piece::element(array.name, {row, i}), " is ", values[i]);
  }
  return values;
}

class Lattice {
 public:
  explicit Lattice(const Array& cell) {
    const Matrix<double> rows = {finite_row(cell, 0), finite_row(cell, 1), finite_row(cell, 2)};
    double lengths = 1;
    for (const Triple<double>& row : rows) lengths *= std::hypot(row[0], row[1], row[2]);
    columns_ = transposed(rows);
    const double volume = determinant(columns_);
    if (!(std::abs(volume) > 1e-9 * lengths)) refuse(cell, " is singular: its volume is ", volume);
    inverse_ = scaled(adjugate(columns_), 1 / volume);
  }

  Matrix<double> cartesian(const Matrix<Index>& rotation) const {
    return product(product(columns_, rotation), inverse_);
  }

 private:
  Matrix<double> columns_ = {};
  Matrix<double> inverse_ = {};
};

void require_isometry(const Lattice& lattice, const Operation& operation) {
  const Index det = determinant(operation.rotation);
  if (magnitude(det) != 1) {
    refuse(piece::element("rotations", {operation.number}), " is not unimodular: its determinant is ", det);
  }
  const Matrix<double> rotation = lattice.cartesian(operation.rotation);
  const Matrix<double> square = product(rotation, transposed(rotation));
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      const double error = std::abs(square[i][j] - (i == j ? 1 : 0));
      if (error <= tolerance) continue;
      refuse(piece::element("rotations", {operation.number}), " is not an isometry of ", piece::name("cell"),
             ": its Cartesian form is ", error,
             " from orthogonal (operations are x' = R x + t, and lattice vectors are the ",
             piece::rows("cell"), " of ", piece::name("cell"), ")");
    }
  }
}

Operation read_operation(Index number, const Array& rotations, const Array& translations,
                         const std::optional<Array>& time_reversal) {
  Operation operation = {number, {}, finite_row(translations, number), false};
  const Index* stride = rotations.stride;
  for (int i = 0; i < 3; ++i) {
    operation.translation[i] -= std::rint(operation.translation[i]);
    for (int j = 0; j < 3; ++j) {
      const Index entry = rotations.integer_at(number * stride[0] + i * stride[1] + j * stride[2]);
      if (entry < -max_rotation_entry || entry > max_rotation_entry) {
        refuse(piece::element("rotations", {number, i, j}), " is ", entry, ", beyond ", max_rotation_entry);
      }
      operation.rotation[i][j] = entry;
    }
  }
  if (time_reversal) {
    const Index flag = time_reversal->integer_at(number * time_reversal->stride[0]);
    if (flag != 0 && flag != 1)
      refuse(piece::element("time_reversal", {number}), " is ", flag, ", expected 0 or 1");
    operation.reverses_time = flag == 1;
  }
  return operation;
}

// First b, then a.
Operation compose(const Operation& a, const Operation& b) {
  Operation result = {-1, product(a.rotation, b.rotation), a.translation, a.reverses_time != b.reverses_time};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      result.translation[i] += static_cast<double>(a.rotation[i][j]) * b.translation[j];
    }
  }
  return result;
}

using ByRotation = std::map<Matrix<Index>, std::vector<Operation>>;

// The number of the operation that equals `wanted` up to a lattice vector.
std::optional<Index> find(const ByRotation& known, const Operation& wanted) {
  const auto coset = known.find(wanted.rotation);
  if (coset == known.end()) return std::nullopt;
  for (const Operation& operation : coset->second) {
    bool same = operation.reverses_time == wanted.reverses_time;
    for (int i = 0; i < 3 && same; ++i) {
      const double difference = operation.translation[i] - wanted.translation[i];
      same = std::abs(difference - std::rint(difference)) <= tolerance;
    }
    if (same) return operation.number;
  }
  return std::nullopt;
}

// Grows a subgroup from the identity. Each new generator at least doubles it, so this takes n log n products.
void require_group(const std::vector<Operation>& operations, const ByRotation& known) {
  const std::optional<Index> neutral = find(known, {-1, identity, {}, false});
  if (!neutral) refuse("the operations do not form a group: the identity is not among them");
  std::vector<Index> subgroup = {*neutral};
  std::vector<bool> reached(operations.size());
  reached[*neutral] = true;
  std::vector<Index> generators;
  for (const Operation& candidate : operations) {
    if (reached[candidate.number]) continue;
    generators.push_back(candidate.number);
    for (std::size_t i = 0; i < subgroup.size(); ++i) {
      for (const Index generator : generators) {
        const std::optional<Index> next =
            find(known, compose(operations[subgroup[i]], operations[generator]));
        if (!next) {
          refuse("the operations do not form a group: operation ", piece::position(generator),
                 " followed by operation ", piece::position(subgroup[i]), " is not among them");
        }
        if (!reached[*next]) subgroup.push_back(*next);
        reached[*next] = true;
      }
    }
  }
}

Coset coset_of(const Lattice& lattice, const Operation& operation) {
  const double sign = operation.reverses_time ? -1 : 1;
  const auto det = static_cast<double>(determinant(operation.rotation));
  return {operation, scaled(lattice.cartesian(operation.rotation), sign * det),
          scaled(lattice.cartesian(adjugate(operation.rotation)), sign)};
}

// The order of each element of a group divides the group's, so rounding recovers the exact fractions.
std::vector<PureTranslation> as_fractions(const std::vector<Operation>& operations) {
  std::vector<PureTranslation> result;
  for (const Operation& operation : operations) {
    PureTranslation translation = {{}, operation.reverses_time};
    for (int i = 0; i < 3; ++i) {
      translation.numerators[i] =
          std::lround(operation.translation[i] * static_cast<double>(operations.size()));
    }
    result.push_back(translation);
  }
  return result;
}

void require_shapes(const Array& cell, const Array& rotations, const Array& translations,
                    const std::optional<Array>& time_reversal) {
  require_dtype(cell, {Dtype::f64});
  require_rank(cell, 2);
  require_extent(cell, 0, 3, "lattice vectors");
  require_extent(cell, 1, 3, "coordinates");
  require_dtype(rotations, {Dtype::i32, Dtype::i64});
  require_rank(rotations, 3);
  require_extent(rotations, 1, 3, "rows");
  require_extent(rotations, 2, 3, "columns");
  require_dtype(translations, {Dtype::f64});
  require_rank(translations, 2);
  require_extent(translations, 0, rotations.extent[0], "the number of rotations");
  require_extent(translations, 1, 3, "coordinates");
  if (!time_reversal) return;
  require_dtype(*time_reversal, {Dtype::i32, Dtype::i64});
  require_rank(*time_reversal, 1);
  require_extent(*time_reversal, 0, rotations.extent[0], "the number of rotations");
}

}  // namespace

Group checked_group(const Array& cell, const Array& rotations, const Array& translations,
                    const std::optional<Array>& time_reversal) {
  require_shapes(cell, rotations, translations, time_reversal);
  const Lattice lattice(cell);
  Group group;
  std::vector<Operation> operations;
  ByRotation known;
  for (Index number = 0; number < rotations.extent[0]; ++number) {
    const Operation operation = read_operation(number, rotations, translations, time_reversal);
    if (const std::optional<Index> earlier = find(known, operation)) {
      refuse("operation ", piece::position(number), " repeats operation ", piece::position(*earlier));
    }
    if (known.count(operation.rotation) == 0) {
      require_isometry(lattice, operation);
      group.cosets.push_back(coset_of(lattice, operation));
    }
    known[operation.rotation].push_back(operation);
    operations.push_back(operation);
  }
  require_group(operations, known);
  group.translations = as_fractions(known[identity]);
  return group;
}

}  // namespace psk::symmetry
