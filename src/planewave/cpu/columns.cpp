// The z pass, between coefficients and slabs. The directions of a unit share one gather and one scatter.
#include "planewave/cpu/workspace.hpp"

namespace psk::planewave {
namespace {

template <class Real, class Stored>
class Columns : Workspace<Real> {
 public:
  Columns(const CpuPass& whole, const ColumnWork& work, int own_part)
      : Workspace<Real>{whole, own_part}, work_(work), directions_(work.units.directions) {}

  void forward() const {
    CpuSide side = pass.in[work_.function];
    side.slabs = work_.slabs;
    const Stages& stages = pass.stages[z_axis];
    const int planes = pass.extent[z_axis];
    const bool narrow = side.layout.narrow[z_axis];
    Element* const dense = this->line(max_directions);
    for (int direction = 0; direction < directions_; ++direction) clear(this->line(direction), planes);
    clear(dense, this->bundles() * lanes);
    this->for_groups(side, work_.batch.count, [&](Index unit, int first) {
      if (is_zero(work_.units.exact_weight(work_.batch.first + unit))) return;
      for (int direction = 0; direction < directions_; ++direction) {
        clear(this->line(direction), narrow ? planes / 4 + 1 : planes);
        if (narrow) clear(this->line(direction) + planes - planes / 4, planes / 4);
      }
      gather({side.layout, first}, work_.batch.first + unit);
      for (int direction = 0; direction < directions_; ++direction) {
        this->transform(z_axis, {this->line(direction), stages.list[0].reads, narrow}, dense);
        this->put_columns(side, unit * directions_ + direction, first,
                          [&](int z) -> const Element& { return dense[stages.position[z]]; });
      }
    });
  }

  void back() const {
    CpuSide side = pass.out[work_.function];
    side.slabs = work_.slabs;
    const Stages& stages = pass.stages[z_axis];
    this->for_groups(side, work_.batch.count, [&](Index unit, int first) {
      for (int direction = 0; direction < directions_; ++direction) {
        Element* const line = this->line(direction);
        this->take_columns(side, unit * directions_ + direction, first, line);
        this->transform(z_axis, {line, stages.list[0].reads}, line, stages.back_writes);
        if (work_.packed != nullptr) pack({side.layout, first}, line, packed(unit * directions_ + direction));
      }
      if (work_.packed == nullptr) scatter({side.layout, first}, work_.out, work_.batch.first + unit);
    });
  }

  template <bool Scaled>
  void unpack() const {
    const Sink sink = work_.out;
    const Units units = work_.units;
    const cpu::Range waves = cpu::share(sink.out.count, pass.parts, this->part);
    for (Index unit = 0; unit < work_.batch.count; ++unit) {
      const Complex<Stored>* const transforms = packed(unit * directions_);
      for (Index wave = waves.begin; wave < waves.end; ++wave)
        sink.put_pair<Scaled>(units, work_.batch.first + unit, static_cast<int>(wave), transforms);
    }
  }

 private:
  using Element = typename Workspace<Real>::Element;
  using Workspace<Real>::pass;
  using Workspace<Real>::lanes;

  // The columns from `first` on.
  struct Group {
    const CpuLayout& layout;
    int first;

    // body(entry, the entry to prefetch for, lane)
    template <class Body>
    PSK_FN void for_entries(Body body) const {
      for (int lane = 0; lane < smaller(lanes, layout.columns - first); ++lane) {
        const ColumnEntry* const end = layout.entries + layout.column_start[first + lane + 1];
        for (const ColumnEntry* at = layout.entries + layout.column_start[first + lane]; at != end; ++at)
          body(*at, at[entries_ahead], lane);
      }
    }
  };

  static void clear(Element* first, int count) { std::memset(first, 0, sizeof(Element) * count); }
  static PSK_FN Complex<Real> get(const Element& from, int lane) { return {from.re[lane], from.im[lane]}; }
  static PSK_FN void set(Element& to, int lane, Complex<Stored> value) {
    to.re[lane] = static_cast<Real>(value.re);
    to.im[lane] = static_cast<Real>(value.im);
  }
  Complex<Stored>* packed(Index slab) const {
    return work_.out.packing_into(work_.packed).out.template band<Stored>(slab);
  }

  // Whether this is i (k + G) in the precision of the bands, which has loops of its own.
  bool is_gradient(const Diagonal& diagonal) const {
    return directions_ == max_directions && diagonal.re.data == nullptr &&
           diagonal.im.wide == (sizeof(Stored) == sizeof(double));
  }

  void gather(Group group, Index unit) const {
    Element* const lines = this->line(0);
    const Index pitch = pass.line_elements;
    const Source source = work_.in;
    if (!source.scaled()) {
      return read(group, unit,
                  [&](ColumnEntry at, ColumnEntry /*later*/, int lane, Complex<Stored> value)
                      PSK_INLINED { set(lines[at.z], lane, value); });
    }
    if (is_gradient(source.diagonal) && source.scale.re == 1 && source.scale.im == 0) {
      const auto* const vectors = static_cast<const Stored*>(source.diagonal.im.data);
      const Index stride = source.diagonal.im.stride;
      return read(group, unit,
                  [&](ColumnEntry at, ColumnEntry later, int lane, Complex<Stored> value) PSK_INLINED {
                    __builtin_prefetch(vectors + later.wave * stride);
                    const auto sign = static_cast<Stored>(
                        at.wave == source.psi.origin ? 0 : source.diagonal.im_sign * (at.mirrored ? -1 : 1));
                    const Complex<Stored> turned = {-sign * value.im, sign * value.re};
                    PSK_UNROLL
                    for (int direction = 0; direction < max_directions; ++direction) {
                      set(lines[direction * pitch + at.z], lane,
                          vectors[at.wave * stride + direction * source.diagonal.direction_stride] * turned);
                    }
                  });
    }
    read(group, unit,
         [&](ColumnEntry at, ColumnEntry /*later*/, int lane, Complex<Stored> value) PSK_INLINED {
           for (int direction = 0; direction < directions_; ++direction) {
             set(lines[direction * pitch + at.z], lane,
                 source.factor<Stored>(at.wave + at.mirrored * source.psi.count, direction) * value);
           }
         });
  }

  // put(entry, later entry, lane, what UnitReader gives), with its decisions taken outside the loop.
  template <class Put>
  PSK_FN void read(Group group, Index unit, Put put) const {
    const Bands psi = work_.in.psi;
    const Complex<Stored>* const one = psi.band<Stored>(work_.units.first_band(unit));
    const Index stride = psi.wave_stride;
    const Stored signs[] = {static_cast<Stored>(psi.conj_sign), static_cast<Stored>(-psi.conj_sign)};
    if (!group.layout.gamma) {
      return group.for_entries([&](ColumnEntry at, ColumnEntry later, int lane) PSK_INLINED {
        __builtin_prefetch(one + later.wave * stride);
        put(at, later, lane, conj_by(one[at.wave * stride], signs[0]));
      });
    }
    const Complex<Stored> weight = work_.units.template weight<Stored>(unit);
    if (!work_.units.paired || weight.re == 0 || weight.im == 0) {
      const UnitReader<Stored> reader(psi, work_.units, unit);
      return group.for_entries([&](ColumnEntry at, ColumnEntry later, int lane) PSK_INLINED {
        put(at, later, lane, reader(at.wave + at.mirrored * psi.count));
      });
    }
    const Complex<Stored>* const other = one + psi.band_stride;
    group.for_entries([&](ColumnEntry at, ColumnEntry later, int lane) PSK_INLINED {
      __builtin_prefetch(one + later.wave * stride);
      __builtin_prefetch(other + later.wave * stride);
      const Complex<Stored> a = one[at.wave * stride];
      const Complex<Stored> b = other[at.wave * stride];
      const Stored sign = signs[at.mirrored];
      put(at, later, lane, {a.re - sign * b.im, sign * a.im + b.re});
      if (__builtin_expect(at.wave == psi.origin, 0)) put(at, later, lane, {a.re, b.re});
    });
  }

  // The sink is a copy, which the stores cannot alias.
  void scatter(Group group, const Sink sink, Index band) const {
    const Element* const lines = this->line(0);
    const Index pitch = pass.line_elements;
    const int directions = directions_;
    // put(wave, later wave, transform), where transform(direction) gives the values.
    const auto for_waves = [&](auto put) PSK_INLINED {
      group.for_entries([&](ColumnEntry at, ColumnEntry later, int lane) PSK_INLINED {
        __builtin_prefetch(&sink.out.at<Stored>(band, later.wave));
        if (at.mirrored) return;
        put(at.wave, later.wave,
            [&](int direction) PSK_INLINED { return get(lines[direction * pitch + at.z], lane); });
      });
    };
    if (is_gradient(sink.diagonal)) {
      const auto* const vectors = static_cast<const Stored*>(sink.diagonal.im.data);
      const Index stride = sink.diagonal.im.stride;
      const auto factor =
          convert<Complex<Stored>>(Complex<double>{0, sink.diagonal.im_sign * sink.normal} * sink.alpha);
      for_waves([&](int wave, int later, auto transform) PSK_INLINED {
        __builtin_prefetch(vectors + later * stride);
        Complex<Stored> sum = {};
        PSK_UNROLL
        for (int direction = 0; direction < max_directions; ++direction) {
          sum += vectors[wave * stride + direction * sink.diagonal.direction_stride] *
                 convert<Complex<Stored>>(transform(direction));
        }
        sink.out.at<Stored>(band, wave) = factor * sum + sink.addend<Stored, true>(band, wave);
      });
    } else if (sink.scaled()) {
      for_waves([&](int wave, int /*later*/, auto transform)
                    PSK_INLINED { sink.put<Stored, true>(band, wave, directions, transform); });
    } else if (sink.reads()) {
      for_waves([&](int wave, int later, auto transform) PSK_INLINED {
        if (sink.kinetic.data != nullptr) __builtin_prefetch(&sink.psi.at<Stored>(band, later));
        sink.put<Stored, false>(band, wave, 1, transform);
      });
    } else {
      for_waves([&](int wave, int /*later*/, auto transform) PSK_INLINED {
        sink.out.at<Stored>(band, wave) = sink.term<Stored, false>(wave, 0, 1, transform);
      });
    }
  }

  // By entry, for unpack().
  void pack(Group group, const Element* line, Complex<Stored>* to) const {
    const Index count = work_.out.out.count;
    group.for_entries([&](ColumnEntry at, ColumnEntry later, int lane) PSK_INLINED {
      __builtin_prefetch(to + later.wave + later.mirrored * count);
      to[at.wave + at.mirrored * count] = convert<Complex<Stored>>(get(line[at.z], lane));
    });
  }

  const ColumnWork& work_;
  int directions_;
};

}  // namespace

template <cpu::Isa, class Real, class Stored>
void run_column_phase(const CpuPass& pass, const ColumnWork& work, ColumnPhase phase, int part) {
  const Columns<Real, Stored> columns(pass, work, part);
  switch (phase) {
    case ColumnPhase::in:
      return columns.forward();
    case ColumnPhase::out:
      return columns.back();
    case ColumnPhase::unpack:
      return work.out.scaled() ? columns.template unpack<true>() : columns.template unpack<false>();
  }
}

template void run_column_phase<cpu::this_isa, float, float>(const CpuPass&, const ColumnWork&, ColumnPhase,
                                                            int);
template void run_column_phase<cpu::this_isa, float, double>(const CpuPass&, const ColumnWork&, ColumnPhase,
                                                             int);
template void run_column_phase<cpu::this_isa, double, double>(const CpuPass&, const ColumnWork&, ColumnPhase,
                                                              int);

}  // namespace psk::planewave
