#include "planewave/pipeline.hpp"

#include "core/log.hpp"
#include "cpu/threads.hpp"

namespace psk::planewave {

Pipeline::Pipeline(const Box& box, const Job& job, Path& path) : box_(box), job_(job), path_(path) {
  const KernelTraits traits = traits_of(job.kernel);
  Cursor unit;
  for (const Side side : {Side::in, Side::out}) {
    for (int function = 0; function < traits.functions && has_slabs(side); ++function) {
      unit.take(slab_bytes_[static_cast<int>(side)][function] =
                    job.slabs_per_unit() * path.slab_bytes(side, function));
    }
  }
  if (job.passes.has(Pass::columns_out) && (traits.pairs() ? job.pairs.sources : job.units).paired) {
    unit.take(packed_bytes_ = job.slabs_per_unit() * 4 * job.out[0].out.count * box.stored_bytes());
  }
  unit_bytes_ = unit.used;
}

// A side without slabs of its own uses those of the other.
bool Pipeline::has_slabs(Side side) const {
  const bool has_in = job_.passes.has(Pass::columns_in);
  if (side == Side::in) return has_in;
  return !has_in || (job_.passes.has(Pass::columns_out) && !path_.in_place());
}

Needs Pipeline::carry_out(Context& context, Intent intent) const {
  const Needs needs = path_.needs(unit_bytes_);
  if (intent == Intent::run) run(context, needs.least + needs.per_unit);
  return needs;
}

void Pipeline::run(Context& context, Index least) const {
  const Batching chosen = path_.choose_batching(unit_bytes_, context.scratch_budget(least));
  const Index team_bytes = chosen.own_bytes + chosen.batch * unit_bytes_;
  const Index bytes = chosen.teams * team_bytes + chosen.shared_bytes;
  char* const memory = static_cast<char*>(context.scratch(bytes));
  char* const shared = memory + chosen.teams * team_bytes;
  if (logging()) {
    log_line(traits_of(job_.kernel).name, " on ", box_.text(), ", ", context.device(), ": ", path_.name(),
             "; bands ", job_.units.bands, ", in batches of ", job_.units.first_band(chosen.batch),
             "; teams ", chosen.teams, "; scratch ", bytes, " bytes");
  }
  cpu::parallel(chosen.teams, [&](int index) {
    char* const own = memory + index * team_bytes;
    run_team({index, own, shared, {}, {}, {}}, chosen, own + chosen.own_bytes);
  });
  path_.end(shared);
}

void Pipeline::run_team(Team team, const Batching& chosen, char* slabs) const {
  const Index batch = chosen.batch;
  Cursor cursor;
  for (int function = 0; function < traits_of(job_.kernel).functions; ++function) {
    team.in[function] = slabs + cursor.take(batch * slab_bytes_[0][function]);
    team.out[function] =
        has_slabs(Side::out) ? slabs + cursor.take(batch * slab_bytes_[1][function]) : team.in[function];
  }
  char* const packed = packed_bytes_ > 0 ? slabs + cursor.used : nullptr;

  // In a triangle the work grows from unit to unit, so the teams take turns.
  const bool turns = job_.pairs.triangular;
  const cpu::Range units = turns ? cpu::Range{team.index * batch, job_.units.count()}
                                 : cpu::share(job_.units.count(), chosen.teams, team.index);
  path_.begin(team);
  for (Index first = units.begin; first < units.end; first += turns ? chosen.teams * batch : batch) {
    team.batch = {first, smaller(batch, units.end - first)};
    for (const Pass pass : job_.passes) {
      switch (pass) {
        case Pass::columns_in:
          run_columns(team, Side::in, nullptr);
          break;
        case Pass::planes:
          path_.planes(team);
          break;
        case Pass::columns_out:
          run_columns(team, Side::out, packed);
          break;
        case Pass::pairs_out:
          path_.pairs_out(team);
          break;
        case Pass::turn:
          path_.turn(team);
          break;
        case Pass::pairs_in:
          path_.pairs_in(team);
          break;
      }
    }
  }
}

// With pairs, the pairs of each target are a batch of their own.
void Pipeline::run_columns(const Team& team, Side side, char* packed) const {
  const KernelTraits traits = traits_of(job_.kernel);
  for (int function = 0; function < traits.functions; ++function) {
    char* const slabs = side == Side::in ? team.in[function] : team.out[function];
    ColumnWork work = {function,          job_.units,         team.batch, slabs,
                       job_.in[function], job_.out[function], packed};
    for (Index unit = 0; unit < (traits.pairs() ? team.batch.count : 1); ++unit) {
      if (traits.pairs()) {
        const Index offset = (team.batch.first + unit) * job_.target_stride * 2 * box_.stored_bytes();
        work.units = job_.pairs.sources;
        work.batch = {0, work.units.count()};
        work.slabs = slabs + unit * slab_bytes_[static_cast<int>(side)][function];
        work.in.psi.data = work.out.out.data =
            static_cast<char*>(side == Side::in ? job_.in[0].psi.data : job_.out[0].out.data) + offset;
      }
      side == Side::in ? path_.columns_in(team, work) : path_.columns_out(team, work);
      if (packed != nullptr) path_.unpack(team, work);
    }
  }
}

}  // namespace psk::planewave
