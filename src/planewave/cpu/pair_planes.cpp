// The passes of exchange: from pair densities to slabs, the turn along z, and from slabs to the sums.
#include "planewave/cpu/field_rows.hpp"
#include "planewave/cpu/workspace.hpp"
#include "planewave/pointwise.hpp"

namespace psk::planewave {
namespace {

// A batch's slabs go by (target, source).
template <class Real, class Stored>
class PairPlanes : Workspace<Real> {
 public:
  PairPlanes(const CpuPass& whole, int own_part)
      : Workspace<Real>{whole, own_part},
        pairs_(whole.job->pairs),
        targets_(whole.batch.count),
        sources_(pairs_.sources.count()),
        rows_(whole.extent[y_axis]),
        length_(whole.extent[x_axis]) {}

  template <Kernel K>
  void out() const {
    using Point = PairPoint<K>;
    const Index slabs = targets_ * sources_;
    const cpu::Range items = cpu::share(this->bundles() * slabs, pass.parts, this->part);
    Element* const line = this->line(0);
    for (Index item = items.begin; item < items.end; ++item) {
      const Index bundle = item / slabs;
      const Index slab = item % slabs;
      if (!weights(slab).wanted()) continue;
      for (int row = 0; row < rows_; ++row) {
        const Row<Point::target_layers> target = target_row<Point>(slab, bundle, row);
        const Row<Point::source_layers> source = source_row<Point>(slab, bundle, row);
        for (Index x = 0, length = length_; x < length; ++x) {
          const Element density = Point::density(target.at(x).parts, source.at(x).parts);
          line[x].re = density.re;
          line[x].im = density.im;
        }
        this->back_along_x(pass.out[0], row, line);
      }
      this->back_along_y(pass.out[0], slab, bundle);
    }
  }

  // The transform with exp(+i...) leaves -G where the table has its value.
  void turn() const {
    const CpuSide& side = pass.out[0];
    const Stages& stages = pass.stages[z_axis];
    const Index planes = pass.extent[z_axis];
    Element* const columns = this->line(0);
    Element* const spectrum = this->line(1);
    this->for_groups(side, targets_ * sources_, [&](Index slab, int first) {
      if (!weights(slab).wanted()) return;
      this->take_columns(side, slab, first, columns);
      this->transform(z_axis, {columns, stages.list[0].reads}, spectrum);
      const Vector* const factors = static_cast<const Vector*>(pass.coulomb) + first / lanes * planes;
      for (Index z = 0; z < planes; ++z) {
        cpu::prefetch<sizeof(Vector)>(factors + z, planes * sizeof(Vector));
        spectrum[z].re *= factors[z];
        spectrum[z].im *= factors[z];
      }
      this->transform(z_axis, {spectrum, stages.back_reads}, columns, stages.back_writes);
      this->put_columns(side, slab, first, [&](int z) -> const Element& { return columns[z]; });
    });
  }

  // A thread has a bundle of a target's sums to itself, and of all targets if the sources have sums too.
  template <Kernel K>
  void in() const {
    const cpu::Range items =
        cpu::share(this->bundles() * targets_, pass.parts, this->part, pairs_.mutual ? targets_ : 1);
    for (Index item = items.begin; item < items.end; ++item)
      add_sources<PairPoint<K>>(item / targets_, item % targets_);
  }

 private:
  using Element = typename Workspace<Real>::Element;
  using Vector = cpu::Vector<Real>;
  using Workspace<Real>::pass;
  using Workspace<Real>::lanes;
  static constexpr bool mixed = sizeof(Real) != sizeof(Stored);

  template <int Layers>
  struct AtPoint {
    Vector parts[Layers];
  };

  // One row of each layer of a band.
  template <int Layers, class Number = Real>
  struct Row {
    using Values = AtPoint<Layers>;

    Number* start;
    Index pitch;

    PSK_FN Values at(Index x) const {
      Values values;
      PSK_UNROLL
      for (int c = 0; c < Layers; ++c) {
        values.parts[c] = load_as<Real>(start + c * pitch + x * lanes);
        cpu::prefetch<sizeof(Vector)>(start + c * pitch + x * lanes, 2048);
      }
      return values;
    }
    PSK_FN void put(Index x, const Values& values, bool add) const {
      PSK_UNROLL
      for (int c = 0; c < Layers; ++c) {
        if (add) cpu::prefetch<lanes * sizeof(Number)>(start + c * pitch + x * lanes, 2048);
        store_as<Real>(start + c * pitch + x * lanes, values.parts[c], add);
      }
    }
  };

  template <int Layers, class Number>
  Row<Layers, Number> row_in(const void* stack, Index unit, Index bundle, int row) const {
    return {static_cast<Number*>(const_cast<void*>(stack)) + unit * Layers * pairs_.layer_points +
                this->row_start(bundle, row),
            pairs_.layer_points};
  }
  Index target_of(Index slab) const { return pass.batch.first + slab / sources_; }
  template <class Point>
  auto target_row(Index slab, Index bundle, int row) const {
    return row_in<Point::target_layers, Real>(pairs_.target_layers, target_of(slab), bundle, row);
  }
  template <class Point>
  auto source_row(Index slab, Index bundle, int row) const {
    return row_in<Point::source_layers, Real>(pairs_.source_layers, slab % sources_, bundle, row);
  }
  PairWeights<Stored> weights(Index slab) const {
    return pairs_.weights<Stored>(target_of(slab), slab % sources_);
  }

  template <class Point>
  void add_sources(Index bundle, Index target) const {
    const Element* const v = this->line(0);
    for (Index slab = target * sources_; slab < (target + 1) * sources_; ++slab) {
      const PairWeights<Stored> weight = weights(slab);
      if (!weight.wanted()) continue;
      const Element of_source = {cpu::splat(static_cast<Real>(weight.source.re)),
                                 cpu::splat(static_cast<Real>(weight.source.im))};
      const Vector of_target = cpu::splat(static_cast<Real>(weight.target));
      this->along_y(pass.in[0], slab, bundle);
      for (int row = 0; row < rows_; ++row) {
        this->transform(x_axis, this->row_of(pass.in[0], row), this->line(0));
        if (!is_zero(weight.source)) {
          const auto source = source_row<Point>(slab, bundle, row);
          add_to(row_in<Point::target_layers, Stored>(pairs_.target_sums, target_of(slab), bundle, row),
                 [=](Vector* sum, Index x) PSK_INLINED {
                   Point::add_for_target(sum, source.at(x).parts, Element{v[x].re, v[x].im}, of_source);
                 });
        }
        if (weight.target != 0) {
          const auto band = target_row<Point>(slab, bundle, row);
          add_to(row_in<Point::source_layers, Stored>(pass.source_sums, slab % sources_, bundle, row),
                 [=](Vector* sum, Index x) PSK_INLINED {
                   Point::add_for_source(sum, band.at(x).parts, Element{v[x].re, v[x].im}, of_target);
                 });
        }
      }
    }
  }

  // add(sum, x) adds a term, as for add_term.
  template <int Layers, class Add>
  PSK_FN void add_to(Row<Layers, Stored> sums, Add add) const {
    for (Index x = 0, length = length_; x < length; ++x) {
      AtPoint<Layers> sum = {};
      if constexpr (!mixed) sum = sums.at(x);
      add(sum.parts, x);
      sums.put(x, sum, mixed);
    }
  }

  const Pairs& pairs_;
  Index targets_, sources_;
  int rows_, length_;
};

}  // namespace

template <cpu::Isa, class Real, class Stored>
void run_pair_phase(const CpuPass& pass, PairPhase phase, int part) {
  const PairPlanes<Real, Stored> planes(pass, part);
  if (phase == PairPhase::turn) return planes.turn();
  with_kernel<true>(pass.job->kernel, [&](auto tag) {
    constexpr Kernel kernel = decltype(tag)::value;
    phase == PairPhase::out ? planes.template out<kernel>() : planes.template in<kernel>();
  });
}

template void run_pair_phase<cpu::this_isa, float, float>(const CpuPass&, PairPhase, int);
template void run_pair_phase<cpu::this_isa, float, double>(const CpuPass&, PairPhase, int);
template void run_pair_phase<cpu::this_isa, double, double>(const CpuPass&, PairPhase, int);

}  // namespace psk::planewave
