// The formulas of symmetrisation, evaluated as they are written. Fields are (components, size).
#pragma once

#include <map>
#include <vector>

#include "crystal.hpp"
#include "support/values.hpp"

namespace test {

using Field = std::vector<Wide>;

// From (n, mz) or (n, mx, my, mz).
inline Field in_up_down_basis(const Field& pauli, Index components) {
  if (components == 1) return pauli;
  const Index size = static_cast<Index>(pauli.size()) / components;
  Field result(pauli.size());
  for (Index i = 0; i < size; ++i) {
    const Wide mz = pauli[(components - 1) * size + i];
    result[i] = (pauli[i] + mz) / 2.0;
    result[size + i] = (pauli[i] - mz) / 2.0;
    if (components == 2) continue;
    result[2 * size + i] = pauli[size + i] / 2.0;
    result[3 * size + i] = -pauli[2 * size + i] / 2.0;
  }
  return result;
}

// Entry (a, b) of the matrix that leaves the charge alone and multiplies the magnetisation by `spin`.
inline double mixing(const double* spin, Index a, Index b) {
  if (a == 0 || b == 0) return a == b ? 1 : 0;
  return spin[3 * (a - 1) + b - 1];
}

inline Field group_average(const crystal::Crystal& group, const std::vector<crystal::Triple>& miller,
                           const Field& field, Index components) {
  const auto size = static_cast<Index>(miller.size());
  std::map<crystal::Triple, Index> position;
  for (Index i = 0; i < size; ++i) position[miller[i]] = i;
  std::vector<std::complex<long double>> sum(field.size());
  for (Index g = 0; g < group.order(); ++g) {
    crystal::Matrix spin = components == 4 ? group.spin_rotation(g) : crystal::Matrix{1};
    for (double& entry : spin) entry *= group.time_reversal[g] == 1 ? -1 : 1;
    for (Index i = 0; i < size; ++i) {
      const Index from = position.at(group.image(g, miller[i]));
      const Wide factor = group.phase(g, miller[i]) / static_cast<double>(group.order());
      for (Index a = 0; a < components; ++a) {
        Wide mixed = 0;
        for (Index b = 0; b < components; ++b) mixed += mixing(spin.data(), a, b) * field[b * size + from];
        sum[a * size + i] += factor * mixed;
      }
    }
  }
  return {sum.begin(), sum.end()};
}

enum class Form { plain, phased, spinor };

constexpr Index components_of(Form form) { return form == Form::spinor ? 4 : 1; }

// Calls visit(j, k) for the slots of a class whose positions are inside the field.
template <class Visit>
void each_slot(const crystal::Tables& tables, Index c, Index size, Visit visit) {
  for (Index j = 0; j < tables.slots; ++j) {
    const Index k = tables.index[c * tables.slots + j];
    if (0 <= k && k < size) visit(j, k);
  }
}

inline Field class_average(const crystal::Tables& tables, Form form, const Field& field) {
  const Index components = components_of(form);
  const Index size = static_cast<Index>(field.size()) / components;
  const auto spin = [&](Index j, Index a, Index b) {
    return form == Form::spinor ? mixing(&tables.spin_rotations[9 * j], a, b) : 1;
  };
  Field result = field;
  for (Index c = 0; c < tables.classes(); ++c) {
    const auto phase = [&](Index j) { return form == Form::plain ? 1 : tables.phase[c * tables.slots + j]; };
    const auto count = static_cast<double>(tables.slots * (form == Form::plain ? 1 : tables.multiplicity[c]));
    Field mean(components);
    each_slot(tables, c, size, [&](Index j, Index k) {
      for (Index a = 0; a < components; ++a) {
        for (Index b = 0; b < components; ++b)
          mean[a] += phase(j) * spin(j, a, b) * field[b * size + k] / count;
        result[a * size + k] = 0;
      }
    });
    each_slot(tables, c, size, [&](Index j, Index k) {
      if (form == Form::plain) result[k] = 0;
      for (Index a = 0; a < components; ++a) {
        for (Index b = 0; b < components; ++b)
          result[a * size + k] += conj(phase(j)) * spin(j, b, a) * mean[b];
      }
    });
  }
  return result;
}

// Classes of any size over classes * (slots + 1) positions, with repeats, and with unrelated factors.
inline crystal::Tables random_tables(Random& random, Index classes, Index slots) {
  std::vector<int> positions(classes * (slots + 1));
  for (std::size_t i = 0; i < positions.size(); ++i) positions[i] = static_cast<int>(i);
  random.shuffle(positions);
  crystal::Tables tables = {slots, {}, {}, {}, random.values<double>(9 * slots)};
  for (Index c = 0; c < classes; ++c) {
    const Index distinct = c % 2 == 0 ? slots : random.integer(1, slots);
    for (Index j = 0; j < slots; ++j) {
      tables.index.push_back(positions[c * slots + (j < distinct ? j : random.integer(0, distinct - 1))]);
      tables.phase.push_back(std::polar(1.0, M_PI * random.value<double>()));
    }
    tables.multiplicity.push_back(static_cast<int>(random.integer(1, 3)));
  }
  return tables;
}

template <class T, class U>
std::vector<T> converted(const std::vector<U>& values) {
  std::vector<T> result(values.size());
  std::transform(values.begin(), values.end(), result.begin(), [](U value) { return narrow<T>(value); });
  return result;
}

}  // namespace test
