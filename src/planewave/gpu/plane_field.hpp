// Between the caller's field and the registers of the plane kernel. The values pass through shared memory as
// (component, row, x), so that memory is read and written along x.
#pragma once

#include "planewave/gpu/stage.hpp"

namespace psk::planewave {

template <class Config>
class PlaneField {
 public:
  using Real = typename Config::Real;
  using Stored = typename Config::Stored;
  using Fly = Butterfly<Config, inward, along_x, Config::shape().line[inward][along_x].stages - 1>;

 private:
  static constexpr int components = traits_of(Config::shape().kernel).components;
  static constexpr int threads = Config::shape().planes.threads;
  static constexpr int rows = Config::shape().rows();
  static constexpr bool split = Config::shape().split();
  static constexpr bool merged = Config::shape().merged != 0;
  static constexpr int height = Config::shape().line[inward][along_y].extent();
  static constexpr int folds = Config::shape().line[inward][along_y].folds;
  static constexpr int length = Config::shape().line[inward][along_x].length;
  static constexpr int pitch = Config::shape().pitch;
  static constexpr int rounds = ceil_div(rows * Fly::count, threads);

 public:
  template <class Number>
  struct Values {
    Number at[rounds][Fly::radix][components];
  };

  PSK_FN PlaneField(void* shared, int z, int part)
      : shared_(static_cast<Real*>(shared)), z_(z), part_(part) {}

  // The last sheet may be short.
  PSK_FN bool has_row(unsigned row) const { return height % rows == 0 || part_ * rows + row < height; }

  // body(round, row, butterfly of that row), unrolled so that Values stays in registers.
  template <class Body>
  PSK_FN static void for_own_butterflies(int thread, Body&& body) {
    PSK_UNROLL
    for (int round = 0; round < rounds; ++round) {
      const unsigned item = round * threads + thread;
      if ((round + 1) * threads <= rows * Fly::count || item < rows * Fly::count)
        body(round, item % rows, item / rows);
    }
  }

  // In a layer, the point of leg 0 of a butterfly, and the distance to the next leg's.
  PSK_FN Index layer_point(unsigned row, unsigned index) const {
    constexpr Index fold_layer = Config::shape().fold_layer();
    return (z_ * folds + part_) * fold_layer + (index * rows + row);
  }
  static constexpr int leg_step = rows * Fly::count;

  template <class Block, class Registers>
  PSK_FN void read(Block& block, const Field& field, Index unit, Registers& values) const {
    block.phase([&](int thread) {
      for (int c = 0; c < components; ++c) {
        const bool present = c < field.present(unit);
        const auto sign = static_cast<Real>(c == 1 ? field.conj_sign : 1);
        for_points(
            thread, field, unit, c,
            [&](Index at) { return present ? static_cast<const Stored*>(field.data)[at] : Stored{0}; },
            [&](Index, Real& staged, Stored value) { staged = sign * static_cast<Real>(value); });
      }
    });
    block.phase([&](int thread) {
      for_own_values(thread, values[thread], [](Real& own, Real& staged) { own = staged; });
    });
  }

  // Values in a higher precision than shared memory has room for go in two parts.
  template <class Block, class Registers>
  PSK_FN void write(Block& block, const Field& field, Index unit, Registers& values, bool add) const {
    write_part(block, field, unit, values, add);
    if constexpr (sizeof(values[0].at[0][0][0]) > sizeof(Real)) write_part(block, field, unit, values, true);
  }

 private:
  template <class Block, class Registers>
  PSK_FN void write_part(Block& block, const Field& field, Index unit, Registers& values, bool add) const {
    block.phase([&](int thread) {
      for_own_values(thread, values[thread], [](auto& own, Real& staged) {
        const auto part = static_cast<Real>(own);
        staged = part;
        if (sizeof(own) > sizeof(Real)) own -= part;
      });
    });
    block.phase([&](int thread) {
      if (sizeof(Real) == sizeof(double) || !field.wide) {
        write_as<Real>(thread, field, unit, add);
      } else {
        write_as<double>(thread, field, unit, add);
      }
    });
  }

  template <class Number, class Body>
  PSK_FN void for_own_values(int thread, Values<Number>& values, Body&& body) const {
    for_own_butterflies(thread, [&](int round, unsigned row, unsigned index) {
      Real* const first = shared_ + row * pitch + result_index<Config, inward, along_x>(index * Fly::radix);
      PSK_UNROLL
      for (int a = 0; a < Fly::radix; ++a) {
        PSK_UNROLL
        for (int c = 0; c < components; ++c)
          body(values.at[round][a][c], first[c * rows * pitch + a * Fly::count]);
      }
    });
  }

  // Less the fold.
  PSK_FN unsigned y_of(unsigned row) const {
    if constexpr (split) {
      constexpr unsigned radix = Config::shape().line[inward][along_y].last_radix();
      constexpr unsigned count = height / radix;
      const unsigned q = part_ * rows + row;
      return result_index<Config, inward, along_y>(q % count * radix + q / count);
    } else {
      return folds * (merged ? row : result_index<Config, inward, along_y>(row));
    }
  }

  // use(offset in the field, its place in shared memory, load(offset)), with several loads in flight.
  template <class Load, class Use>
  PSK_FN void for_points(int thread, const Field& field, Index unit, int component, Load&& load,
                         Use&& use) const {
    constexpr int together = smaller(ceil_div(rows * length, threads), 8);
    const Index start = field.offset(unit, component, z_, split ? 0 : part_, 0);
    const auto wanted = [&](unsigned point) { return point < rows * length && has_row(point / length); };
    PSK_NO_UNROLL
    for (auto first = static_cast<unsigned>(thread); first < rows * length; first += together * threads) {
      Index at[together];
      decltype(load(0)) loaded[together] = {};
      PSK_UNROLL
      for (int i = 0; i < together; ++i) {
        const unsigned point = first + i * threads;
        const int y = y_of(point / length);
        at[i] = start + y * field.stride[along_y] + static_cast<int>(point % length) * field.stride[along_x];
        if (wanted(point)) loaded[i] = load(at[i]);
      }
      PSK_UNROLL
      for (int i = 0; i < together; ++i) {
        const unsigned point = first + i * threads;
        if (wanted(point))
          use(at[i], shared_[(component * rows + point / length) * pitch + point % length], loaded[i]);
      }
    }
  }

  template <class Number>
  PSK_FN void write_as(int thread, const Field& field, Index unit, bool add) const {
    auto* const data = static_cast<Number*>(field.data);
    PSK_NO_UNROLL
    for (int c = 0; c < field.present(unit); ++c) {
      for_points(
          thread, field, unit, c, [&](Index at) { return add ? data[at] : Number{0}; },
          [&](Index at, Real staged, Number old) { data[at] = old + staged; });
    }
  }

  Real* shared_;
  int z_, part_;
};

}  // namespace psk::planewave
