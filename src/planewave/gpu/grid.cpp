// A grid on a GPU: plans each variant when it is first needed, and picks the path of a job.
#include <map>
#include <tuple>

#include "planewave/gpu/fused.hpp"
#include "planewave/gpu/general.hpp"
#include "planewave/gpu/planner.hpp"

namespace psk::planewave {
namespace {

const Bounds& bounds_of(const Box& box, const Sphere* sphere) {
  return sphere == nullptr ? box.bound : static_cast<const GpuSphere*>(sphere)->bounds;
}

// A pair density fills the box, whatever the sphere that it is taken to.
Pruning pruning_of(const Box& box, const Job& job) {
  if (traits_of(job.kernel).pairs()) return unpruned(box);
  const Bounds in = wider(bounds_of(box, job.in_sphere[0]), bounds_of(box, job.in_sphere[1]));
  const Bounds out = bounds_of(box, job.out_sphere);
  return {job.passes.has(Pass::columns_in) ? in : out, job.passes.has(Pass::columns_out) ? out : in};
}

class GpuGrid : public Grid {
 public:
  GpuGrid(std::unique_ptr<Device> runner, const Box& geometry, psikern_device place, bool never_compile)
      : Grid(geometry, place), device_(std::move(runner)), fusable_(!never_compile && may_fuse(box)) {}

  std::unique_ptr<Sphere> make_sphere(Sites sites) const override {
    return with_tables(std::make_unique<GpuSphere>(box, std::move(sites)));
  }

  std::vector<std::unique_ptr<const Sphere>> make_spheres(std::vector<Sites> lists,
                                                          int count) const override {
    std::vector<std::unique_ptr<const Sphere>> one;
    one.push_back(with_tables(std::make_unique<GpuSphere>(box, std::move(lists), count)));
    return one;
  }

  int prepare_kernel(Kernel kernel, const Sphere* sphere) const override {
    const Bounds& bounds = bounds_of(box, sphere);
    int path = bounds == box.bound ? PSIKERN_PATH_PRUNED : PSIKERN_PATH_UNPRUNED;
    device_->with_own_context([&](const Context& context) {
      start_loading(context, kernel, bounds);
      const auto load = [&](Variant& variant, EntrySet entries) {
        return variant.load(context, *device_, entries);
      };
      if (for_usual_entries(context, kernel, bounds, load)) return;
      if (sphere != nullptr) static_cast<const GpuSphere*>(sphere)->box_tables(context);
      path = PSIKERN_PATH_GENERAL;
    });
    return path;
  }

  void prepare_in_background(Kernel kernel, const Sphere* sphere) const override {
    device_->with_own_context(
        [&](const Context& context) { start_loading(context, kernel, bounds_of(box, sphere)); });
  }

  StackFormat stack_format(const Context& context, Kernel kernel, bool general) const override {
    const Variant* const pairs = general ? nullptr : variant(context, kernel, kernel, unpruned(box));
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
  using Key = std::tuple<Kernel, Kernel, Bounds, Bounds>;

  struct Slot {
    std::mutex mutex;
    std::atomic<bool> ready{false};
    std::unique_ptr<Variant> variant;
  };

  Needs carry_out(Context& context, const Job& job, Intent intent) const override {
    if (job.format == nullptr || !job.format->general) {
      const Pruning pruning = pruning_of(box, job);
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

  std::unique_ptr<Sphere> with_tables(std::unique_ptr<GpuSphere> sphere) const {
    device_->with_own_context([&](const Context& context) {
      if (fusable_) {
        sphere->tables(context, sphere->bounds);
      } else {
        sphere->box_tables(context);
      }
    });
    return sphere;
  }

  // visit(variant, entries) for what the operator takes without factors, for as long as that returns true.
  template <class Visit>
  bool for_usual_entries(const Context& context, Kernel kernel, const Bounds& bounds,
                         const Visit& visit) const {
    const auto take = [&](Kernel step, Pruning pruning, EntrySet entries) {
      Variant* const found = variant(context, kernel, step, pruning);
      return found != nullptr && visit(*found, entries | line_entries(found->shape));
    };
    const auto take_transform = [&](Kernel step) {
      const KernelTraits traits = traits_of(step);
      return take(step, {bounds, bounds},
                  only(Entry::planes) | (traits.from_sphere ? only(Entry::columns_in) : 0) |
                      (traits.to_sphere ? only(Entry::columns_out) : 0));
    };
    if (!traits_of(kernel).pairs()) return take_transform(kernel);
    return take(kernel, unpruned(box),
                only(Entry::pairs_out) | only(Entry::turn) | only(Entry::turned_pairs_in)) &&
           take_transform(Kernel::to_grid) && take_transform(Kernel::to_sphere);
  }

  void start_loading(const Context& context, Kernel kernel, const Bounds& bounds) const {
    for_usual_entries(context, kernel, bounds, [&](const Variant& variant, EntrySet entries) {
      variant.start_loading(*device_, entries);
      return true;
    });
  }

  const Shape& shape_of(const Context& context, const StackFormat& format) const {
    return variant(context, format.kernel, format.kernel, unpruned(box))->shape;
  }

  const Variant* loaded(const Context& context, Kernel owner, Kernel step, Pruning pruning,
                        EntrySet entries) const {
    Variant* const found = variant(context, owner, step, pruning);
    return found != nullptr && found->load(context, *device_, entries | line_entries(found->shape)) ? found
                                                                                                    : nullptr;
  }

  // `step` is the owner itself, or a transform that fills or empties its stacks. Null for the general path.
  Variant* variant(const Context& context, Kernel owner, Kernel step, Pruning pruning) const {
    if (!fusable_) return nullptr;
    Slot& slot = slot_for({owner, step, pruning.in, pruning.out});
    if (slot.ready) return slot.variant.get();
    if (context.on_gpu())
      gpu::require_not_capturing(context.queue(), "compile a kernel; run it once before the capture");
    const std::lock_guard<std::mutex> lock(slot.mutex);
    if (slot.ready) return slot.variant.get();
    if (step == owner) {
      const std::vector<Candidate> candidates = device_->shapes(box, owner, pruning);
      if (!candidates.empty()) slot.variant = std::make_unique<Variant>(context, candidates.front().shape);
    } else if (const Variant* const pairs = variant(context, owner, owner, unpruned(box))) {
      slot.variant = std::make_unique<Variant>(context, stacked_shape(box, pairs->shape, step, pruning.in));
    }
    slot.ready = true;
    return slot.variant.get();
  }

  Slot& slot_for(const Key& key) const {
    const std::lock_guard<std::mutex> lock(mutex_);
    return slots_[key];
  }

  std::unique_ptr<Device> device_;
  bool fusable_;
  mutable std::mutex mutex_;
  mutable std::map<Key, Slot> slots_;
};

}  // namespace

std::shared_ptr<Grid> make_grid_on(std::unique_ptr<Device> device, const Box& box, psikern_device place,
                                   bool never_compile) {
  return std::make_shared<GpuGrid>(std::move(device), box, place, never_compile);
}

}  // namespace psk::planewave
