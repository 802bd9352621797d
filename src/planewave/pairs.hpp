// The operands of exchange as the kernels see them: a block of targets and a block of sources on the grid.
//
// They are kept in stacks of layers. A layer is one real component of one band, with its points in the order
// in which the path's plane pass holds them, so that no pair pays for reordering. Bands are in the precision
// of the transforms, and sums in that of the caller's arrays.
#pragma once

#include "planewave/operands.hpp"

namespace psk::planewave {

template <class Real>
struct PairWeights {
  Complex<Real> source;  // as Units::weight, in the target's sum
  Real target;           // in the source's sum

  PSK_FN bool wanted() const { return !is_zero(source) || target != 0; }
};

struct Pairs {
  Index layer_points;
  const void* target_layers;
  const void* source_layers;
  void* target_sums;
  void* source_sums;
  Units targets;  // never paired
  Units sources;
  bool mutual;  // the sources want their result too
  // The sources are the first of the targets. Each pair is then taken once, with its later band as the
  // target.
  bool triangular;

  template <class Real>
  PSK_FN PairWeights<Real> weights(Index target, Index source) const {
    if (triangular && target < sources.first_band(source)) return {};
    const bool both = mutual && (!triangular || target >= sources.first_band(source + 1));
    return {sources.weight<Real>(source), both ? targets.band_weight<Real>(target) : 0};
  }
};

// Between the caller's fields and a stack: stack = field, or field = beta field + alpha stack.
// The units of both have the same components, except that a real field lacks the second.
struct Restacking {
  Units units;
  Field field;
  Field stack;  // its strides along the axes mean nothing
  bool to_stack = true;
  Complex<double> alpha = {}, beta = {};  // real unless the field is complex

  // `point` is the place of (z, y, x) in a layer.
  PSK_FN void move(Index unit, int z, int y, int x, Index point) const {
    const Index in_field = field.offset(unit, 0, z, y, x);
    const Index in_stack = unit * stack.unit_stride + point;
    const bool two = field.present(unit) == 2;
    if (to_stack) {
      const Complex<double> weight = units.exact_weight(unit);
      stack.put(in_stack, weight.re != 0 ? field.get<double>(in_field) : 0);
      stack.put(
          in_stack + stack.component_stride,
          two && weight.im != 0 ? field.conj_sign * field.get<double>(in_field + field.component_stride) : 0);
      return;
    }
    const auto value_in = [two](const Field& from, Index at) {
      return Complex<double>{from.get<double>(at), two ? from.get<double>(at + from.component_stride) : 0};
    };
    Complex<double> sum = alpha * value_in(stack, in_stack);
    if (!is_zero(beta)) sum += beta * value_in(field, in_field);
    field.put(in_field, sum.re);
    if (two) field.put(in_field + field.component_stride, sum.im);
  }
};

// The Coulomb kernel of exchange, times `scale`. If `even`, it is the mean of its values at G and -G.
struct Coulomb {
  Field values;
  int extent[3];
  double scale;
  bool even;

  // By slot.
  PSK_FN double at(int z, int y, int x) const {
    const auto value = values.get<double>(values.offset(0, 0, z, y, x));
    if (!even) return scale * value;
    const auto mirror = [&](int slot, int axis) { return slot == 0 ? 0 : extent[axis] - slot; };
    return scale / 2 *
           (value + values.get<double>(values.offset(0, 0, mirror(z, 0), mirror(y, 1), mirror(x, 2))));
  }
};

}  // namespace psk::planewave
