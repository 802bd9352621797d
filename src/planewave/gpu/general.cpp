#include "planewave/gpu/general.hpp"

namespace psk::planewave {
namespace {

constexpr Index most_units = 16;  // enough to make the field's traffic small beside the boxes'

}  // namespace

GeneralPath::GeneralPath(Context& user, const Device& runner, const Box& geometry, const Job& work)
    : DevicePath(user, runner, geometry, work),
      fft_(device.transform_for(context)),
      box_bytes_(2 * box.points() * box.real_bytes()),
      work_bytes_(round_up(fft_.work_bytes(), memory_alignment)) {
  for (int f = 0; f < traits.functions && job.passes.has(Pass::columns_in); ++f)
    in_points_[f] = on_gpu(job.in_sphere[f]).points(context).data();
  if (job.passes.has(Pass::columns_out)) out_points_ = on_gpu(job.out_sphere).points(context).data();
}

Needs GeneralPath::needs(Index unit_bytes) const {
  return {unit_bytes, work_bytes_, work_bytes_, most_units};
}

Batching GeneralPath::choose_batching(Index unit_bytes, Index budget) {
  return {even_batch(job.units.count(), smaller((budget - work_bytes_) / unit_bytes, most_units)), 1,
          work_bytes_};
}

void GeneralPath::transform(const Team& team, int sign, char* boxes, Index count) const {
  for (Index i = 0; i < count; ++i) fft_.run(context, sign, team.own, boxes + i * box_bytes_);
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
