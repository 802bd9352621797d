// What one GPU thread of a map or reduction does before any threads meet. The host can run it too.
#pragma once

#include <cstdint>
#include <utility>

#include "gpu/tiling.hpp"

namespace psk::gpu {

// One lane's packs of one operand. Where the operand is contiguous and aligned a pack is one access.
template <class O, int Pack, int Packs>
class Stripe {
 public:
  using T = typename O::Type;

  // Pack j starts at element j * `spacing`, and only the first `count` exist.
  PSK_FN Stripe(char* first, const OperandSteps& steps, int spacing, int count)
      : first_(first),
        step_(steps.step),
        spacing_(spacing),
        whole_((Pack == 1 || step_ == sizeof(T)) &&
               reinterpret_cast<std::uintptr_t>(first) % sizeof(Values) == 0),
        conj_sign_(static_cast<RealOf<T>>(steps.conj_sign)) {
    if constexpr (O::read) load(count);
  }

  PSK_FN decltype(auto) argument(int j, int i) { return O::argument(packs_[j].value[i], conj_sign_); }

  PSK_FN void store(int j) const {
    if constexpr (O::only_changes) {
      bool changed = false;
      PSK_UNROLL
      for (int i = 0; i < Pack; ++i) changed |= packs_[j].value[i] != before_[j].value[i];
      if (!changed) return;
    }
    if constexpr (O::written) {
      if (whole_) {
        *pack_at(j) = packs_[j];
      } else {
        PSK_UNROLL
        for (int i = 0; i < Pack; ++i) *element_at(j, i) = packs_[j].value[i];
      }
    }
  }

 private:
  struct alignas(Pack * sizeof(T)) Values {
    T value[Pack];
  };

  PSK_FN T* element_at(int j, int i) const {
    return reinterpret_cast<T*>(first_ + (j * spacing_ + i) * step_);
  }
  PSK_FN Values* pack_at(int j) const { return reinterpret_cast<Values*>(element_at(j, 0)); }

  PSK_FN void load(int count) {
    if (whole_) {
      PSK_UNROLL
      for (int j = 0; j < Packs; ++j) {
        if (j < count) packs_[j] = *pack_at(j);
      }
    } else {
      PSK_UNROLL
      for (int j = 0; j < Packs; ++j) {
        PSK_UNROLL
        for (int i = 0; i < Pack; ++i) {
          if (j < count) packs_[j].value[i] = *element_at(j, i);
        }
      }
    }
    PSK_UNROLL
    for (int j = 0; j < Packs; ++j) before_[j] = packs_[j];
  }

  char* first_;
  Index step_;
  int spacing_;
  bool whole_;
  RealOf<T> conj_sign_;
  Values packs_[Packs] = {};
  Values before_[Packs] = {};
};

template <class T, int Pack, int Packs>
class Stripe<Steady<T>, Pack, Packs> {
 public:
  PSK_FN Stripe(char* first, const OperandSteps& steps, int spacing, int count)
      : first_(first), steps_(steps), spacing_(spacing) {
    if (count > 0) value_ = *reinterpret_cast<const T*>(first);
  }

  PSK_FN T argument(int j, int i) {
    if (steps_.step != 0) value_ = *reinterpret_cast<const T*>(first_ + (j * spacing_ + i) * steps_.step);
    return Steady<T>::argument(value_, static_cast<RealOf<T>>(steps_.conj_sign));
  }

  PSK_FN void store(int /*j*/) const {}

 private:
  char* first_;
  const OperandSteps& steps_;
  int spacing_;
  T value_ = {};
};

// A kernel's argument: one piece of a traversal.
template <class Operands, class = std::make_index_sequence<Operands::count>>
struct Piece;

template <class... O, std::size_t... K>
struct Piece<OperandList<O...>, std::index_sequence<K...>> {
  static constexpr int pack = lane_shape(OperandList<O...>{}).pack;
  static constexpr int packs = lane_shape(OperandList<O...>{}).packs;

  Piece(const Traversal& traversal, const Tiling& cut, Index piece)
      : tiling(cut), operands{OperandSteps(traversal, K, piece)...} {}

  // Visits the elements that this thread of a map owns.
  template <class Visit>
  PSK_FN void map_thread(const Visit& visit, Index thread) const {
    const Index tile = thread >> tiling.group_bits;
    if (tile < tiling.tiles) run_lane(visit, 0, tile, lane_of(static_cast<int>(thread & (warp_size - 1))));
  }

  // Visits the elements of a result that fall to one member of one of its teams.
  template <class Visit>
  PSK_FN void reduce_thread(const Visit& visit, const Teams& teams, Index result, int team,
                            int member) const {
    const int groups = 1 << (teams.team_bits - tiling.group_bits);
    const int stride = groups * teams.per_piece;
    for (Index tile = team * groups + (member >> tiling.group_bits); tile < tiling.tiles; tile += stride) {
      run_lane(visit, result, tile, lane_of(member));
    }
  }

  Tiling tiling;
  OperandSteps operands[sizeof...(O)];

 private:
  PSK_FN int lane_of(int thread) const { return thread & ((1 << tiling.group_bits) - 1); }

  template <class Visit>
  PSK_FN void run_lane(const Visit& visit, Index result, Index tile, int lane) const {
    char* row[] = {(operands[K].data + result * operands[K].result_step)...};
    const Index section = tiling.tiles_per_section.value > 0 ? tiling.tiles_per_section.take(tile) : 0;
    PSK_NO_UNROLL
    for (int axis = tiling.outer_axes - 1; axis >= 0; --axis) {
      const Index index = tiling.tiles_per_step[axis].take(tile);
      ((row[K] += index * operands[K].outer_step[axis]), ...);
    }
    tile += section * tiling.section_tiles;

    // Each row starts its packs where the first operand is aligned, so odd leading dimensions cost nothing.
    constexpr std::size_t sizes[] = {sizeof(typename O::Type)...};
    const auto to_aligned =
        static_cast<int>((0 - reinterpret_cast<std::uintptr_t>(row[0]) / sizes[0]) % pack);
    const auto head = static_cast<int>(smaller<Index>(to_aligned, tiling.length));
    const Index packed = (tiling.length - head) & -Index{pack};

    const int lanes = 1 << tiling.group_bits;
    const Index first = (tile * packs * lanes + lane) * pack;
    const Index strides_left = ((packed - first) / pack + lanes - 1) >> tiling.group_bits;
    const auto count = static_cast<int>(smaller<Index>(strides_left, packs));
    run_packs(visit, count,
              Stripe<O, pack, packs>(row[K] + (head + first) * operands[K].step, operands[K], lanes * pack,
                                     count)...);

    // The first tile of a row also takes the few elements before and after its packs.
    if (tile > 0) return;
    PSK_NO_UNROLL
    for (int loose = lane; loose < tiling.length - packed; loose += lanes) {
      const Index i = loose < head ? loose : loose + packed;
      visit_element(visit, Element<O>(reinterpret_cast<typename O::Type*>(row[K] + i * operands[K].step),
                                      static_cast<RealOf<typename O::Type>>(operands[K].conj_sign))...);
    }
  }

  template <class Visit>
  PSK_FN static void run_packs(const Visit& visit, int count, Stripe<O, pack, packs>&&... stripes) {
    PSK_UNROLL
    for (int j = 0; j < packs; ++j) {
      if (j >= count) break;
      PSK_UNROLL
      for (int i = 0; i < pack; ++i) visit(stripes.argument(j, i)...);
      (stripes.store(j), ...);
    }
  }
};

}  // namespace psk::gpu
