#include "planewave/gpu/fused.hpp"

#include <algorithm>
#include <cmath>

namespace psk::planewave {
namespace {

// Paired bands are scaled when they are parted.
Entry entry_out(const Job& job) {
  const bool paired = (traits_of(job.kernel).pairs() ? job.pairs.sources : job.units).paired;
  return job.out[0].scaled() && !paired ? Entry::scaled_columns_out : Entry::columns_out;
}

Entry entry_of(const Job& job, Pass pass) {
  switch (pass) {
    case Pass::columns_in:
      return job.in[0].scaled() ? Entry::scaled_columns_in : Entry::columns_in;
    case Pass::planes:
      return Entry::planes;
    case Pass::columns_out:
      return entry_out(job);
    case Pass::pairs_out:
      return Entry::pairs_out;
    case Pass::turn:
      return Entry::turn;
    case Pass::pairs_in:
      return job.passes.has(Pass::turn) ? Entry::turned_pairs_in : Entry::pairs_in;
  }
  __builtin_unreachable();
}

// A split pass takes the planes in pieces. The sheets of fewer leave memory for more bands, which share each
// visit to the field, but need more launches.
int most_pieces(const Shape& shape) { return shape.split() ? 16 : 1; }

}  // namespace

std::pair<TurnTable, Index> turn_table(const Shape& shape, const void* memory) {
  Cursor cursor;
  const auto take = [&](Index bytes) {
    const Index offset = cursor.take(bytes);
    return memory == nullptr ? nullptr : static_cast<char*>(const_cast<void*>(memory)) + offset;
  };
  const TurnTable table = {
      take(FillTurnTable{{}, shape, {}}.size() * shape.real_bytes), take(shape.out_slab()),
      reinterpret_cast<Interval*>(take(shape.slab_pitch(outward) * Index{sizeof(Interval)})),
      reinterpret_cast<unsigned*>(take(shape.turn_tiles() * Index{sizeof(unsigned)}))};
  return {table, cursor.used};
}

EntrySet entries_of(const Job& job) {
  EntrySet entries = 0;
  for (const Pass pass : job.passes) entries |= only(entry_of(job, pass));
  return entries;
}

EntrySet line_entries(const Shape& shape) {
  const KernelTraits traits = traits_of(shape.kernel);
  if (!shape.split()) return 0;
  return (traits.from_sphere ? only(Entry::lines_in) : 0) | (traits.to_sphere ? only(Entry::lines_out) : 0);
}

FusedPath::FusedPath(Context& user, const Device& runner, const Box& geometry, const Job& work,
                     const Variant& variant, Pruning pruning)
    : DevicePath(user, runner, geometry, work),
      variant_(variant),
      shape_(variant.shape),
      pruning_(pruning),
      resident_(Index{device.limits().multiprocessors} * shape_.planes.blocks),
      range_(ceil_div(box.extent[z_axis], most_pieces(shape_))) {
  for (int f = 0; f < traits.functions && job.passes.has(Pass::columns_in); ++f)
    in_[f] = &on_gpu(job.in_sphere[f]).tables(context, pruning.in);
  if (job.passes.has(Pass::columns_out)) out_ = &on_gpu(job.out_sphere).tables(context, pruning.out);
}

const char* FusedPath::name() const {
  const bool in = pruning_.in == box.bound;
  if (in == (pruning_.out == box.bound)) return in ? "pruned" : "unpruned";
  return in ? "pruned in, unpruned out" : "unpruned in, pruned out";
}

Index FusedPath::slab_bytes(Side side, int /*function*/) const {
  return Index{2} * shape_.real_bytes * box.extent[z_axis] *
         (side == Side::in ? shape_.in_slab() : shape_.out_slab());
}

bool FusedPath::in_place() const { return !traits.pairs() && shape_.folds() == 1 && shape_.one_window(); }

Index FusedPath::sheet_bytes() const {
  return Index{traits.functions} * job.units.directions *
         round_up(2 * shape_.real_bytes * plane_blocks() * shape_.sheet_elements(), memory_alignment);
}

double FusedPath::rounds(Index blocks) const { return static_cast<double>(ceil_div(blocks, resident_)); }

// Few groups leave multiprocessors idle in the last round of blocks; each group moves the field once more.
Batching FusedPath::choose_batching(Index unit_bytes, Index budget) {
  constexpr int max_groups = 64;
  const Index units = job.units.count();
  if (traits.pairs()) return {even_batch(units, smaller(budget / unit_bytes, max_batch))};
  // In the time that a block takes for a slab, which is half as long for a sheet.
  const double visit_cost = traits.per_unit() ? 0.2 : traits.accumulates() ? 2.0 : 0.6;
  const double field_cost = shape_.split() ? 2 * visit_cost : visit_cost;
  const double launch_cost = shape_.split() ? 1.5 : 0;
  const Index group_bytes =
      traits.accumulates() ? traits.components * box.points() * (job.field.wide ? 8 : 4) : 0;
  const Index directions = job.units.directions;
  const Index longest = max_batch / directions;
  Batching chosen = {1};
  int chosen_range = range_;
  double best = HUGE_VAL;
  for (int pieces = 1; pieces <= most_pieces(shape_); ++pieces) {
    range_ = ceil_div(box.extent[z_axis], pieces);
    for (int groups = 1; groups <= smaller<Index>(units * directions, max_groups); ++groups) {
      const Index fitting = (budget - (groups - 1) * group_bytes) / (unit_bytes + sheet_bytes());
      if (fitting * directions < groups) break;
      const Index batch = even_batch(units, smaller(fitting, longest * groups));
      const double block_cost = static_cast<double>(ceil_div(batch * directions, groups)) + field_cost;
      const double cost = static_cast<double>(ceil_div(units, batch) * ceil_div(box.extent[z_axis], range_)) *
                          (rounds(plane_blocks() * groups) * block_cost + launch_cost);
      if (cost >= best) continue;
      best = cost;
      groups_ = groups;
      chosen_range = range_;
      chosen = {batch, 1, batch * sheet_bytes(), (groups - 1) * group_bytes};
    }
  }
  range_ = chosen_range;
  return chosen;
}

// The same for the sources of each target. More than one group costs `cost_of_several` more for each pair.
int FusedPath::source_groups(Index targets, double cost_of_several) const {
  const Index sources = job.slabs_per_unit();
  const double all = static_cast<double>(plane_blocks() * targets * sources) / static_cast<double>(resident_);
  const auto cost = [&](int groups) {
    return rounds(plane_blocks() * targets * groups) *
               (static_cast<double>(ceil_div(sources, groups)) + 0.5) +
           (groups > 1 ? cost_of_several * all : 0);
  };
  int best = 1;
  for (int groups = 2; groups <= sources; ++groups) best = cost(groups) < cost(best) ? groups : best;
  return best;
}

ColumnArguments FusedPath::column_arguments(const ColumnWork& work, const WindowTables& tables,
                                            int side) const {
  return {work.units,     work.batch.first,        tables.tiles, tables.places, tables.strips,
          tables.entries, variant_.twiddles(side), work.slabs,   work.in,       work.out};
}

PlaneArguments FusedPath::plane_arguments(const Team& team, int groups) const {
  PlaneArguments arguments = {};
  arguments.units = job.units;
  arguments.first_unit = team.batch.first;
  arguments.count = static_cast<int>(team.batch.count * job.units.directions);
  arguments.groups = groups;
  for (const int side : {inward, outward}) arguments.twiddles[side] = variant_.twiddles(side);
  for (int f = 0; f < traits.functions; ++f) {
    arguments.in[f] = team.in[f];
    arguments.out[f] = team.out[f];
    if (in_[f] != nullptr) arguments.in_intervals[f] = in_[f]->intervals;
  }
  if (out_ != nullptr) arguments.out_intervals = out_->intervals;
  if (job.coulomb != nullptr)
    arguments.in_intervals[0] = arguments.out_intervals = turn_table(shape_, job.coulomb).first.intervals;
  arguments.field = job.field;
  arguments.partial_sums = partial_sums(team.shared, groups_ - 1);
  arguments.partial_sums_started = team.batch.first > 0;
  arguments.pairs = job.pairs;
  return arguments;
}

void FusedPath::columns_in(const Team& /*team*/, const ColumnWork& work) const {
  const ColumnArguments arguments = column_arguments(work, *in_[work.function], inward);
  variant_.launch(context, entry_of(job, Pass::columns_in),
                  arguments.tiles * work.batch.count * work.units.directions, &arguments);
}

void FusedPath::planes(const Team& team) const {
  const PlaneArguments arguments = plane_arguments(team, groups_);
  if (shape_.split()) return split_planes(team, arguments);
  variant_.launch(context, Entry::planes, plane_blocks() * groups_, &arguments);
}

void FusedPath::split_planes(const Team& team, PlaneArguments arguments) const {
  const auto run_lines = [&](int side) {
    for (int f = 0; f < traits.functions; ++f) {
      const LineArguments lines = {job.units,
                                   team.batch.first,
                                   arguments.planes,
                                   variant_.twiddles(side),
                                   side == inward ? arguments.in_intervals[f] : arguments.out_intervals,
                                   side == inward ? team.in[f] : team.out[f],
                                   arguments.in[f]};
      variant_.launch(context, side == inward ? Entry::lines_in : Entry::lines_out,
                      Index{arguments.count} * lines.planes.count * shape_.line_tiles(side), &lines);
    }
  };
  for (int f = 0; f < traits.functions; ++f)
    arguments.in[f] = team.own + f * team.batch.count * sheet_bytes() / traits.functions;
  for (int first = 0; first < box.extent[z_axis]; first += range_) {
    arguments.planes = {first, smaller(range_, box.extent[z_axis] - first)};
    if (traits.from_sphere) run_lines(inward);
    variant_.launch(context, Entry::planes, Index{arguments.planes.count} * shape_.parts() * groups_,
                    &arguments);
    if (traits.to_sphere) run_lines(outward);
  }
}

void FusedPath::columns_out(const Team& /*team*/, const ColumnWork& work) const {
  const ColumnWork out = packing(work);
  const ColumnArguments arguments = column_arguments(out, *out_, outward);
  variant_.launch(context, entry_out(job), arguments.tiles * out.batch.count, &arguments);
}

void FusedPath::pairs_out(const Team& team) const {
  const PlaneArguments arguments = plane_arguments(team, source_groups(team.batch.count, 0));
  variant_.launch(context, Entry::pairs_out, plane_blocks() * team.batch.count * arguments.groups,
                  &arguments);
}

void FusedPath::turn(const Team& team) const {
  const TurnTable table = turn_table(shape_, job.coulomb).first;
  const Index slabs = team.batch.count * job.slabs_per_unit();
  const Index together = even_batch(slabs, 8);
  const TurnArguments arguments = {
      job.pairs,
      team.batch.first,
      static_cast<unsigned>(slabs),
      static_cast<unsigned>(together),
      static_cast<unsigned>(device.limits().multiprocessors * shape_.turn.blocks / 4),
      variant_.twiddles(outward),
      team.out[0],
      table.live,
      table.values};
  variant_.launch(context, Entry::turn, round_up(slabs, together) * shape_.turn_tiles(), &arguments);
}

// A block adds to a target's sums if it has all its sources. Other sums are made from the potentials
// afterwards.
void FusedPath::pairs_in(const Team& team) const {
  const int groups = job.passes.has(Pass::turn) ? source_groups(team.batch.count, 0.8) : 1;
  const PlaneArguments arguments = plane_arguments(team, groups);
  variant_.launch(context, entry_of(job, Pass::pairs_in), plane_blocks() * team.batch.count * groups,
                  &arguments);
  const int run = shape_.fold_layer();
  const int used = shape_.line[inward][y_axis].length * shape_.line[inward][x_axis].length;
  if (groups > 1) sum_pairs<false>(team, plane_blocks() * run, run, used);
  sum_pairs<true>(team, plane_blocks() * run, run, used);
}

void FusedPath::end(char* shared) const {
  if (traits.accumulates()) add_partial_sums(shared, groups_ - 1);
}

}  // namespace psk::planewave
