// Between the caller's field and the registers of the plane kernel. The values pass through shared memory as
// (component, row, x), so that memory is read and written along x.
#pragma once

#include "planewave/gpu/stage.hpp"

namespace psk::planewave {

template <class Config>
class PlaneField {
 public:
  using Real = typename Config::Real;
  using Fly = Butterfly<Config, along_x, Config::shape().line[along_x].stages - 1>;

 private:
  static constexpr int components = traits_of(Config::shape().kernel).components;
  static constexpr int threads = Config::shape().plane_threads;
  static constexpr int rows = Config::shape().line[along_y].length;
  static constexpr int folds = Config::shape().line[along_y].folds;
  static constexpr int length = Config::shape().line[along_x].length;
  static constexpr int pitch = Config::shape().pitch;
  static constexpr int rounds = ceil_div(rows * Fly::count, threads);

 public:
  struct Values {
    Real at[rounds][Fly::radix][components];
  };

  PSK_FN PlaneField(void* shared, int z, int fold)
      : shared_(static_cast<Real*>(shared)), z_(z), fold_(fold) {}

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

  template <class Block, class Registers>
  PSK_FN void read(Block& block, const Field& field, Index unit, Registers& values) const {
    block.phase([&](int thread) {
      for (int c = 0; c < components; ++c) {
        const bool present = c < field.present(unit);
        const auto sign = static_cast<Real>(c == 1 ? field.conj_sign : 1);
        for_points(
            thread, field, unit, c,
            [&](Index at) { return present ? static_cast<const Real*>(field.data)[at] : Real{0}; },
            [&](Index, Real& staged, Real value) { staged = sign * value; });
      }
    });
    block.phase([&](int thread) {
      for_own_values(thread, values[thread], [](Real& own, Real& staged) { own = staged; });
    });
  }

  template <class Block, class Registers>
  PSK_FN void write(Block& block, const Field& field, Index unit, Registers& values, bool add) const {
    block.phase([&](int thread) {
      for_own_values(thread, values[thread], [](Real& own, Real& staged) { staged = own; });
    });
    block.phase([&](int thread) {
      if (sizeof(Real) == sizeof(double) || !field.wide) {
        write_as<Real>(thread, field, unit, add);
      } else {
        write_as<double>(thread, field, unit, add);
      }
    });
  }

 private:
  template <class Body>
  PSK_FN void for_own_values(int thread, Values& values, Body&& body) const {
    for_own_butterflies(thread, [&](int round, unsigned row, unsigned index) {
      Real* const first = shared_ + row * pitch + result_index<Config, along_x>(index * Fly::radix);
      PSK_UNROLL
      for (int a = 0; a < Fly::radix; ++a) {
        PSK_UNROLL
        for (int c = 0; c < components; ++c)
          body(values.at[round][a][c], first[c * rows * pitch + a * Fly::count]);
      }
    });
  }

  // use(offset in the field, its place in shared memory, load(offset)), with several loads in flight.
  template <class Load, class Use>
  PSK_FN void for_points(int thread, const Field& field, Index unit, int component, Load&& load,
                         Use&& use) const {
    constexpr int together = smaller(ceil_div(rows * length, threads), 8);
    const Index start = field.offset(unit, component, z_, fold_, 0);
    PSK_NO_UNROLL
    for (auto first = static_cast<unsigned>(thread); first < rows * length; first += together * threads) {
      Index at[together];
      decltype(load(0)) loaded[together] = {};
      PSK_UNROLL
      for (int i = 0; i < together; ++i) {
        const unsigned point = first + i * threads;
        const int y = folds * result_index<Config, along_y>(point / length);
        at[i] = start + y * field.stride[along_y] + static_cast<int>(point % length) * field.stride[along_x];
        if (point < rows * length) loaded[i] = load(at[i]);
      }
      PSK_UNROLL
      for (int i = 0; i < together; ++i) {
        const unsigned point = first + i * threads;
        if (point < rows * length)
          use(at[i], shared_[(component * rows + point / length) * pitch + point % length], loaded[i]);
      }
    }
  }

  template <class Stored>
  PSK_FN void write_as(int thread, const Field& field, Index unit, bool add) const {
    auto* const data = static_cast<Stored*>(field.data);
    PSK_NO_UNROLL
    for (int c = 0; c < field.present(unit); ++c) {
      for_points(
          thread, field, unit, c, [&](Index at) { return add ? data[at] : Stored{0}; },
          [&](Index at, Real staged, Stored old) { data[at] = old + staged; });
    }
  }

  Real* shared_;
  int z_, fold_;
};

}  // namespace psk::planewave
