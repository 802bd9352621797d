// A GPU block's work. Its threads are (lane, team): lanes take neighbouring points, teams share the bands.
#pragma once

#include "core/natural.hpp"
#include "density/points.hpp"

namespace psk::density {

constexpr int block_threads = 256;

struct BlockShape {
  int lanes;
  int teams;
  Index bands_per_team;

  // Teams make up for a grid with too few points to keep memory busy. Each keeps at least one round of
  // `bands_at_once`, and its lanes read at least 128 bytes together.
  static BlockShape of(Index threads_per_team, Index bands, int bands_at_once, Index wanted_threads) {
    constexpr int max_teams = block_threads / 8;
    int teams = 1;
    while (teams < max_teams && threads_per_team * teams < wanted_threads &&
           bands >= Index{2} * teams * bands_at_once) {
      teams *= 2;
    }
    return {block_threads / teams, teams, ceil_div(bands, teams)};
  }
};

// A thread has Points points, `lanes` apart, and loads Bands bands of them before it uses any. Dense
// threads also need complex values aligned to their size. A Shared thread is one of a team.
template <int PointCount, int BandCount, bool IsDense, bool IsShared>
struct Tuning {
  static constexpr int points = PointCount;
  static constexpr int bands = BandCount;
  static constexpr bool dense = IsDense;
  static constexpr bool shared = IsShared;
};

// About 32 bytes of bands in flight and few registers, so that a multiprocessor holds all the threads it can.
template <class Term, int Bytes = Term::inputs * sizeof(typename Term::Band)>
using FewBands = Tuning<smaller(32 / Bytes, 4), Bytes == 4 ? 2 : 1, true, false>;

// Where bands and sums are floats, loads are narrowest and registers to spare, so more are kept in flight.
template <class Term>
constexpr bool narrow = sizeof(typename Term::Band) == 4 && sizeof(typename Term::Sum) == 4;

template <class Term>
constexpr int many_bands = 8 / Term::inputs;

// 128 bytes in flight, so that the last blocks of a launch still fill the memory system.
template <class Term>
using ManyBands =
    Tuning<16 / sizeof(typename Term::Band), (narrow<Term> ? 2 : 1) * many_bands<Term>, true, true>;

using AnyLayout = Tuning<1, 4, false, true>;

// Points that follow each other in every array.
template <class Term>
struct DensePoints {
  Point<Term> first;
  Index size;
  bool paired;
};

template <class Term, class Tune>
class BlockThread {
 public:
  using Sum = typename Term::Sum;
  using Grid = std::conditional_t<Tune::dense, DensePoints<Term>, Layout>;
  static constexpr int sums_per_thread = Tune::points * Term::outputs;

  PSK_FN BlockThread(const Job& job, const Grid& grid, BlockShape shape, Index block, int lane, int team)
      : job_(job), lanes_(Tune::shared ? shape.lanes : block_threads), lane_(lane), team_(team) {
    const Index number = block * lanes_ * Tune::points + lane;
    left_ = static_cast<int>(smaller<Index>(grid.size - number, Index{block_threads} * Tune::points));
    if (left_ <= 0) return;
    if constexpr (Tune::dense) {
      paired_ = Term::outputs == 2 && grid.paired;
      point_ = grid.first;
      PSK_UNROLL
      for (auto& out : point_.out) out += paired_ ? 2 * number : number;
      PSK_UNROLL
      for (auto& in : point_.in) in += number;
    } else {
      point_ = Point<Term>::at(grid, number);
    }
  }

  // For a block with one team. The old values are on their way together with the first bands.
  PSK_FN void run_alone() {
    if (left_ <= 0) return;
    Sums old;
    load_outputs(old);
    add_bands(0, job_.bands);
    store_outputs(old);
  }

  // `partial` holds sums_per_thread * block_threads values.
  PSK_FN void sum_share(Index bands_per_team, Sum* partial) {
    if (left_ <= 0) return;
    add_bands(team_ * bands_per_team, smaller((team_ + 1) * bands_per_team, job_.bands));
    if (team_ == 0) return;
    PSK_UNROLL
    for (int i = 0; i < sums_per_thread; ++i) partial[place(i, team_)] = sums_[i];
  }

  // The first team adds the others' sums, in order.
  PSK_FN void join(int teams, const Sum* partial) {
    if (left_ <= 0 || team_ != 0) return;
    Sums old;
    load_outputs(old);
    for (int team = 1; team < teams; ++team) {
      PSK_UNROLL
      for (int i = 0; i < sums_per_thread; ++i) sums_[i] += partial[place(i, team)];
    }
    store_outputs(old);
  }

 private:
  using Band = typename Term::Band;
  using Sums = Sum[sums_per_thread];  // (point, output)

  PSK_FN int place(int i, int team) const { return i * block_threads + team * lanes_ + lane_; }
  PSK_FN bool exists(int p) const { return p == 0 || p * lanes_ < left_; }
  // Beyond the grid's end the first point is read again, which needs no branch.
  PSK_FN int offset(int p) const { return exists(p) ? p * lanes_ : 0; }
  PSK_FN Complex<Sum>* pair(int p) const {
    return reinterpret_cast<Complex<Sum>*>(point_.out[0]) + offset(p);
  }

  PSK_FN void add_bands(Index band, Index end) {
    for (; band + Tune::bands <= end; band += Tune::bands) add_round(band, Tune::bands);
    if (Tune::bands > 1 && band < end) add_round(band, static_cast<int>(end - band));
  }

  PSK_FN void add_round(Index band, int count) {
    Band psi[Tune::bands][Tune::points][Term::inputs] = {};
    PSK_UNROLL
    for (int b = 0; b < Tune::bands; ++b) {
      if (b < count) load_band(band + b, psi[b]);
    }
    Sum weight[Tune::bands];
    job_.weights.fetch(band, count, weight);
    PSK_UNROLL
    for (int b = 0; b < Tune::bands; ++b) {
      if (b >= count) continue;
      PSK_UNROLL
      for (int p = 0; p < Tune::points; ++p) {
        Term::add(weight[b], psi[b][p], static_cast<Sum>(job_.down_sign), sums_ + p * Term::outputs);
      }
    }
  }

  PSK_FN void load_band(Index band, Band (&psi)[Tune::points][Term::inputs]) const {
    PSK_UNROLL
    for (int k = 0; k < Term::inputs; ++k) {
      const Band* const from = point_.in[k] + band * job_.band_stride[k];
      PSK_UNROLL
      for (int p = 0; p < Tune::points; ++p) psi[p][k] = Tune::dense ? load_natural(from + offset(p)) : *from;
    }
  }

  PSK_FN void load_outputs(Sums& old) const {
    PSK_UNROLL
    for (int p = 0; p < Tune::points; ++p) {
      Sum* const values = old + p * Term::outputs;
      if constexpr (Term::outputs == 2) {
        if (paired_) {
          const Complex<Sum> both = load_natural(pair(p));
          values[0] = both.re;
          values[1] = both.im;
          continue;
        }
      }
      PSK_UNROLL
      for (int k = 0; k < Term::outputs; ++k) values[k] = point_.out[k][offset(p)];
    }
  }

  PSK_FN void store_outputs(Sums& old) const {
    PSK_UNROLL
    for (int i = 0; i < sums_per_thread; ++i)
      old[i] += static_cast<Sum>(job_.factor[i % Term::outputs]) * sums_[i];
    PSK_UNROLL
    for (int p = 0; p < Tune::points; ++p) {
      if (!exists(p)) continue;
      const Sum* const values = old + p * Term::outputs;
      if constexpr (Term::outputs == 2) {
        if (paired_) {
          store_natural(pair(p), {values[0], values[1]});
          continue;
        }
      }
      PSK_UNROLL
      for (int k = 0; k < Term::outputs; ++k) point_.out[k][offset(p)] = values[k];
    }
  }

  const Job& job_;
  int lanes_;
  int lane_;
  int team_;
  int left_;  // points from this thread's first to the end of the grid, as far as the block reaches
  bool paired_ = false;
  Point<Term> point_ = {};
  Sums sums_ = {};
};

// launch(tuning, grid, shape, blocks), for the kernel that suits the job.
template <class Term, class Launch>
void with_blocks(const Job& job, const Layout& layout, Index wanted_threads, Launch&& launch) {
  const auto start = [&](auto tuning, const auto& grid) {
    using Tune = decltype(tuning);
    const BlockShape shape = BlockShape::of(ceil_div(layout.size, Tune::points), job.bands, Tune::bands,
                                            Tune::shared ? wanted_threads : 0);
    launch(tuning, grid, shape, ceil_div(layout.size, shape.lanes * Tune::points));
  };
  const Packing packing = packing_of<Term>(layout);
  const DensePoints<Term> points = {Point<Term>::at(layout, 0), layout.size, packing == Packing::paired};
  bool dense = layout.rank == 1 && packing != Packing::strided;
  for (const auto* in : points.first.in) dense = dense && is_natural(in);
  if (points.paired)
    dense = dense && is_natural(reinterpret_cast<Complex<typename Term::Sum>*>(layout.data[0]));
  if (!dense) return start(AnyLayout{}, layout);
  if (job.bands < many_bands<Term>) return start(FewBands<Term>{}, points);
  start(ManyBands<Term>{}, points);
}

}  // namespace psk::density
