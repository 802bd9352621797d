// A grid on a GPU: plans each variant when it is first needed, and picks the path of a job.
#include "planewave/gpu/fused.hpp"
#include "planewave/gpu/general.hpp"
#include "planewave/gpu/planner.hpp"

namespace psk::planewave {
namespace {

// A pair density fills the box, whatever the sphere that it is taken to.
Pruning pruning_of(const Job& job) {
  if (traits_of(job.kernel).pairs()) return {false, false};
  const auto within = [](const Sphere* sphere) { return sphere == nullptr || sphere->within_bound; };
  const bool in = within(job.in_sphere[0]) && within(job.in_sphere[1]);
  const bool out = within(job.out_sphere);
  return {job.passes.has(Pass::columns_in) ? in : out, job.passes.has(Pass::columns_out) ? out : in};
}

class GpuGrid : public Grid {
 public:
  GpuGrid(std::unique_ptr<Device> runner, const Box& geometry, psikern_device place, bool never_compile)
      : Grid(geometry, place), device_(std::move(runner)), fusable_(!never_compile && may_fuse(box)) {}

  std::unique_ptr<Sphere> make_sphere(Sites sites) const override {
    auto sphere = std::make_unique<GpuSphere>(box, std::move(sites));
    device_->with_own_context([&](const Context& context) {
      if (fusable_) {
        sphere->tables(context, sphere->within_bound);
      } else {
        sphere->points(context);
      }
    });
    return sphere;
  }

  int prepare_kernel(Kernel kernel, const Sphere* sphere) const override {
    const bool pruned = sphere == nullptr || sphere->within_bound;
    int path = pruned ? PSIKERN_PATH_PRUNED : PSIKERN_PATH_UNPRUNED;
    device_->with_own_context([&](const Context& context) {
      if (load_usual_entries(context, kernel, pruned)) return;
      if (sphere != nullptr) static_cast<const GpuSphere*>(sphere)->points(context);
      path = PSIKERN_PATH_GENERAL;
    });
    return path;
  }

  StackFormat stack_format(const Context& context, Kernel kernel, bool general) const override {
    const Variant* const pairs = general ? nullptr : variant(context, kernel, kernel, {false, false});
    if (pairs == nullptr)
      return {kernel, true, round_up(box.points(), 32), box.points() * box.real_bytes(), 4, 8};
    const Shape& shape = pairs->shape;
    return {kernel,
            false,
            round_up(Index{box.extent[z_axis]} * shape.folds() * shape.fold_layer(), 32),
            turn_table(shape, nullptr).second,
            32,
            16};
  }

  void lay_out(const Context& context, const StackFormat& format, const Coulomb& coulomb,
               char* memory) const override {
    if (format.general) return device_->launch(context, CopyCoulomb{coulomb, extents_of(box), memory});
    const Shape& shape = shape_of(context, format);
    const TurnTable table = turn_table(shape, memory).first;
    clear(context, shape.out_slab(), table.nonzero);
    device_->launch(context, FillTurnTable{coulomb, shape, table});
    device_->launch(context, FindIntervals{shape, table});
    device_->launch(context, FindLiveColumns{shape, table});
  }

  void restack(const Context& context, const StackFormat& format, const Restacking& work) const override {
    if (format.general) return device_->launch(context, Restack{work, extents_of(box), true, {}, {}, 0});
    const Shape& shape = shape_of(context, format);
    device_->launch(context, Restack{work, extents_of(box), false, shape.line[inward][along_y],
                                     shape.line[inward][along_x], shape.fold_layer()});
  }

 private:
  struct Slot {
    std::mutex mutex;
    std::atomic<bool> ready{false};
    std::unique_ptr<Variant> variant;
  };

  Needs carry_out(Context& context, const Job& job, Intent intent) const override {
    if (job.format == nullptr || !job.format->general) {
      const Pruning pruning = pruning_of(job);
      if (const Variant* const kernels =
              loaded(context, job.format != nullptr ? job.format->kernel : job.kernel, job.kernel, pruning,
                     entries_of(job))) {
        FusedPath path(context, *device_, box, job, *kernels, pruning);
        return Pipeline(box, job, path).carry_out(context, intent);
      }
      if (job.format != nullptr) throw FormatUnavailable();
    }
    GeneralPath path(context, *device_, box, job);
    return Pipeline(box, job, path).carry_out(context, intent);
  }

  // Those of the operator without factors.
  bool load_usual_entries(const Context& context, Kernel kernel, bool pruned) const {
    const auto load = [&](Kernel step) {
      const KernelTraits traits = traits_of(step);
      return loaded(context, kernel, step, {pruned, pruned},
                    only(Entry::planes) | (traits.from_sphere ? only(Entry::columns_in) : 0) |
                        (traits.to_sphere ? only(Entry::columns_out) : 0)) != nullptr;
    };
    if (!traits_of(kernel).pairs()) return load(kernel);
    const EntrySet entries = only(Entry::pairs_out) | only(Entry::turn) | only(Entry::turned_pairs_in);
    return loaded(context, kernel, kernel, {false, false}, entries) != nullptr && load(Kernel::to_grid) &&
           load(Kernel::to_sphere);
  }

  const Shape& shape_of(const Context& context, const StackFormat& format) const {
    return variant(context, format.kernel, format.kernel, {false, false})->shape;
  }

  const Variant* loaded(const Context& context, Kernel owner, Kernel step, Pruning pruning,
                        EntrySet entries) const {
    Variant* const found = variant(context, owner, step, pruning);
    return found != nullptr && found->load(context, *device_, entries) ? found : nullptr;
  }

  // `step` is the owner itself, or a transform that fills or empties its stacks. Null for the general path.
  Variant* variant(const Context& context, Kernel owner, Kernel step, Pruning pruning) const {
    if (!fusable_) return nullptr;
    const int role = step == owner ? 0 : step == Kernel::to_grid ? 1 : 2;
    Slot& slot = slots_[static_cast<int>(owner)][role][pruning.in ? 1 : 0][pruning.out ? 1 : 0];
    if (slot.ready) return slot.variant.get();
    if (context.on_gpu())
      gpu::require_not_capturing(context.queue(), "compile a kernel; run it once before the capture");
    const std::lock_guard<std::mutex> lock(slot.mutex);
    if (slot.ready) return slot.variant.get();
    if (role == 0) {
      const std::vector<Candidate> candidates = candidate_shapes(box, owner, pruning, device_->limits());
      if (!candidates.empty()) slot.variant = std::make_unique<Variant>(context, candidates.front().shape);
    } else if (const Variant* const pairs = variant(context, owner, owner, {false, false})) {
      slot.variant = std::make_unique<Variant>(context, stacked_shape(box, pairs->shape, step, pruning.in));
    }
    slot.ready = true;
    return slot.variant.get();
  }

  std::unique_ptr<Device> device_;
  bool fusable_;
  mutable Slot slots_[kernel_count][3][2][2];
};

}  // namespace

std::shared_ptr<Grid> make_grid_on(std::unique_ptr<Device> device, const Box& box, psikern_device place,
                                   bool never_compile) {
  return std::make_shared<GpuGrid>(std::move(device), box, place, never_compile);
}

}  // namespace psk::planewave
