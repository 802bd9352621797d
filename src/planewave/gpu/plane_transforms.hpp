// The transforms of the plane pass. A block keeps the rows of one fold or sheet in shared memory and works on
// them in place. The last stage along x is left to the kernel, since each thread owns the points of its
// butterflies there.
#pragma once

#include "planewave/gpu/merged_butterfly.hpp"
#include "planewave/gpu/plane_field.hpp"

namespace psk::planewave {

template <class Config>
class PlaneTransforms {
 protected:
  using Real = typename Config::Real;
  static constexpr Kernel kernel = Config::shape().kernel;
  static constexpr int functions = traits_of(kernel).functions;
  static constexpr int threads = Config::shape().planes.threads;
  static constexpr int planes = Config::shape().line[inward][along_z].length;
  static constexpr int folds = Config::shape().folds();
  static constexpr int parts = Config::shape().parts();
  static constexpr int rows = Config::shape().rows();
  static constexpr int y_stages = Config::shape().line[inward][along_y].stages;
  static constexpr int x_stages = Config::shape().line[inward][along_x].stages;
  static constexpr int pitch = Config::shape().pitch;
  static constexpr int plane_elements = Config::shape().plane_elements();

  template <int Side>
  using LastButterfly = Butterfly<Config, Side, along_x, x_stages - 1>;

  // `place` counts (plane of the range, part).
  PSK_FN PlaneTransforms(const PlaneArguments& given, unsigned place, void* shared)
      : arguments(given),
        part(place % parts),
        z(place / parts + (split ? given.planes.first : 0)),
        rows_(static_cast<Packed<Real>*>(shared)) {}

  PSK_FN Packed<Real>* row_of(int function, unsigned row) const {
    return rows_ + function * plane_elements + row * pitch;
  }
  PSK_FN PlaneField<Config> field() const { return {rows_, z, part}; }

  template <int Side>
  PSK_FN LastButterfly<Side> last_butterfly(unsigned index) const {
    return {index, twiddles<Side, along_x>()};
  }

  template <bool In, bool Out>
  PSK_FN void fetch_tables(int thread) const {
    if constexpr (In || one_window) fetch_twiddles<inward>(thread);
    if constexpr (Out && !one_window) fetch_twiddles<outward>(thread);
    for (int x = thread; !split && x < larger(in_width, out_width); x += threads) {
      PSK_UNROLL
      for (int function = 0; function < functions; ++function) {
        if (In && x < in_width) intervals(function)[x] = arguments.in_intervals[function][x];
      }
      if (Out && x < out_width) intervals(2)[x] = arguments.out_intervals[x];
    }
  }

  // This block's part of a slab that the planes or the turn have left.
  PSK_FN Packed<Real>* fold_in(void* slabs, Index slab) const {
    constexpr int fold_slab = Config::shape().fold_slab();
    return static_cast<Packed<Real>*>(slabs) + ((slab * planes + z) * folds + part) * fold_slab;
  }

  // Everything but the last stage along x. Once the slab has been read, meanwhile(thread) may prefetch.
  template <bool Turned, class Block, class Meanwhile>
  PSK_FN void forward(Block& block, int slab, Meanwhile&& meanwhile) const {
    if constexpr (split) {
      read_sheet(block, slab);
    } else {
      read_slab<Turned>(block, slab);
    }
    block.each(meanwhile);
    if constexpr (merged) {
      for_merged<inward>(block, [](auto& fly) { fly.forward(); });
    } else if constexpr (!split) {
      unrolled<y_stages, 1>([&](auto stage) { in_place<inward, along_y, decltype(stage)::value>(block); });
    }
    unrolled<x_stages - 1, first_plain>(
        [&](auto stage) { in_place<inward, along_x, decltype(stage)::value>(block); });
  }

  // Starts a slab's way from memory into the L2 cache; the folds share the rows.
  template <bool Turned, class Block>
  PSK_FN void prefetch(int thread, int slab) const {
    constexpr int step = 32 / sizeof(Real);  // 64 bytes
    constexpr int pieces = ceil_div(in_width, step);
    constexpr int share = ceil_div(Config::shape().line[inward][along_y].width, folds);
    PSK_UNROLL
    for (int function = 0; function < functions; ++function) {
      if constexpr (split) {
        for_items<ceil_div(in_width * rows, step), threads>(
            thread, [&](unsigned item) { Block::prefetch(sheet(function, slab) + item * step); });
      } else {
        for_items<pieces * share, threads>(thread, [&](unsigned item) {
          const unsigned x = item % pieces * step;
          const unsigned y = item / pieces + (Turned ? 0 : part * share);
          if (occupied<Turned>(intervals(function)[x], y))
            Block::prefetch(source<Turned>(function, slab) + (y * in_pitch + x));
        });
      }
    }
  }

  template <class Block>
  PSK_FN void back(Block& block, int slab) const {
    unrolled<x_stages - 1 - first_plain>(
        [&](auto i) { in_place<outward, along_x, x_stages - 2 - decltype(i)::value>(block); });
    if constexpr (merged) {
      for_merged<outward>(block, [](auto& fly) { fly.back(); });
    } else if constexpr (!split) {
      unrolled<y_stages - 1>(
          [&](auto i) { in_place<outward, along_y, y_stages - 1 - decltype(i)::value>(block); });
    }
    if constexpr (split) {
      write_sheet(block, slab);
    } else {
      write_slab(block, slab);
    }
  }

  const PlaneArguments& arguments;
  int part, z;

 private:
  static constexpr bool split = Config::shape().split();
  static constexpr bool merged = Config::shape().merged != 0;
  static constexpr int first_plain = split || merged ? 1 : 0;  // of the stages along x
  static constexpr bool one_window = Config::shape().one_window();
  static constexpr int in_width = Config::shape().line[inward][along_x].width;
  static constexpr int out_width = Config::shape().line[outward][along_x].width;
  static constexpr int in_pitch = Config::shape().slab_pitch(inward);
  static constexpr int out_pitch = Config::shape().slab_pitch(outward);
  static constexpr int in_twiddles = Config::shape().plane_twiddles(inward);
  static constexpr int out_twiddles = one_window ? 0 : Config::shape().plane_twiddles(outward);

  // Shared memory holds the rows, the twiddles of x and y for each window, and the intervals.
  template <int Side, int Axis>
  PSK_FN Packed<Real>* twiddles() const {
    constexpr int x_count = Config::shape().line[Side][along_x].twiddle_count();
    return row_of(functions, 0) + (Side == outward && !one_window ? in_twiddles : 0) +
           (Axis == along_y ? x_count : 0);
  }
  // Of the two functions going in, and of the sphere going out.
  PSK_FN Interval* intervals(unsigned which) const {
    return reinterpret_cast<Interval*>(row_of(functions, 0) + in_twiddles + out_twiddles) + which * in_width;
  }

  template <int Side>
  PSK_FN void fetch_twiddles(int thread) const {
    constexpr Shape shape = Config::shape();
    constexpr int x_start = shape.x_twiddles(Side);
    constexpr int y_start = shape.y_twiddles(Side);
    constexpr int x_count = shape.line[Side][along_x].twiddle_count();
    constexpr int y_count = shape.plane_twiddles(Side) - x_count;
    const auto* const table = static_cast<const Packed<Real>*>(arguments.twiddles[Side]);
    for (int i = thread; i < x_count; i += threads) twiddles<Side, along_x>()[i] = table[x_start + i];
    for (int i = thread; i < y_count; i += threads)
      twiddles<Side, along_y>()[i] = table[y_start + part * y_count + i];
  }

  template <bool Turned>
  PSK_FN static bool occupied(Interval interval, unsigned y) {
    return Turned ? interval.has_folded(y, rows, folds) : interval.has(y);
  }

  template <bool Turned>
  PSK_FN const Packed<Real>* source(unsigned function, int slab) const {
    constexpr int in_slab = Config::shape().in_slab();
    void* const slabs = function == 0 ? arguments.in[0] : arguments.in[1];
    return Turned ? fold_in(slabs, slab)
                  : static_cast<Packed<Real>*>(slabs) + (Index{slab} * planes + z) * in_slab;
  }

  PSK_FN Packed<Real>* sheet(unsigned function, int slab) const {
    constexpr int elements = Config::shape().sheet_elements();
    const Index plane = Index{slab} * arguments.planes.count + (z - arguments.planes.first);
    return static_cast<Packed<Real>*>(function == 0 ? arguments.in[0] : arguments.in[1]) +
           (plane * parts + part) * elements;
  }

  // The first stage along y. For a merged stage its results go where that wants its rows.
  static constexpr int leg_step = merged ? pitch : Config::shape().line[inward][along_y].span(0) * pitch;
  template <class Fly>
  PSK_FN static unsigned first_leg(const Fly& fly) {
    return fly.first * (merged ? Fly::radix * pitch : pitch);
  }

  template <bool Turned, class Block>
  PSK_FN void read_slab(Block& block, int slab) const {
    for_butterflies<inward, along_y, 0>(
        block, [&](auto& fly, unsigned function, unsigned x, Packed<Real>* line) {
          const Interval interval = intervals(function)[x];
          const Packed<Real>* const column = source<Turned>(function, slab) + (fly.first * in_pitch + x);
          const auto load = [&](unsigned y) {
            return occupied<Turned>(interval, y) ? column[(y - fly.first) * in_pitch].get() : Complex<Real>{};
          };
          if constexpr (Turned) {
            fly.forward_folded(load);
          } else {
            fly.forward(load);
          }
          PSK_UNROLL
          for (int a = 0; a < fly.radix; ++a) (line + first_leg(fly))[a * leg_step].set(fly.leg[a]);
        });
  }

  template <class Block>
  PSK_FN void write_slab(Block& block, int slab) const {
    for_butterflies<outward, along_y, 0>(
        block, [&](auto& fly, unsigned function, unsigned x, const Packed<Real>* line) {
          const Interval interval = intervals(2)[x];
          Packed<Real>* const column = fold_in(function == 0 ? arguments.out[0] : arguments.out[1], slab) +
                                       (fly.first * out_pitch + x);
          PSK_UNROLL
          for (int a = 0; a < fly.radix; ++a) fly.leg[a] = (line + first_leg(fly))[a * leg_step].get();
          fly.back([&](unsigned row, Complex<Real> value) {
            if (interval.has_folded(row, rows, folds)) column[(row - fly.first) * out_pitch].set(value);
          });
        });
  }

  // The first stage along x. The rows that fill up the last sheet are zero.
  template <class Block>
  PSK_FN void read_sheet(Block& block, int slab) const {
    for_butterflies<inward, along_x, 0>(block, [&](auto& fly, unsigned function, unsigned row,
                                                   Packed<Real>* line) {
      const Packed<Real>* const from = sheet(function, slab) + (fly.first * rows + row);
      const bool present = field().has_row(row);
      fly.forward([&](unsigned x) { return present ? from[(x - fly.first) * rows].get() : Complex<Real>{}; });
      fly.template write_legs<1>(line);
    });
  }

  template <class Block>
  PSK_FN void write_sheet(Block& block, int slab) const {
    for_butterflies<outward, along_x, 0>(
        block, [&](auto& fly, unsigned function, unsigned row, Packed<Real>* line) {
          Packed<Real>* const to = sheet(function, slab) + (fly.first * rows + row);
          fly.template read_legs<1>(line);
          fly.back([&](unsigned x, Complex<Real> value) { to[(x - fly.first) * rows].set(value); });
        });
  }

  template <int Side, class Block, class Body>
  PSK_FN void for_merged(Block& block, Body&& body) const {
    using Fly = MergedButterfly<Config, Side>;
    block.phase([&](int thread) {
      for_items<functions * Fly::items, threads>(thread, [&](unsigned item) {
        const unsigned function = functions == 1 ? 0 : item / Fly::items;
        Fly fly(item - function * Fly::items, row_of(function, 0), twiddles<Side, along_x>());
        body(fly);
      });
    });
  }

  // body(butterfly, function, x or row, its line in shared memory). Neighbouring threads take neighbouring
  // lines.
  template <int Side, int Axis, int Stage, class Block, class Body>
  PSK_FN void for_butterflies(Block& block, Body&& body) const {
    using Fly = Butterfly<Config, Side, Axis, Stage>;
    constexpr int lines = Axis == along_x ? rows : Side == inward ? in_width : out_width;
    constexpr int per_function = lines * Fly::count;
    block.phase([&](int thread) {
      for_items<functions * per_function, threads>(thread, [&](unsigned item) {
        const unsigned function = functions == 1 ? 0 : item / per_function;
        const unsigned line = item % lines;
        Fly fly((item - function * per_function) / lines, twiddles<Side, Axis>());
        body(fly, function, line, rows_ + function * plane_elements + line * (Axis == along_y ? 1 : pitch));
      });
    });
  }

  template <int Side, int Axis, int Stage, class Block>
  PSK_FN void in_place(Block& block) const {
    for_butterflies<Side, Axis, Stage>(block, [&](auto& fly, unsigned, unsigned, Packed<Real>* line) {
      constexpr int step = Axis == along_y ? pitch : 1;
      if constexpr (Side == outward) {
        fly.template read_legs<step>(line);
        fly.template back_to<step>(line);
      } else {
        fly.template forward_from<step>(line);
        fly.template write_legs<step>(line);
      }
    });
  }

  Packed<Real>* rows_;
};

}  // namespace psk::planewave
