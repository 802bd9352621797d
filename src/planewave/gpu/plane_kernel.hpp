// The plane pass. Each thread keeps the field's values at its own points in registers, from the first slab of
// its group to the last. A stack is in the order of those points already.
#pragma once

#include "planewave/gpu/plane_transforms.hpp"

namespace psk::planewave {

template <class Config>
class Plane : PlaneTransforms<Config> {
  using Base = PlaneTransforms<Config>;
  using Base::arguments;
  using Base::functions;
  using Base::kernel;

 public:
  using Real = typename Config::Real;

  PSK_FN Plane(const PlaneArguments& given, unsigned block, void* shared)
      : Base(given, block % places(given), shared), group_(block / places(given)) {}

  template <class Block>
  PSK_FN void run(Block& block) const {
    const PlaneField<Config> field = this->field();
    auto values = block.template registers<Values>();
    block.phase([&](int thread) {
      this->template fetch_tables<from_sphere, to_sphere>(thread);
      values[thread] = {};
    });
    if constexpr (to_sphere && !per_unit) field.read(block, arguments.field, 0, values);

    for (int slab = group_; slab < arguments.count; slab += arguments.groups) {
      const Index unit = arguments.first_unit + (accumulates ? arguments.units.unit_of(slab) : slab);
      const Complex<Real> weight = weight_of(unit);
      if (is_zero(weight)) continue;
      if constexpr (from_sphere) {
        this->template forward<false>(block, slab, [&](int thread) {
          const int next = slab + arguments.groups;
          if (next < arguments.count) this->template prefetch<false, Block>(thread, next);
        });
      } else if constexpr (!stacked) {
        field.read(block, arguments.field, unit, values);
      }
      block.phase([&](int thread) { in_real_space(thread, values[thread], unit, weight); });
      if constexpr (to_sphere) {
        this->back(block, slab);
      } else if constexpr (per_unit && !stacked) {
        field.write(block, arguments.field, unit, values, arguments.field.added_to);
      }
    }

    if constexpr (accumulates) {
      const bool direct = group_ == 0;
      field.write(block, direct ? arguments.field : arguments.partial_sums, direct ? 0 : group_ - 1, values,
                  direct || arguments.partial_sums_started);
    }
  }

 private:
  static constexpr bool from_sphere = traits_of(kernel).from_sphere;
  static constexpr bool to_sphere = traits_of(kernel).to_sphere;
  static constexpr bool per_unit = traits_of(kernel).per_unit();
  static constexpr bool accumulates = traits_of(kernel).accumulates();
  static constexpr bool stacked = Config::shape().stacked != 0;
  using Values = typename PlaneField<Config>::template Values<
      typename Choice<accumulates, typename Config::Stored, Real>::Type>;

  PSK_FN static unsigned places(const PlaneArguments& given) {
    constexpr bool split = Config::shape().split();
    return Base::parts * (split ? given.planes.count : Base::planes);
  }

  // A stack's weights only say which bands to skip.
  PSK_FN Complex<Real> weight_of(Index unit) const {
    if (accumulates) return arguments.units.template weight<Real>(unit);
    const bool skipped =
        stacked && from_sphere && is_zero(arguments.units.template weight<typename Config::Stored>(unit));
    return skipped ? Complex<Real>{} : Complex<Real>{1, 1};
  }

  // The last stage along x, the step at each point, and the same stage back.
  PSK_FN void in_real_space(int thread, Values& values, Index unit, Complex<Real> weight) const {
    PlaneField<Config>::for_own_butterflies(thread, [&](int round, unsigned row, unsigned index) {
      auto in = this->template last_butterfly<inward>(index);
      auto second_in = in;
      auto out = this->template last_butterfly<outward>(index);
      auto second_out = out;
      if constexpr (from_sphere) in.template forward_from<1>(this->row_of(0, row));
      if constexpr (functions == 2) second_in.template forward_from<1>(this->row_of(1, row));
      if constexpr (stacked && to_sphere)
        move_layers<const typename Config::Stored>(values.at[round], unit, row, index);
      PSK_UNROLL
      for (int a = 0; a < decltype(in)::radix; ++a) {
        Complex<Real> psi[2] = {};
        if constexpr (from_sphere) psi[0] = in.leg[a];
        if constexpr (functions == 2) psi[1] = second_in.leg[a];
        add_term<Real>(values.at[round][a], [&](Real* field) { at_point<kernel>(psi, field, weight); });
        out.leg[a] = psi[0];
        second_out.leg[a] = psi[1];
      }
      if constexpr (stacked && from_sphere) move_layers<Real>(values.at[round], unit, row, index);
      if constexpr (to_sphere) out.template back_to<1>(this->row_of(0, row));
      if constexpr (to_sphere && functions == 2) second_out.template back_to<1>(this->row_of(1, row));
    });
  }

  // Into the stack, or from it on the way to the sphere.
  template <class Number, int Radix>
  PSK_FN void move_layers(Real (&values)[Radix][2], Index unit, unsigned row, unsigned index) const {
    const Field& stack = arguments.field;
    Number* const first =
        static_cast<Number*>(stack.data) + unit * stack.unit_stride + this->field().layer_point(row, index);
    PSK_UNROLL
    for (int i = 0; i < 2 * Radix; ++i) {
      Number& place = (first + i / Radix * stack.component_stride)[i % Radix * PlaneField<Config>::leg_step];
      if constexpr (to_sphere) {
        values[i % Radix][i / Radix] = static_cast<Real>(place);
      } else {
        place = values[i % Radix][i / Radix];
      }
    }
  }

  int group_;
};

}  // namespace psk::planewave
