// A grid on a GPU: compiles each kernel when it is first needed, and picks the path of a job.
#include <atomic>
#include <future>

#include "gpu/kernel_cache.hpp"
#include "planewave/gpu/compiled.hpp"
#include "planewave/gpu/general.hpp"
#include "planewave/gpu/planner.hpp"
#include "planewave/gpu/program.hpp"
#include "planewave/gpu/sphere.hpp"

namespace psk::planewave {
namespace {

// For uploads that no caller's context asked for.
class OwnContext {
 public:
  explicit OwnContext(int device)
      : current_(device), context_({device, stream_.get(), &gpu::open_device(device)}, {}) {}
  const Context& get() const { return context_; }

 private:
  gpu::CurrentDevice current_;
  gpu::OwnStream stream_;
  Context context_;
};

class GpuGrid : public Grid {
 public:
  GpuGrid(const Box& geometry, const Context& context, bool never_compile)
      : Grid(geometry, context.device()), fusable_(!never_compile && may_fuse(box)), general_(box) {}

  std::unique_ptr<Sphere> make_sphere(Sites sites) const override {
    auto sphere = std::make_unique<GpuSphere>(box, std::move(sites));
    const OwnContext context(device.index);
    if (fusable_) {
      sphere->tables(context.get(), sphere->within_bound);
    } else {
      sphere->points(context.get());
    }
    return sphere;
  }

  int prepare(Kernel kernel, const Sphere* sphere) const override {
    const OwnContext context(device.index);
    const bool pruned = sphere == nullptr || sphere->within_bound;
    if (fused(context.get(), kernel, pruned) != nullptr)
      return pruned ? PSIKERN_PATH_PRUNED : PSIKERN_PATH_UNPRUNED;
    if (sphere != nullptr) static_cast<const GpuSphere*>(sphere)->points(context.get());
    return PSIKERN_PATH_GENERAL;
  }

  void run(Context& context, const Job& job) const override {
    const FusedKernels* const kernels = fused(context, job.kernel, all_within_bound(job));
    if (kernels == nullptr) return general_.run(context, job);
    kernels->run(context, job);
  }

 private:
  struct Variant {
    std::mutex mutex;
    std::atomic<bool> ready{false};
    std::unique_ptr<FusedKernels> kernels;
  };

  // Null for the general path.
  const FusedKernels* fused(const Context& context, Kernel kernel, bool pruned) const {
    if (!fusable_) return nullptr;
    Variant& variant = variants_[static_cast<int>(kernel)][pruned ? 1 : 0];
    if (variant.ready) return variant.kernels.get();
    gpu::require_not_capturing(context.queue(), "compile a kernel; run it once before the capture");
    const std::lock_guard<std::mutex> lock(variant.mutex);
    if (!variant.ready) variant.kernels = compile(context, kernel, pruned);
    variant.ready = true;
    return variant.kernels.get();
  }

  std::unique_ptr<FusedKernels> compile(const Context& context, Kernel kernel, bool pruned) const {
    const gpu::Limits& limits = *context.queue().limits;
    const std::vector<Candidate> candidates = candidate_shapes(box, kernel, pruned, limits);
    if (candidates.empty()) return nullptr;
    const Shape& shape = candidates.front().shape;
    const auto cubin_of = [&](Pass pass) {
      return gpu::cached_cubin(program_of(shape, pass), limits.compute_capability);
    };
    auto meanwhile = std::async(cubin_of, Pass::columns);
    const std::optional<std::string> planes = cubin_of(Pass::planes);
    const std::optional<std::string> columns = meanwhile.get();
    if (!planes || !columns) return nullptr;
    return std::make_unique<CompiledKernels>(context, shape, pruned, *columns, *planes);
  }

  bool fusable_;
  GeneralPath general_;
  mutable Variant variants_[kernel_count][2];
};

}  // namespace

std::shared_ptr<Grid> make_gpu_grid(const Box& box, const Context& context, bool never_compile) {
  return std::make_shared<GpuGrid>(box, context, never_compile);
}

}  // namespace psk::planewave
