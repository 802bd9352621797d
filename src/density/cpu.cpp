#include "cpu/prefetch.hpp"
#include "cpu/target.hpp"
#include "cpu/threads.hpp"
#include "density/interleaved.hpp"
#include "density/lanes.hpp"
#include "density/points.hpp"
#include "density/terms.hpp"

namespace psk::density {
namespace {

// Long enough for the prefetcher to follow each band, while the sums stay in cache from band to band.
constexpr Index points_per_tile = 16384;

// Where bands share their cache lines, it is those that must stay from band to band.
constexpr Index points_per_shared_tile = 128;

// Read side by side: fewer do not keep a core's memory requests busy, and more gain nothing.
constexpr int streams = 8;
constexpr int strided_streams = 4;

// Along each stream. From 256 to 512 is best.
constexpr int bytes_ahead = 512;

// Adds Bands bands to consecutive points of the innermost loop.
template <class Term, int Bands, Packing How>
class Sweep {
 public:
  PSK_FN Sweep(const Job& job, const Layout& layout, const Point<Term>& first, Index band)
      : down_sign_(static_cast<Sum>(job.down_sign)) {
    job.weights.fetch(band, Bands, weight_);
    for (int k = 0; k < Term::outputs; ++k) {
      out_[k] = first.out[k];
      factor_[k] = static_cast<Sum>(job.factor[k]);
    }
    for (int k = 0; k < Term::inputs; ++k) {
      for (int b = 0; b < Bands; ++b) in_[b][k] = first.in[k] + (band + b) * job.band_stride[k];
    }
    for (int k = 0; k < Term::outputs + Term::inputs; ++k) stride_[k] = layout.stride[0][k];
  }

  PSK_FN void run(Index count) const {
    Index done = 0;
    if constexpr (How != Packing::strided) {
      for (; done + block <= count; done += block) {
        prefetch(done);
        PSK_UNROLL
        for (int i = 0; i < block; i += cpu::lanes<Sum>) add_vector(done + i);
      }
    }
    for (; done < count; ++done) {
      add_point(done);
      asm("");  // vectorising this loop too would only triple the code
    }
  }

 private:
  using Band = typename Term::Band;
  using Sum = typename Term::Sum;
  using VectorTerm = decltype(in_lanes(Term{}));
  using V = cpu::Vector<Sum>;
  using Points = Lanes<RealOf<Band>, Sum>;

  // Points between prefetches: a cache line of each band, or a register of sums.
  static constexpr int block = larger<int>(64 / sizeof(Band), cpu::lanes<Sum>);

  PSK_FN void prefetch(Index i) const {
    PSK_UNROLL
    for (int stream = 0; stream < Bands * Term::inputs; ++stream)
      cpu::prefetch<block * sizeof(Band)>(in_[stream / Term::inputs][stream % Term::inputs] + i, bytes_ahead);
  }

  PSK_FN void add_vector(Index i) const {
    V sums[Term::outputs] = {};
    PSK_UNROLL
    for (int b = 0; b < Bands; ++b) {
      typename VectorTerm::Band psi[Term::inputs];
      PSK_UNROLL
      for (int k = 0; k < Term::inputs; ++k) psi[k] = Points::load(in_[b][k] + i);
      VectorTerm::add(cpu::splat(weight_[b]), psi, cpu::splat(down_sign_), sums);
    }
    if constexpr (How == Packing::paired) {
      const V factors = Points::template interleaved<0>(cpu::splat(factor_[0]), cpu::splat(factor_[1]));
      add_to(out_[0] + 2 * i, factors * Points::template interleaved<0>(sums[0], sums[1]));
      add_to(out_[0] + 2 * i + cpu::lanes<Sum>, factors * Points::template interleaved<1>(sums[0], sums[1]));
    } else {
      PSK_UNROLL
      for (int k = 0; k < Term::outputs; ++k) {
        const V ordered = is_complex_type<Band> ? Points::in_order(sums[k]) : sums[k];
        sums[k] = cpu::load(out_[k] + i) + factor_[k] * ordered;
      }
      PSK_UNROLL
      for (int k = 0; k < Term::outputs; ++k) cpu::store(out_[k] + i, sums[k]);
    }
  }

  PSK_FN static void add_to(Sum* out, V terms) { cpu::store(out, cpu::load(out) + terms); }

  PSK_FN void add_point(Index i) const {
    Sum sums[Term::outputs] = {};
    PSK_UNROLL
    for (int b = 0; b < Bands; ++b) {
      Band psi[Term::inputs];
      PSK_UNROLL
      for (int k = 0; k < Term::inputs; ++k) psi[k] = in_[b][k][i * stride_[Term::outputs + k]];
      Term::add(weight_[b], psi, down_sign_, sums);
    }
    PSK_UNROLL
    for (int k = 0; k < Term::outputs; ++k) out_[k][i * stride_[k]] += factor_[k] * sums[k];
  }

  const Band* in_[Bands][Term::inputs] = {};
  Sum* out_[Term::outputs] = {};
  Index stride_[Term::outputs + Term::inputs] = {};
  Sum weight_[Bands] = {};
  Sum factor_[Term::outputs] = {};
  Sum down_sign_;
};

// The bands from `band` on, Group at a time, and what is left in one or two more sweeps.
template <class Term, Packing How,
          int Group = How == Packing::strided ? strided_streams : streams / Term::inputs>
void add_tile(const Job& job, const Layout& layout, const Point<Term>& first, Index count, Index band) {
  for (; band + Group <= job.bands; band += Group)
    Sweep<Term, Group, How>(job, layout, first, band).run(count);
  if constexpr (Group > 1) add_tile<Term, How, smaller(Group - 1, 4)>(job, layout, first, count, band);
}

// visit(first point, count) for pieces of the innermost loop.
template <class Term, class Visit>
PSK_FN void for_each_tile(const Layout& layout, cpu::Range range, Index most, const Visit& visit) {
  for (Index number = range.begin; number < range.end;) {
    const Index left_in_row = layout.extent[0] - number % layout.extent[0];
    const Index count = smaller(smaller(left_in_row, range.end - number), most);
    visit(Point<Term>::at(layout, number), count);
    number += count;
  }
}

template <class Term>
void add_neighbouring_bands(const Job& job, const Layout& layout, cpu::Range range) {
  const Index most = ceil_div(job.bands, ceil_div(job.bands, BandsInLanes<Term>::most_bands));
  for (Index band = 0; band < job.bands; band += most) {
    const BandsInLanes<Term> bands(job, layout, band, smaller(band + most, job.bands));
    for_each_tile<Term>(layout, range, layout.size,
                        [&](const Point<Term>& first, Index count) { bands.run(first, count); });
  }
}

template <class Term>
void add_range(const Job& job, const Layout& layout, cpu::Range range) {
  // Fewer bands would leave most lanes empty.
  constexpr Index fewest = larger(5, cpu::lanes<typename Term::Sum> / 2);
  if (job.bands >= fewest && job.band_stride[0] == 1 && job.band_stride[Term::inputs - 1] == 1)
    return add_neighbouring_bands<Term>(job, layout, range);
  const Packing packing = packing_of<Term>(layout);
  auto* add = packing == Packing::dense ? add_tile<Term, Packing::dense> : add_tile<Term, Packing::strided>;
  if constexpr (Term::outputs == 2) {
    if (packing == Packing::paired) add = add_tile<Term, Packing::paired>;
  }
  const bool shared = job.bands > strided_streams && packing == Packing::strided &&
                      magnitude(job.band_stride[0]) < magnitude(layout.stride[0][Term::outputs]);
  for_each_tile<Term>(layout, range, shared ? points_per_shared_tile : points_per_tile,
                      [&](const Point<Term>& first, Index count) { add(job, layout, first, count, 0); });
}

}  // namespace

template <cpu::Isa Set>
void run_on_cpu(const Job& job, const Layout& layout, int threads) {
  with_term(job, [&](auto term) {
    using Term = decltype(term);
    constexpr Index granule = 64;  // whole cache lines and vectors of every type
    constexpr Index band_bytes = Term::inputs * sizeof(typename Term::Band);
    constexpr Index sum_bytes = 2 * sizeof(typename Term::Sum) * Term::outputs;
    const int parts = cpu::parts_for(threads, layout.size * (job.bands * band_bytes + sum_bytes));
    cpu::parallel(parts, [&](int part) {
      add_range<Term>(job, layout, cpu::share(layout.size, parts, part, granule));
    });
  });
}

template void run_on_cpu<cpu::this_isa>(const Job&, const Layout&, int);

}  // namespace psk::density
