// The plane pass. A block keeps the rows of one fold in shared memory and works on them in place. Each
// thread owns the points of its last butterflies along x, and keeps the field's values there in registers
// from the first unit of its group to the last.
#pragma once

#include "planewave/gpu/plane_field.hpp"

namespace psk::planewave {

template <class Config>
class Plane {
 public:
  using Real = typename Config::Real;

  PSK_FN Plane(const PlaneArguments& arguments, unsigned block, void* shared)
      : arguments_(arguments),
        fold_(block % folds),
        z_(block / folds % planes),
        group_(block / folds / planes),
        rows_(static_cast<Packed<Real>*>(shared)),
        x_twiddles_(rows_ + waves * plane_elements),
        y_twiddles_(x_twiddles_ + x_twiddle_count),
        runs_(reinterpret_cast<Run*>(y_twiddles_ + y_twiddle_count)) {}

  template <class Block>
  PSK_FN void run(Block& block) const {
    const PlaneField<Config> field(rows_, z_, fold_);
    auto values = block.template registers<Values>();
    block.phase([&](int thread) {
      fetch_tables(thread);
      values[thread] = {};
    });
    if constexpr (to_sphere && !per_unit) field.read(block, arguments_.field, 0, values);

    for (int unit = group_; unit < arguments_.unit_count; unit += arguments_.groups) {
      const Index in_job = arguments_.first_unit + unit;
      const Complex<Real> weight = accumulates ? arguments_.units.weight<Real>(in_job) : Complex<Real>{1, 1};
      if (is_zero(weight)) continue;
      if constexpr (from_sphere) {
        forward(block, unit);
      } else {
        field.read(block, arguments_.field, in_job, values);
      }
      block.phase([&](int thread) { in_real_space(thread, values[thread], weight); });
      if constexpr (to_sphere) {
        back(block, unit);
      } else if constexpr (per_unit) {
        field.write(block, arguments_.field, in_job, values, false);
      }
    }

    if constexpr (accumulates) {
      const bool direct = group_ == 0;
      field.write(block, direct ? arguments_.field : arguments_.partial_sums, direct ? 0 : group_ - 1, values,
                  direct || arguments_.partial_sums_started);
    }
  }

 private:
  using Values = typename PlaneField<Config>::Values;
  static constexpr Kernel kernel = Config::shape().kernel;
  static constexpr int waves = traits_of(kernel).waves;
  static constexpr bool from_sphere = traits_of(kernel).forward;
  static constexpr bool to_sphere = traits_of(kernel).back;
  static constexpr bool per_unit = traits_of(kernel).per_unit;
  static constexpr bool accumulates = traits_of(kernel).accumulates();
  static constexpr int threads = Config::shape().plane_threads;
  static constexpr int planes = Config::shape().line[along_z].length;
  static constexpr int folds = Config::shape().line[along_y].folds;
  static constexpr int rows = Config::shape().line[along_y].length;
  static constexpr int width = Config::shape().line[along_x].width;
  static constexpr int y_stages = Config::shape().line[along_y].stages;
  static constexpr int x_stages = Config::shape().line[along_x].stages;
  static constexpr int y_twiddle_count = Config::shape().line[along_y].twiddle_count();
  static constexpr int x_twiddle_count = Config::shape().line[along_x].twiddle_count();
  static constexpr int pitch = Config::shape().pitch;
  static constexpr int plane_elements = Config::shape().plane_elements();
  static constexpr int slab_pitch = Config::shape().slab_pitch();

  PSK_FN void fetch_tables(int thread) const {
    constexpr int x_start = Config::shape().x_twiddles();
    constexpr int y_start = Config::shape().y_twiddles();
    const auto* const table = static_cast<const Packed<Real>*>(arguments_.twiddles);
    for (int i = thread; i < x_twiddle_count; i += threads) x_twiddles_[i] = table[x_start + i];
    for (int i = thread; i < y_twiddle_count; i += threads)
      y_twiddles_[i] = table[y_start + fold_ * y_twiddle_count + i];
    for (int x = thread; x < width; x += threads) {
      PSK_UNROLL
      for (int wave = 0; wave < waves; ++wave) {
        if (from_sphere) runs_[wave * width + x] = arguments_.in_runs[wave][x];
      }
      if (to_sphere) runs_[2 * width + x] = arguments_.out_runs[x];
    }
  }

  // body(butterfly, wave, x or row, its line in shared memory). Neighbouring threads take neighbouring lines.
  template <int Axis, int Stage, class Block, class Body>
  PSK_FN void for_butterflies(Block& block, Body&& body) const {
    using Fly = Butterfly<Config, Axis, Stage>;
    constexpr int lines = Axis == along_y ? width : rows;
    constexpr int per_wave = lines * Fly::count;
    block.phase([&](int thread) {
      for_items<waves * per_wave, threads>(thread, [&](unsigned item) {
        const unsigned wave = waves == 1 ? 0 : item / per_wave;
        const unsigned line = item % lines;
        Fly fly((item - wave * per_wave) / lines, Axis == along_y ? y_twiddles_ : x_twiddles_);
        body(fly, wave, line, rows_ + wave * plane_elements + line * (Axis == along_y ? 1 : pitch));
      });
    });
  }

  template <int Axis, int Stage, bool Back, class Block>
  PSK_FN void in_place(Block& block) const {
    for_butterflies<Axis, Stage>(block, [&](auto& fly, unsigned, unsigned, Packed<Real>* line) {
      constexpr int step = Axis == along_y ? pitch : 1;
      if constexpr (Back) {
        fly.template read_legs<step>(line);
        fly.template back_to<step>(line);
      } else {
        fly.template forward_from<step>(line);
        fly.template write_legs<step>(line);
      }
    });
  }

  PSK_FN const Packed<Real>* in_slab(unsigned wave, int unit) const {
    constexpr int slab = Config::shape().in_slab();
    return static_cast<const Packed<Real>*>(wave == 0 ? arguments_.in[0] : arguments_.in[1]) +
           (Index{unit} * planes + z_) * slab;
  }

  // Starts the next unit's way from memory into the L2 cache; the folds share the rows.
  template <class Block>
  PSK_FN void prefetch(int thread, int unit) const {
    constexpr int step = 32 / sizeof(Real);  // 64 bytes
    constexpr int pieces = ceil_div(width, step);
    constexpr int share = ceil_div(Config::shape().line[along_y].width, folds);
    if (unit >= arguments_.unit_count) return;
    PSK_UNROLL
    for (int wave = 0; wave < waves; ++wave) {
      for_items<pieces * share, threads>(thread, [&](unsigned item) {
        const unsigned x = item % pieces * step;
        const unsigned y = item / pieces + fold_ * share;
        const Run run = runs_[wave * width + x];
        if (y - run.first < run.count) Block::prefetch(in_slab(wave, unit) + (y * slab_pitch + x));
      });
    }
  }

  // Everything but the last stage along x.
  template <class Block>
  PSK_FN void forward(Block& block, int unit) const {
    for_butterflies<along_y, 0>(block, [&](auto& fly, unsigned wave, unsigned x, Packed<Real>* line) {
      const Run run = runs_[wave * width + x];
      const Packed<Real>* const column = in_slab(wave, unit) + (fly.first * slab_pitch + x);
      fly.forward([&](unsigned y) {
        return y - run.first < run.count ? column[(y - fly.first) * slab_pitch].get() : Complex<Real>{};
      });
      fly.template write_legs<pitch>(line);
    });

    block.each([&](int thread) { prefetch<Block>(thread, unit + arguments_.groups); });

    unrolled<y_stages, 1>([&](auto stage) { in_place<along_y, decltype(stage)::value, false>(block); });
    unrolled<x_stages - 1>([&](auto stage) { in_place<along_x, decltype(stage)::value, false>(block); });
  }

  // The last stage along x, the step at each point, and the same stage back.
  PSK_FN void in_real_space(int thread, Values& values, Complex<Real> weight) const {
    using Fly = typename PlaneField<Config>::Fly;
    PlaneField<Config>::for_own_butterflies(thread, [&](int round, unsigned row, unsigned index) {
      Packed<Real>* const line = rows_ + row * pitch;
      Fly first(index, x_twiddles_);
      Fly second(index, x_twiddles_);
      if constexpr (from_sphere) first.template forward_from<1>(line);
      if constexpr (waves == 2) second.template forward_from<1>(line + plane_elements);
      PSK_UNROLL
      for (int a = 0; a < Fly::radix; ++a) {
        Complex<Real> wave[2] = {};
        if constexpr (from_sphere) wave[0] = first.leg[a];
        if constexpr (waves == 2) wave[1] = second.leg[a];
        at_point<kernel>(wave, values.at[round][a], weight);
        first.leg[a] = wave[0];
        second.leg[a] = wave[1];
      }
      if constexpr (to_sphere) first.template back_to<1>(line);
      if constexpr (to_sphere && waves == 2) second.template back_to<1>(line + plane_elements);
    });
  }

  template <class Block>
  PSK_FN void back(Block& block, int unit) const {
    constexpr int fold_slab = Config::shape().out_slab() / folds;
    unrolled<x_stages - 1>(
        [&](auto i) { in_place<along_x, x_stages - 2 - decltype(i)::value, true>(block); });
    unrolled<y_stages - 1>(
        [&](auto i) { in_place<along_y, y_stages - 1 - decltype(i)::value, true>(block); });
    for_butterflies<along_y, 0>(block, [&](auto& fly, unsigned wave, unsigned x, const Packed<Real>* line) {
      const Run run = runs_[2 * width + x];
      const unsigned start = run.first % rows;
      Packed<Real>* const column =
          static_cast<Packed<Real>*>(wave == 0 ? arguments_.out[0] : arguments_.out[1]) +
          ((Index{unit} * planes + z_) * folds + fold_) * fold_slab + (fly.first * slab_pitch + x);
      fly.template read_legs<pitch>(line);
      fly.back([&](unsigned row, Complex<Real> value) {
        // Whether some y of the run folds onto this row.
        if (row - start < run.count || (folds > 1 && row + rows - start < run.count)) {
          column[(row - fly.first) * slab_pitch].set(value);
        }
      });
    });
  }

  const PlaneArguments& arguments_;
  int fold_, z_, group_;
  Packed<Real>* rows_;
  Packed<Real>* x_twiddles_;
  Packed<Real>* y_twiddles_;
  Run* runs_;  // of the two waves going in, and of the sphere going out
};

}  // namespace psk::planewave
