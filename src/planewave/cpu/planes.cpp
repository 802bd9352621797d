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

  // A first segment that continues another thread's bundle comes last, and its sums stay in the workspace.
  void run() const {
    const cpu::Range items = share_of(this->part);
    for (Index bundle = ceil_div(items.begin, slabs_); bundle * slabs_ < items.end; ++bundle) {
      run_segment({bundle, 0, smaller(slabs_, items.end - bundle * slabs_)});
    }
    if (const Segment rest = leftover_of(this->part); rest.first < rest.end) run_segment(rest);
  }

  // Adds those sums to the field in the order of the threads, each thread taking some rows of all.
  void add_leftovers() const {
    const cpu::Range rows = cpu::share(rows_, pass.parts, this->part);
    for (int owner = 0; owner < pass.parts; ++owner) {
      const Segment segment = leftover_of(owner);
      if (segment.first == segment.end) continue;
      for (Index row = rows.begin; row < rows.end; ++row)
        write(segment.bundle, 0, static_cast<int>(row), field_values({pass, owner}, row));
    }
  }

 private:
  using Element = typename Workspace<Real>::Element;
  using Vector = cpu::Vector<Real>;
  using Workspace<Real>::pass;

  cpu::Range share_of(int owner) const { return cpu::share(this->bundles() * slabs_, pass.parts, owner); }

  Segment leftover_of(int owner) const {
    const cpu::Range items = share_of(owner);
    const Index first = items.begin % slabs_;
    const Index end = first == 0 ? 0 : smaller(slabs_, first + items.end - items.begin);
    return {items.begin / slabs_, first, end};
  }

  Vector* field_values(const Workspace<Real>& owner, Index row) const {
    return owner.template at<Vector>(pass.values) + row * row_values_;
  }

  void read(Index bundle, Index unit, int row, Vector* values) const {
    if (job_.format != nullptr)
      return StackRow<Real>{pass.field, unit, this->row_start(bundle, row), length_}.read(values);
    FieldRow<Real>(pass, pass.field, unit, bundle, row, length_).read(traits_.components, values);
  }

  void write(Index bundle, Index unit, int row, const Vector* values) const {
    if (job_.format != nullptr)
      return StackRow<Real>{pass.field, unit, this->row_start(bundle, row), length_}.write(values);
    const FieldRow<Real> to(pass, pass.field, unit, bundle, row, length_);
    to.write(values, traits_.accumulates() || pass.field.added_to);
    if (pass.compensated) to.write(values + row_values_ / 2, true);
  }

  Complex<double> weight(Index slab) const {
    return job_.units.exact_weight(pass.batch.first + job_.units.unit_of(static_cast<unsigned>(slab)));
  }

  void run_segment(Segment segment) const {
    const bool keeps_sums = traits_.accumulates() && segment.first > 0;
    while (segment.first < segment.end && is_zero(weight(segment.first))) ++segment.first;
    while (segment.first < segment.end && is_zero(weight(segment.end - 1))) --segment.end;
    if (keeps_sums && segment.first == segment.end) {
      std::memset(field_values(*this, 0), 0, sizeof(Vector) * rows_ * row_values_);
    }
    for (Index slab = segment.first; slab < segment.end; ++slab) {
      if (is_zero(weight(slab))) continue;
      for (int f = 0; f < traits_.functions && traits_.from_sphere; ++f)
        this->along_y(pass.in[f], slab, segment.bundle);
      run_rows(segment.bundle, slab, traits_.per_unit() || slab == segment.first,
               traits_.per_unit() || (slab == segment.end - 1 && !keeps_sums));
      for (int f = 0; f < traits_.functions && traits_.to_sphere; ++f)
        this->back_along_y(pass.out[f], slab, segment.bundle);
    }
  }

  // The field's values are fetched for the first slab that uses them, and delivered after the last. Rows
  // go in the order in which the y pass left them.
  void run_rows(Index bundle, Index slab, bool first, bool last) const {
    const Index field_unit = traits_.per_unit() ? pass.batch.first + slab : 0;
    const auto factor = convert<Complex<Real>>(weight(slab));
    for (int row = 0; row < rows_; ++row) {
      Vector* const values = field_values(*this, first && last ? 0 : row);
      if (first && traits_.to_sphere) read(bundle, field_unit, row, values);
      if (first && traits_.accumulates()) std::memset(values, 0, sizeof(Vector) * row_values_);
      pass.compensated ? add_compensated(row, values, factor) : run_row(row, values, factor);
      if (last && !traits_.to_sphere) write(bundle, field_unit, row, values);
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
void run_plane_phase(const CpuPass& pass, PlanePhase phase, int part) {
  const Planes<Real> planes(pass, part);
  if (phase == PlanePhase::planes) return planes.run();
  planes.add_leftovers();
}

template void run_plane_phase<cpu::this_isa, float>(const CpuPass&, PlanePhase, int);
template void run_plane_phase<cpu::this_isa, double>(const CpuPass&, PlanePhase, int);

}  // namespace psk::planewave
