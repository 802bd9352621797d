// The plane pass: along y, then row by row along x and through the step in real space, and back.
#include "planewave/cpu/field_rows.hpp"
#include "planewave/cpu/workspace.hpp"
#include "planewave/pointwise.hpp"

namespace psk::planewave {
namespace {

// Threads share the pairs (bundle, slab) in that order, so each has a few segments like this.
struct Segment {
  Index bundle, first, end;
};

// Threads that share a bundle add their sums to its rows in their order, each a little behind the one before.
class Relay {
 public:
  Relay(const cpu::Progress* before, cpu::Progress* own, Index rows)
      : before_(before), own_(own), rows_(rows) {}

  template <class Write>
  void take_turn(int row, Write write) {
    constexpr int lag = 4;  // rows, since they may share cache lines, and are prefetched
    const Index wanted = smaller<Index>(row + lag, rows_);
    if (before_ != nullptr && seen_ < wanted) seen_ = before_->await(wanted);
    write();
    if (own_ != nullptr) own_->advance(1);
  }

 private:
  const cpu::Progress* before_;
  cpu::Progress* own_;
  Index rows_;
  Index seen_ = 0;
};

template <class Real>
class Planes : Workspace<Real> {
 public:
  Planes(const CpuPass& whole, int own_part)
      : Workspace<Real>{whole, own_part},
        job_(*whole.job),
        traits_(traits_of(job_.kernel)),
        slabs_(whole.batch.count * job_.units.directions),
        rows_(whole.extent[y_axis]),
        length_(whole.extent[x_axis]),
        row_values_(Index{whole.compensated ? 2 : 1} * traits_.components * length_) {}

  // Backwards, so that the start of a bundle is done long before the next thread comes to its rest.
  void run() const {
    const cpu::Range items = cpu::share(this->bundles() * slabs_, pass.parts, this->part);
    const auto segment_of = [&](Index bundle) {
      return Segment{bundle, larger<Index>(0, items.begin - bundle * slabs_),
                     smaller(slabs_, items.end - bundle * slabs_)};
    };
    const Index first = items.begin / slabs_;
    for (Index bundle = (items.end - 1) / slabs_; bundle >= first && items.begin < items.end; --bundle)
      run_segment(segment_of(bundle), segment_of(bundle - 1));
  }

 private:
  using Element = typename Workspace<Real>::Element;
  using Vector = cpu::Vector<Real>;
  using Workspace<Real>::pass;

  // To the segment's first slab, which lies in memory or in another core's cache.
  cpu::Lookahead look_ahead(Segment segment) const {
    if (!traits_.from_sphere || pass.cached || segment.first >= segment.end) return {nullptr, 0, rows_};
    return {this->slab(pass.in[0], segment.first, segment.bundle),
            pass.in[0].layout.slab_elements * Index{sizeof(Element)}, rows_};
  }

  void read(Index bundle, Index unit, int row, Vector* values) const {
    if (job_.format != nullptr)
      return StackRow<Real>{job_.field, unit, this->row_start(bundle, row), length_}.read(values);
    FieldRow<Real>(pass, job_.field, unit, bundle, row, length_).read(traits_.components, values);
  }

  void write(Index bundle, Index unit, int row, const Vector* values) const {
    if (job_.format != nullptr)
      return StackRow<Real>{job_.field, unit, this->row_start(bundle, row), length_}.write(values);
    const FieldRow<Real> to(pass, job_.field, unit, bundle, row, length_);
    to.write(values, traits_.accumulates() || job_.field.added_to);
    if (pass.compensated) to.write(values + row_values_ / 2, true);
  }

  Complex<double> weight(Index slab) const {
    return job_.units.exact_weight(pass.batch.first + job_.units.unit_of(static_cast<unsigned>(slab)));
  }

  Relay relay_for(Segment segment) const {
    const bool shared = traits_.accumulates();
    return {shared && segment.first > 0 ? &pass.progress[this->part - 1] : nullptr,
            shared && segment.end < slabs_ ? &pass.progress[this->part] : nullptr, rows_};
  }

  void run_segment(Segment segment, Segment after) const {
    Relay relay = relay_for(segment);
    while (segment.first < segment.end && is_zero(weight(segment.first))) ++segment.first;
    while (segment.first < segment.end && is_zero(weight(segment.end - 1))) --segment.end;
    for (int row = 0; row < rows_ && segment.first == segment.end; ++row) relay.take_turn(row, [] {});
    for (Index slab = segment.first; slab < segment.end; ++slab) {
      if (is_zero(weight(slab))) continue;
      for (int f = 0; f < traits_.functions && traits_.from_sphere; ++f)
        this->along_y(pass.in[f], slab, segment.bundle);
      run_rows(segment, slab, relay,
               look_ahead(slab + 1 < segment.end ? Segment{segment.bundle, slab + 1, segment.end} : after));
      for (int f = 0; f < traits_.functions && traits_.to_sphere; ++f)
        this->back_along_y(pass.out[f], slab, segment.bundle);
    }
  }

  // The field's values are fetched for the first slab that uses them, and delivered after the last. Rows
  // go in the order in which the y pass left them.
  void run_rows(Segment segment, Index slab, Relay& relay, cpu::Lookahead next) const {
    const bool first = traits_.per_unit() || slab == segment.first;
    const bool last = traits_.per_unit() || slab == segment.end - 1;
    const Index field_unit = traits_.per_unit() ? pass.batch.first + slab : 0;
    const auto factor = convert<Complex<Real>>(weight(slab));
    for (int row = 0; row < rows_; ++row) {
      Vector* const values = this->template at<Vector>(pass.values) + (first && last ? 0 : row) * row_values_;
      next.take_step();
      if (first && traits_.to_sphere) read(segment.bundle, field_unit, row, values);
      if (first && traits_.accumulates()) std::memset(values, 0, sizeof(Vector) * row_values_);
      pass.compensated ? add_compensated(row, values, factor) : run_row(row, values, factor);
      if (last && !traits_.to_sphere)
        relay.take_turn(row, [&] { write(segment.bundle, field_unit, row, values); });
    }
  }

  // Knuth's two-sum gives the error of each addition exactly.
  void add_compensated(int row, Vector* sums, Complex<Real> factor) const {
    const Index count = row_values_ / 2;
    auto* const terms = reinterpret_cast<Vector*>(this->line(2));
    std::memset(terms, 0, sizeof(Vector) * count);
    run_row(row, terms, factor);
    for (Index i = 0; i < count; ++i) {
      const Vector sum = sums[i] + terms[i];
      const Vector taken = sum - sums[i];
      sums[count + i] += (sums[i] - (sum - taken)) + (terms[i] - taken);
      sums[i] = sum;
    }
  }

  void run_row(int row, Vector* values, Complex<Real> factor) const {
    const Stages& stages = pass.stages[x_axis];
    if (job_.kernel == Kernel::density && stages.list[stages.count - 1].radix <= max_cpu_radix) {
      return add_squared_line<cpu::this_isa>(stages, this->row_of(pass.in[0], row), this->work(), factor,
                                             values);
    }
    if (job_.kernel == Kernel::potential && stages.can_multiply()) {
      const CpuSide& out = pass.out[0];
      return multiply_line<cpu::this_isa, Real>(
          stages, this->row_of(pass.in[0], row), this->work(), values,
          {this->plane(out) + row, out.layout.x_returns, out.layout.narrow[x_axis]});
    }
    for (int f = 0; f < traits_.functions && traits_.from_sphere; ++f)
      this->transform(x_axis, this->row_of(pass.in[f], row), this->line(f));
    with_kernel<false>(job_.kernel, [&](auto tag) { step<decltype(tag)::value>(values, factor); });
    for (int f = 0; f < traits_.functions && traits_.to_sphere; ++f)
      this->back_along_x(pass.out[f], row, this->line(f));
  }

  template <Kernel K>
  void step(Vector* values, Complex<Real> factor) const {
    constexpr KernelTraits traits = traits_of(K);
    Element* const lines[] = {this->line(0), this->line(1)};
    const Element weights = {cpu::splat(factor.re), cpu::splat(factor.im)};
    const Index length = length_;
    for (Index x = 0; x < length; ++x) {
      Element psi[traits.functions];
      Vector field[traits.components];
      for (int w = 0; w < traits.functions; ++w) psi[w] = {lines[w][x].re, lines[w][x].im};
      for (int c = 0; c < traits.components; ++c) field[c] = values[c * length + x];
      at_point<K>(psi, field, weights);
      for (int w = 0; w < traits.functions && traits.to_sphere; ++w) {
        lines[w][x].re = psi[w].re;
        lines[w][x].im = psi[w].im;
      }
      for (int c = 0; c < traits.components && !traits.to_sphere; ++c) values[c * length + x] = field[c];
    }
  }

  const Job& job_;
  KernelTraits traits_;
  Index slabs_;
  int rows_, length_;
  Index row_values_;
};

}  // namespace

template <cpu::Isa, class Real>
void run_planes(const CpuPass& pass, int part) {
  Planes<Real>(pass, part).run();
}

template void run_planes<cpu::this_isa, float>(const CpuPass&, int);
template void run_planes<cpu::this_isa, double>(const CpuPass&, int);

}  // namespace psk::planewave
