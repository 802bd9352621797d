#include "planewave/gpu/general.hpp"

#include "planewave/gpu/sphere.hpp"
#include "planewave/gpu/steps.hpp"

namespace psk::planewave {
namespace {

// Lives as long as its context.
struct Holder {
  explicit Holder(const Context& /*context*/) {}
  std::shared_ptr<const void> token = std::make_shared<char>();
};

}  // namespace

const gpu::Fft& GeneralPath::fft_of(Context& context) const {
  const std::shared_ptr<const void>& token = context.state<Holder>().token;
  const std::lock_guard<std::mutex> lock(mutex_);
  Lease* vacant = nullptr;
  for (Lease& lease : leases_) {
    if (lease.holder.expired()) vacant = &lease;
    if (lease.holder.lock() == token) return lease.fft;
  }
  Lease& taken = vacant != nullptr ? *vacant : leases_.emplace_back(context.queue(), box_);
  taken.holder = token;
  return taken.fft;
}

void GeneralPath::run(Context& context, const Job& job) const {
  constexpr Index most_units = 16;  // enough to make the field's traffic small beside the boxes'
  const KernelTraits traits = traits_of(job.kernel);
  const gpu::Queue& queue = context.queue();
  const gpu::Fft& fft = fft_of(context);
  const auto points_of = [&](const Sphere* sphere) {
    return sphere == nullptr ? nullptr : static_cast<const GpuSphere*>(sphere)->points(context).data();
  };
  const int* const in_points[] = {points_of(job.in_sphere[0]), points_of(job.in_sphere[1])};
  const int* const out_points = points_of(job.out_sphere);

  const bool unpacks = traits.back && job.units.paired;
  const Index box_bytes = 2 * box_.points() * box_.real_bytes();
  const Index unit_bytes =
      traits.waves * box_bytes + (unpacks ? Index{4} * job.out_sphere->count * box_.real_bytes() : 0);
  const Index work_bytes = round_up(fft.work_bytes(), memory_alignment);
  const Index units = job.units.count();
  const Index fitting = (context.scratch_budget(work_bytes + unit_bytes) - work_bytes) / unit_bytes;
  const Index most = even_batch(units, smaller(fitting, most_units));
  char* const work = static_cast<char*>(context.scratch(work_bytes + most * unit_bytes));
  char* const data = work + work_bytes;
  char* const packed = data + most * traits.waves * box_bytes;

  for (Index first = 0; first < units; first += most) {
    const Batch batch = {first, smaller(most, units - first)};
    const Boxes boxes = {
        data, traits.waves, {box_.extent[0], box_.extent[1], box_.extent[2]}, job.units, batch};
    const auto transform = [&](int sign) {
      for (Index i = 0; i < batch.count * traits.waves; ++i) fft.run(queue, sign, work, data + i * box_bytes);
    };
    if (traits.forward) {
      gpu::clear(queue, batch.count * traits.waves * box_bytes, data);
      for (int wave = 0; wave < traits.waves; ++wave) {
        const Index entries = Index{job.in[wave].count} * (job.in_sphere[wave]->gamma ? 2 : 1);
        launch_step(queue, box_.single, Scatter{boxes, wave, job.in[wave], in_points[wave], entries});
      }
      transform(+1);
    }
    with_kernel(job.kernel, [&](auto tag) {
      launch_step(queue, box_.single, InRealSpace<decltype(tag)::value>{boxes, job.field});
    });
    if (!traits.back) continue;
    transform(-1);
    for (int wave = 0; wave < traits.waves; ++wave) {
      const Sink& sink = job.out[wave];
      launch_step(
          queue, box_.single,
          Gather{boxes, wave, unpacks ? sink.packing_into(packed) : sink, unpacks ? 0 : first, out_points});
      if (unpacks) launch_step(queue, box_.single, Unpack{sink, job.units, batch, packed});
    }
  }
}

}  // namespace psk::planewave
