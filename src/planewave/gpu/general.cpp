#include "planewave/gpu/general.hpp"

namespace psk::planewave {

GeneralPath::GeneralPath(Context& user, const Device& runner, const Box& geometry, const Job& work)
    : DevicePath(user, runner, geometry, work), box_bytes_(2 * box.points() * box.real_bytes()) {
  // All at once, so that a call with more bands than an earlier one can be captured in a graph.
  constexpr Index enough_bytes = Index{32} << 20;  // for one transform to fill the device
  do {
    ffts_[plans_] = &device.transform_for(context, static_cast<int>(boxes_of(plans_)));
  } while (++plans_ < most_plans && boxes_of(plans_ - 1) * box_bytes_ < enough_bytes);
  for (int f = 0; f < traits.functions && job.passes.has(Pass::columns_in); ++f)
    in_points_[f] = on_gpu(job.in_sphere[f]).points(context).data();
  if (job.passes.has(Pass::columns_out)) out_points_ = on_gpu(job.out_sphere).points(context).data();
}

Index GeneralPath::work_bytes(int plans) const {
  Index bytes = 0;
  for (int plan = 0; plan < plans; ++plan) bytes = larger(bytes, ffts_[plan]->work_bytes());
  return round_up(bytes, memory_alignment);
}

// Enough to make the field's traffic small beside the boxes', and to use the largest plan.
Index GeneralPath::most_units() const {
  return larger<Index>(16, boxes_of(plans_ - 1) / job.slabs_per_unit());
}

Needs GeneralPath::needs(Index unit_bytes) const {
  return {unit_bytes, work_bytes(1), work_bytes(plans_), most_units()};
}

Batching GeneralPath::choose_batching(Index unit_bytes, Index budget) {
  const auto units_of = [&](int plan) { return ceil_div(boxes_of(plan), job.slabs_per_unit()); };
  while (plans_ > 1 && (boxes_of(plans_ - 1) > job.units.count() * job.slabs_per_unit() ||
                        work_bytes(plans_) + units_of(plans_ - 1) * unit_bytes > budget))
    --plans_;
  const Index step = units_of(plans_ - 1);
  const Index fitting = smaller((budget - work_bytes(plans_)) / unit_bytes, larger(most_units(), step));
  return {smaller(job.units.count(), fitting / step * step), 1, work_bytes(plans_)};
}

void GeneralPath::transform(const Team& team, int sign, char* boxes, Index count) const {
  for (int plan = plans_ - 1; plan >= 0; --plan) {
    for (; count >= boxes_of(plan); count -= boxes_of(plan), boxes += boxes_of(plan) * box_bytes_)
      ffts_[plan]->run(context, sign, team.own, boxes);
  }
}

void GeneralPath::columns_in(const Team& team, const ColumnWork& work) const {
  const Boxes boxes = {work.slabs, extents_of(box), work.units, work.batch};
  const Index entries = Index{work.in.psi.count} * (job.in_sphere[work.function]->gamma ? 2 : 1);
  clear(context, boxes.slabs() * box_bytes_, work.slabs);
  launch(Scatter{boxes, work.in, in_points_[work.function], entries});
  transform(team, +1, work.slabs, boxes.slabs());
}

void GeneralPath::planes(const Team& team) const {
  Field field = job.field;
  field.added_to = field.added_to || traits.accumulates();
  if (job.format != nullptr) {
    field.stride[x_axis] = 1;
    field.stride[y_axis] = box.extent[x_axis];
    field.stride[z_axis] = Index{box.extent[y_axis]} * box.extent[x_axis];
  }
  const auto boxes = [&](int function) {
    return Boxes{team.out[function], extents_of(box), job.units, team.batch};
  };
  with_kernel<false>(job.kernel, [&](auto tag) {
    launch(InRealSpace<decltype(tag)::value>{{boxes(0), boxes(1)}, field});
  });
}

void GeneralPath::columns_out(const Team& team, const ColumnWork& work) const {
  const ColumnWork out = packing(work);
  const Boxes boxes = {out.slabs, extents_of(box), out.units, out.batch};
  transform(team, -1, out.slabs, boxes.slabs());
  launch(Gather{boxes, out.out, out_points_});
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
