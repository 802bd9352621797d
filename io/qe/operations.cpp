#include "qe/operations.hpp"

#include <algorithm>

#include "common/text.hpp"

namespace io::qe {
namespace {

// A hundred times what QE itself allows when it looks for symmetries.
constexpr double symmetry_tolerance = 1e-3;

// The largest coordinate of R x + t - target, up to a lattice vector.
double miss(const Operation& operation, const Vector& x, const Vector& target) {
  const Vector rotated = product(operation.rotation, x);
  double largest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double off =
        std::abs(std::remainder(rotated[axis] + operation.translation[axis] - target[axis], 1.0));
    largest = std::isnan(off) ? HUGE_VAL : std::max(largest, off);
  }
  return largest;
}

// An operation that is damaged, or written in another convention, would give a wrong density unnoticed.
void check_atoms_map(const Element& symmetry, const Operation& operation, const Crystal& crystal) {
  const auto count = static_cast<std::int64_t>(crystal.atoms.size());
  const std::vector<std::int64_t> images = symmetry.value("equivalent_atoms").integers(count, 1, count);
  for (std::int64_t atom = 0; atom < count; ++atom) {
    const Vector position = crystal.fractional(crystal.atoms[atom].position);
    const Vector image = crystal.fractional(crystal.atoms[images[atom] - 1].position);
    if (miss(operation, position, image) > symmetry_tolerance) {
      symmetry.refuse(text("does not take atom {} to atom {}", atom + 1, images[atom]));
    }
  }
}

Operation read_operation(const Element& symmetry) {
  Operation operation = {};
  // Row by row as written, whatever the attribute `order` says.
  const std::vector<std::int64_t> entries = symmetry.value("rotation").integers(9, -1000, 1000);
  for (int i = 0; i < 9; ++i) operation.rotation[i / 3][i % 3] = static_cast<double>(entries[i]);
  // QE subtracts its translation.
  operation.translation = scaled(symmetry.value("fractional_translation").vector(), -1);
  const Element info = symmetry.child("info");
  operation.time_reversal = info.has_attribute("time_reversal") && info.attribute("time_reversal").flag();
  return operation;
}

}  // namespace

std::vector<Operation> read_operations(const Element& symmetries, const Crystal& crystal) {
  std::vector<Operation> operations;
  for (const Element& symmetry : symmetries.children("symmetry")) {
    // The others are symmetries of the lattice alone.
    if (symmetry.value("info").trimmed() != "crystal_symmetry") continue;
    operations.push_back(read_operation(symmetry));
    check_atoms_map(symmetry, operations.back(), crystal);
  }
  const Value count = symmetries.value("nsym");
  if (count.integer(1, 96) != static_cast<std::int64_t>(operations.size())) {
    count.refuse(
        text("is {}, but {} operations are marked crystal_symmetry", count.real(), operations.size()));
  }
  return operations;
}

double closure_defect(const std::vector<Operation>& operations) {
  double defect = 0;
  for (const Operation& a : operations) {
    for (const Operation& b : operations) {
      Matrix rotation = {};
      for (int row = 0; row < 3; ++row) rotation[row] = combine_rows(b.rotation, a.rotation[row]);
      const auto listed = std::find_if(operations.begin(), operations.end(), [&](const Operation& c) {
        return c.rotation == rotation && c.time_reversal == (a.time_reversal != b.time_reversal);
      });
      if (listed != operations.end()) defect = std::max(defect, miss(a, b.translation, listed->translation));
    }
  }
  return defect;
}

}  // namespace io::qe
