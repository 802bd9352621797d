// The z pass, between coefficients and slabs.
#include <cstring>

#include "cpu/transpose.hpp"
#include "planewave/cpu/workspace.hpp"

namespace psk::planewave {
namespace {

template <class Real>
class Columns : Workspace<Real> {
 public:
  Columns(const Pass& whole, int own_part) : Workspace<Real>{whole, own_part} {}

  void forward(int wave) const {
    const Side& side = pass.in[wave];
    const Stages& stages = pass.stages[z_axis];
    Element* const sparse = this->line(0);
    Element* const dense = this->line(1);
    clear(dense);
    for_groups(side, [&](Index unit, int first) {
      const UnitReader<Real> read(pass.job->in[wave], pass.job->units, pass.batch.first + unit);
      if (read.skipped()) return;
      clear(sparse);
      for_entries(side.layout, first, [&](ColumnEntry at, int lane) {
        const Complex<Real> value = read(at.entry);
        sparse[at.z].re[lane] = value.re;
        sparse[at.z].im[lane] = value.im;
      });
      this->transform(z_axis, sparse, stages.inputs, dense, stages.outputs);
      for (Index run = 0; run < this->runs(); ++run)
        turn(dense + run * lanes, this->slab(side, unit, run) + first);
    });
  }

  void back(int wave) const {
    const Side& side = pass.out[wave];
    const Stages& stages = pass.stages[z_axis];
    const bool paired = pass.job->units.paired;
    const Sink sink = paired ? pass.job->out[wave].packing_into(pass.packed) : pass.job->out[wave];
    Element* const line = this->line(0);
    for_groups(side, [&](Index unit, int first) {
      for (Index run = 0; run < this->runs(); ++run)
        turn(this->slab(side, unit, run) + first, line + run * lanes);
      this->transform(z_axis, line, stages.inputs, line, stages.back_outputs);
      const Index band = paired ? unit : pass.batch.first + unit;
      for_entries(side.layout, first, [&](ColumnEntry at, int lane) {
        if (at.entry < sink.out.count)
          sink.put(band, at.entry, Complex<Real>{line[at.z].re[lane], line[at.z].im[lane]});
      });
    });
  }

  void unpack() const {
    const Sink sink = pass.job->out[0];
    const cpu::Range waves = cpu::share(sink.out.count, pass.parts, this->part);
    for (Index unit = 0; unit < pass.batch.count; ++unit) {
      const auto* packed = sink.packing_into(pass.packed).out.template band<Real>(unit);
      for (Index wave = waves.begin; wave < waves.end; ++wave) {
        sink.put_pair(pass.job->units, pass.batch.first + unit, static_cast<int>(wave), packed);
      }
    }
  }

 private:
  using Element = typename Workspace<Real>::Element;
  using Workspace<Real>::pass;
  static constexpr int lanes = cpu::lanes<Real>;

  void clear(Element* line) const { std::memset(line, 0, sizeof(Element) * this->runs() * lanes); }

  // body(unit, first column) for this thread's groups of `lanes` columns.
  template <class Body>
  void for_groups(const Side& side, Body body) const {
    const Index groups = ceil_div(side.layout.columns, lanes);
    const cpu::Range items = cpu::share(groups * pass.batch.count, pass.parts, this->part);
    for (Index item = items.begin; item < items.end; ++item)
      body(item / groups, static_cast<int>(item % groups) * lanes);
  }

  template <class Body>
  static void for_entries(const CpuLayout& layout, int first, Body body) {
    for (int lane = 0; lane < smaller(lanes, layout.columns - first); ++lane) {
      const ColumnEntry* const end = layout.entries + layout.column_start[first + lane + 1];
      for (const ColumnEntry* at = layout.entries + layout.column_start[first + lane]; at != end; ++at)
        body(*at, lane);
    }
  }

  // Between a column in each lane and a plane in each lane.
  static void turn(const Element* from, Element* to) {
    cpu::Vector<Real> re[lanes];
    cpu::Vector<Real> im[lanes];
    PSK_UNROLL
    for (int i = 0; i < lanes; ++i) {
      re[i] = from[i].re;
      im[i] = from[i].im;
    }
    cpu::transpose(re);
    cpu::transpose(im);
    PSK_UNROLL
    for (int i = 0; i < lanes; ++i) {
      to[i].re = re[i];
      to[i].im = im[i];
    }
  }
};

}  // namespace

template <cpu::Isa, class Real>
void run_column_phase(const Pass& pass, Phase phase, int part) {
  const Columns<Real> columns(pass, part);
  if (phase == Phase::unpack) return columns.unpack();
  for (int wave = 0; wave < traits_of(pass.job->kernel).waves; ++wave) {
    if (phase == Phase::columns) {
      columns.forward(wave);
    } else {
      columns.back(wave);
    }
  }
}

template void run_column_phase<cpu::this_isa, float>(const Pass&, Phase, int);
template void run_column_phase<cpu::this_isa, double>(const Pass&, Phase, int);

}  // namespace psk::planewave
