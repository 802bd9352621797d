#include "planewave/gpu/general.hpp"

#include <bitset>

namespace psk::planewave {
namespace {

// The transforms of one group.
enum Part : int { whole_boxes, occupied_planes, lines_along_z };

// Large groups beat those that fit the L2 cache, and a quarter of this size still costs 5%.
constexpr Index most_group_bytes = Index{1} << 30;
// cuFFT may want as much again to work in, which exchange would lack for its bands.
constexpr Index most_exchange_group_bytes = Index{64} << 20;

// Starting the transforms of one more group takes about as long as transforming this much.
constexpr Index bytes_like_a_group = Index{2} << 20;

// The slabs that a thread takes in real space, so that it seldom reads or writes the field.
constexpr Index least_each = 8;

Index box_bytes_of(const Box& box) { return 2 * box.points() * box.real_bytes(); }
int planes_of(const Box& box) { return 2 * box.bound[z_axis] + 1; }
bool has_empty_planes(const Box& box) { return planes_of(box) < box.extent[z_axis]; }
int index_of(const Box& box, int size, Part part) { return (has_empty_planes(box) ? 3 : 1) * size + part; }

int group_sizes(const Box& box, Index most_bytes = most_group_bytes) {
  int sizes = 1;
  while ((Index{1} << sizes) <= max_batch && (box_bytes_of(box) << sizes) <= most_bytes) ++sizes;
  return sizes;
}

}  // namespace

std::vector<gpu::FftShape> transform_shapes(const Box& box) {
  const auto [nz, ny, nx] = box.extent;
  std::vector<gpu::FftShape> shapes;
  for (int size = 0; size < group_sizes(box); ++size) {
    const Index slabs = Index{1} << size;
    shapes.push_back({{nz, ny, nx}, slabs});
    if (!has_empty_planes(box)) continue;
    shapes.push_back({{ny, nx}, slabs * planes_of(box)});
    shapes.push_back({{nz}, slabs * ny * nx, true});
  }
  return shapes;
}

GeneralPath::GeneralPath(Context& user, const Device& runner, const Box& geometry, const Job& work)
    : DevicePath(user, runner, geometry, work),
      transforms_(device.transforms_for(context)),
      box_bytes_(box_bytes_of(box)),
      sizes_(group_sizes(box, job.format == nullptr ? most_group_bytes : most_exchange_group_bytes)),
      pruned_(has_empty_planes(box) && !traits.pairs()) {
  const auto tables_of = [&](const Sphere* sphere) {
    pruned_ = pruned_ && on_gpu(sphere).reach[z_axis] <= box.bound[z_axis];
    return &on_gpu(sphere).box_tables(context);
  };
  for (int f = 0; f < traits.functions && job.passes.has(Pass::columns_in); ++f)
    in_[f] = tables_of(job.in_sphere[f]);
  if (job.passes.has(Pass::columns_out)) out_ = tables_of(job.out_sphere);
  const Index enough_threads = Index{2048} * device.limits().multiprocessors;
  if (traits.accumulates()) sums_ = smaller(ceil_div(enough_threads, box.points()), max_batch / least_each);
}

Index GeneralPath::work_bytes(int sizes) const {
  Index bytes = 0;
  for (int size = 0; size < sizes; ++size) {
    const auto of = [&](Part part) { return transforms_.work_bytes(index_of(box, size, part)); };
    bytes = larger(bytes, pruned_ ? larger(of(occupied_planes), of(lines_along_z)) : of(whole_boxes));
  }
  return round_up(bytes, memory_alignment);
}

// Enough to make the field's traffic small beside the boxes', and to fill the largest group.
Index GeneralPath::most_units() const {
  return larger<Index>(16, ceil_div(largest_group(), job.slabs_per_unit()));
}

// Empty slabs can save groups: 127 make seven, and 128 one. Only columns_in clears them.
Index GeneralPath::most_padding() const {
  return traits.pairs() || !job.passes.has(Pass::columns_in)
             ? 0
             : smaller(2 * bytes_like_a_group / box_bytes_, largest_group() / 2);
}

Index GeneralPath::padded(Index slabs, Index room) const {
  const auto cost = [&](Index count) {
    const auto small_groups = static_cast<Index>(std::bitset<64>(count % largest_group()).count());
    return count * box_bytes_ + (count / largest_group() + small_groups) * bytes_like_a_group;
  };
  Index best = slabs;
  for (Index multiple = 2; multiple <= largest_group(); multiple *= 2) {
    const Index count = round_up(slabs, multiple);
    if (count <= smaller(room, slabs + most_padding()) && cost(count) < cost(best)) best = count;
  }
  return best;
}

Index GeneralPath::sums_bytes() const {
  return (sums_ - 1) * traits.components * box.points() * (job.field.wide ? 8 : 4);
}

Needs GeneralPath::needs(Index unit_bytes) const {
  const Index padding = ceil_div(most_padding(), job.slabs_per_unit()) * unit_bytes;
  return {unit_bytes, work_bytes(1), work_bytes(sizes_) + padding + sums_bytes(), most_units()};
}

Batching GeneralPath::choose_batching(Index unit_bytes, Index budget) {
  const Index each = job.slabs_per_unit();
  const auto step = [&] { return ceil_div(largest_group(), each); };
  while (sizes_ > 1 && work_bytes(sizes_) + step() * unit_bytes > budget) --sizes_;
  const Index fitting = smaller((budget - work_bytes(sizes_)) / unit_bytes, most_units());
  const Index slabs = job.units.count() * each;
  const Index batch =
      smaller(ceil_div(padded(slabs, slabs + most_padding()), each), fitting / step() * step());
  while (largest_group() > batch * each) --sizes_;
  room_ = batch * each;
  sums_ = smaller(sums_, ceil_div(room_, least_each));
  while (sums_ > 1 && work_bytes(sizes_) + batch * unit_bytes + sums_bytes() > budget) --sums_;
  return {batch, 1, work_bytes(sizes_), sums_bytes()};
}

Boxes GeneralPath::boxes_at(char* slabs, const Units& units, Batch batch) const {
  Boxes boxes = {slabs, extents_of(box), units, batch};
  boxes.padded = static_cast<unsigned>(padded(boxes.slabs(), room_));
  if (pruned_) {
    boxes.group = static_cast<unsigned>(largest_group());
    boxes.shift = box.bound[z_axis];
    boxes.phases = (out_ != nullptr ? out_ : in_[0])->phases;
  }
  return boxes;
}

void GeneralPath::transform(const Team& team, int sign, char* slabs, Index count) const {
  for (int size = sizes_ - 1; size >= 0; --size) {
    const auto run = [&](Part part) {
      transforms_.run(context, index_of(box, size, part), sign, team.own, slabs);
    };
    for (; count >= Index{1} << size; count -= Index{1} << size, slabs += box_bytes_ << size) {
      if (pruned_ && sign > 0) run(occupied_planes);
      run(pruned_ ? lines_along_z : whole_boxes);
      if (pruned_ && sign < 0) run(occupied_planes);
    }
  }
}

void GeneralPath::columns_in(const Team& team, const ColumnWork& work) const {
  const Boxes boxes = boxes_at(work.slabs, work.units, work.batch);
  const Index entries = Index{work.in.psi.count} * (job.in_sphere[work.function]->gamma ? 2 : 1);
  clear(context, boxes.padded * box_bytes_, work.slabs);
  launch(Scatter{boxes, work.in, in_[work.function]->entries, entries});
  transform(team, +1, work.slabs, boxes.padded);
}

void GeneralPath::planes(const Team& team) const {
  Field field = job.field;
  field.added_to = field.added_to || traits.accumulates();
  if (job.format != nullptr) {
    field.stride[x_axis] = 1;
    field.stride[y_axis] = box.extent[x_axis];
    field.stride[z_axis] = Index{box.extent[y_axis]} * box.extent[x_axis];
  }
  const auto boxes = [&](int function) { return boxes_at(team.out[function], job.units, team.batch); };
  const auto slabs = static_cast<int>(boxes(0).slabs());
  const auto parts = static_cast<int>(traits.accumulates() ? sums_ : ceil_div(slabs, least_each));
  Field sums = partial_sums(team.shared, sums_ - 1);
  sums.added_to = team.batch.first > 0;
  with_kernel<false>(job.kernel, [&](auto tag) {
    launch(InRealSpace<decltype(tag)::value>{{boxes(0), boxes(1)}, field, parts, sums});
  });
}

void GeneralPath::end(char* shared) const { add_partial_sums(shared, sums_ - 1); }

void GeneralPath::columns_out(const Team& team, const ColumnWork& work) const {
  const ColumnWork out = packing(work);
  const Boxes boxes = boxes_at(out.slabs, out.units, out.batch);
  transform(team, -1, out.slabs, boxes.padded);
  launch(Gather{boxes, out.out, out_->entries});
}

void GeneralPath::pairs_out(const Team& team) const {
  with_kernel<true>(job.kernel, [&](auto tag) {
    launch(PairDensities<decltype(tag)::value>{{team.out[0], extents_of(box), job.units, team.batch},
                                               job.pairs});
  });
}

void GeneralPath::turn(const Team& team) const {
  const Index slabs = team.batch.count * job.slabs_per_unit();
  transform(team, -1, team.out[0], slabs);
  launch(MultiplyByCoulomb{{team.out[0], extents_of(box), job.units, team.batch}, slabs, job.coulomb});
  transform(team, +1, team.out[0], slabs);
}

void GeneralPath::pairs_in(const Team& team) const {
  sum_pairs<false>(team, box.points());
  sum_pairs<true>(team, box.points());
}

}  // namespace psk::planewave
