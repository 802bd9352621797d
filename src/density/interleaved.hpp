// The CPU's sum over bands that are neighbours in memory. The lanes of a vector are bands of one point, and
// the lanes of as many points as a vector holds are added up together.
#pragma once

#include <cstring>

#include "cpu/prefetch.hpp"
#include "cpu/transpose.hpp"
#include "density/lanes.hpp"
#include "density/points.hpp"

namespace psk::density {
namespace {

// Lane j of rows[0] becomes the sum of the lanes of rows[j].
template <int Width = 1, class V, int Count>
PSK_FN void sum_lanes(V (&rows)[Count]) {
  if constexpr (Width < Count) {
    constexpr auto lanes = std::make_integer_sequence<int, Count>{};
    PSK_UNROLL
    for (int i = 0; i < Count; i += 2 * Width) {
      rows[i] = cpu::alternate_blocks<Width, 0>(rows[i], rows[i + Width], lanes) +
                cpu::alternate_blocks<Width, 1>(rows[i], rows[i + Width], lanes);
    }
    sum_lanes<2 * Width>(rows);
  }
}

// Adds a range of the bands to consecutive points of the innermost loop.
template <class Term>
class BandsInLanes {
 public:
  static constexpr Index most_bands = 4096;

  // The last vector ends with the last band, unless there are too few for that. Its other lanes are cleared.
  PSK_FN BandsInLanes(const Job& job, const Layout& layout, Index first_band, Index end_band)
      : job_(job),
        stride_(layout.stride[0]),
        first_band_(first_band),
        whole_((end_band - first_band - 1) / lanes),
        last_band_(larger<Index>(end_band - lanes, 0)) {
    for (Index i = 0; i <= whole_; ++i) {
      Sum weights[lanes];
      const Index band = i < whole_ ? first_band + i * lanes : last_band_;
      job.weights.fetch(band, static_cast<int>(smaller<Index>(lanes, end_band - band)), weights);
      weights_[i] = as_loaded(cpu::load(weights));
    }
    V wanted = {};
    for (Index band = first_band + whole_ * lanes; band < end_band; ++band) wanted[band - last_band_] = 1;
    in_last_ = as_loaded(wanted) != 0;
    weights_[whole_] = masked(weights_[whole_]);
  }

  PSK_FN void run(Point<Term> point, Index count) const {
    const bool overhangs = job_.bands < lanes;
    const Index readable = !overhangs ? count : without_gaps(point) ? count - lanes : 0;
    Band copies[Term::inputs][lanes][lanes];
    if (overhangs) std::memset(static_cast<void*>(copies), 0, sizeof copies);
    for (Index done = 0; done < count; done += lanes) {
      const int points = static_cast<int>(smaller<Index>(lanes, count - done));
      const Band* in[Term::inputs];
      Index step[Term::inputs];
      PSK_UNROLL
      for (int k = 0; k < Term::inputs; ++k) {
        in[k] = point.in[k] + done * stride_[Term::outputs + k];
        step[k] = stride_[Term::outputs + k];
        if (done + points <= readable) continue;
        for (int i = 0; i < points; ++i) copy_few(copies[k][i], in[k] + i * step[k], job_.bands);
        in[k] = copies[k][0];
        step[k] = lanes;
      }
      add_points(in, step, points, point.out, done);
    }
  }

 private:
  using Band = typename Term::Band;
  using Sum = typename Term::Sum;
  using VectorTerm = decltype(in_lanes(Term{}));
  using V = cpu::Vector<Sum>;
  using Mask = decltype(V{} != 0);
  using Values = Lanes<RealOf<Band>, Sum>;
  static constexpr int lanes = cpu::lanes<Sum>;
  static constexpr int bytes_ahead = 2048;

  PSK_FN static V as_loaded(V values) {
    return is_complex_type<Band> ? Values::out_of_order(values) : values;
  }

  PSK_FN V masked(V values) const { return reinterpret_cast<V>(reinterpret_cast<Mask>(values) & in_last_); }
  PSK_FN Complex<V> masked(Complex<V> values) const { return {masked(values.re), masked(values.im)}; }

  // For fewer than 2 * Count values.
  template <int Count = lanes / 2>
  PSK_FN static void copy_few(Band* to, const Band* from, Index count) {
    if constexpr (Count > 1) {
      if (count < Count) return copy_few<Count / 2>(to, from, count);
    }
    std::memcpy(to, from, Count * sizeof(Band));
    std::memcpy(to + count - Count, from + count - Count, Count * sizeof(Band));
  }

  // Whether a vector that reaches past the bands of a point finds only those of later points.
  PSK_FN bool without_gaps(const Point<Term>& point) const {
    const Index first = stride_[Term::outputs];
    if (first != stride_[Term::outputs + Term::inputs - 1]) return false;
    return first == job_.bands ||
           (first == 2 * job_.bands && point.in[Term::inputs - 1] == point.in[0] + job_.bands);
  }

  template <bool Last>
  PSK_FN void add_vector(const Band* const* in, Index band, V weights, V down_sign, V* sums) const {
    typename VectorTerm::Band psi[Term::inputs];
    PSK_UNROLL
    for (int k = 0; k < Term::inputs; ++k) {
      cpu::prefetch<lanes * sizeof(Band)>(in[k] + band, bytes_ahead);
      psi[k] = Values::load(in[k] + band);
      if (Last) psi[k] = masked(psi[k]);
    }
    VectorTerm::add(weights, psi, down_sign, sums);
  }

  PSK_FN void add_points(const Band* const* first, const Index* step, int points, Sum* const* out,
                         Index done) const {
    const V down_sign = cpu::splat(static_cast<Sum>(job_.down_sign));
    V rows[Term::outputs][lanes];
#pragma GCC unroll 1
    for (int i = 0; i < lanes; ++i) {
      V sums[Term::outputs] = {};
      if (i < points) {
        const Band* in[Term::inputs];
        PSK_UNROLL
        for (int k = 0; k < Term::inputs; ++k) in[k] = first[k] + i * step[k];
        for (Index j = 0; j < whole_; ++j)
          add_vector<false>(in, first_band_ + j * lanes, weights_[j], down_sign, sums);
        add_vector<true>(in, last_band_, weights_[whole_], down_sign, sums);
      }
      PSK_UNROLL
      for (int k = 0; k < Term::outputs; ++k) rows[k][i] = sums[k];
    }
#pragma GCC unroll 1
    for (int k = 0; k < Term::outputs; ++k) {
      sum_lanes(rows[k]);
      const V terms = static_cast<Sum>(job_.factor[k]) * rows[k][0];
      Sum* const to = out[k] + done * stride_[k];
      if (points == lanes && stride_[k] == 1) {
        cpu::store(to, cpu::load(to) + terms);
        continue;
      }
      for (int i = 0; i < points; ++i) {
        to[i * stride_[k]] += terms[i];
        asm("");  // vectors would only add code
      }
    }
  }

  V weights_[most_bands / lanes];
  Mask in_last_;
  const Job& job_;
  const Index* stride_;
  Index first_band_, whole_, last_band_;
};

}  // namespace
}  // namespace psk::density
