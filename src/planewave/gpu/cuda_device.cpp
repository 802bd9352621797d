// A real GPU: NVRTC's kernels, cuFFT and the precompiled steps.
#include <deque>
#include <future>
#include <list>
#include <mutex>

#include "gpu/fft.hpp"
#include "gpu/kernel_cache.hpp"
#include "gpu/module.hpp"
#include "planewave/gpu/general.hpp"
#include "planewave/gpu/program.hpp"

namespace psk::planewave {
namespace {

class CompiledEntry : public LoadedEntry {
 public:
  CompiledEntry(const Context& context, const Shape& shape, Entry entry, const std::string& cubin)
      : module_(context.queue(), cubin),
        function_(
            module_.function(name_of(entry), shape.occupancy(entry).threads, shape.shared_bytes(entry))) {}

  void launch(const Context& context, Index blocks, const void* arguments) const override {
    function_.launch(context.queue(), blocks, arguments);
  }

 private:
  gpu::Module module_;
  gpu::Function function_;
};

// cuFFT's plans cannot be shared between threads, and a context has one thread at a time. So each context
// leases a set, which passes to another once it has ended. It is made all at once, so that a call with more
// bands than an earlier one can be captured in a graph.
struct Lease : BoxTransforms {
  Lease(const gpu::Queue& queue, const Box& box) {
    for (const gpu::FftShape& shape : transform_shapes(box)) ffts.emplace_back(queue, shape, box.single);
  }

  Index work_bytes(int index) const override { return ffts[index].work_bytes(); }
  void run(const Context& context, int index, int sign, void* work, void* data) const override {
    ffts[index].run(context.queue(), sign, work, data);
  }

  std::deque<gpu::Fft> ffts;
  std::weak_ptr<const void> holder;
};

// Lives as long as its context.
struct Holder {
  explicit Holder(const Context& /*context*/) {}
  std::shared_ptr<const void> token = std::make_shared<char>();
};

class CudaDevice : public Device {
 public:
  CudaDevice(const Box& box, const gpu::Queue& queue)
      : box_(box), index_(queue.device), limits_(*queue.limits) {}

  gpu::Limits limits() const override { return limits_; }

  void with_own_context(const std::function<void(const Context&)>& body) const override {
    const gpu::CurrentDevice current(index_);
    const gpu::OwnStream stream;
    body(Context({index_, stream.get(), &gpu::open_device(index_)}, {}));
  }

  std::vector<std::unique_ptr<LoadedEntry>> load(const Context& context, const Shape& shape,
                                                 const std::vector<Entry>& entries) const override {
    gpu::require_not_capturing(context.queue(), "compile a kernel; run it once before the capture");
    std::vector<std::future<std::optional<std::string>>> cubins;
    cubins.reserve(entries.size());
    for (const Entry entry : entries) {
      cubins.push_back(std::async([&, entry] {
        return gpu::cached_cubin(program_of(shape, entry, kernel_headers()), limits_.compute_capability);
      }));
    }
    std::vector<std::unique_ptr<LoadedEntry>> loaded(entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (const auto cubin = cubins[i].get())
        loaded[i] = std::make_unique<CompiledEntry>(context, shape, entries[i], *cubin);
    }
    return loaded;
  }

  void start_loading(const Shape& shape, Entry entry) const override {
    gpu::start_caching(program_of(shape, entry, kernel_headers()), limits_.compute_capability);
  }

  const BoxTransforms& transforms_for(Context& context) const override {
    const std::shared_ptr<const void>& token = context.state<Holder>().token;
    const std::lock_guard<std::mutex> lock(mutex_);
    Lease* vacant = nullptr;
    for (Lease& lease : leases_) {
      if (lease.holder.expired()) vacant = &lease;
      if (lease.holder.lock() == token) return lease;
    }
    Lease& taken = vacant != nullptr ? *vacant : leases_.emplace_back(context.queue(), box_);
    taken.holder = token;
    return taken;
  }

  void launch(const Context& context, const Step& step) const override {
    launch_step(context.queue(), box_, step);
  }

 private:
  Box box_;
  int index_;
  gpu::Limits limits_;
  mutable std::mutex mutex_;
  mutable std::list<Lease> leases_;
};

}  // namespace

std::unique_ptr<Device> make_cuda_device(const Box& box, const gpu::Queue& queue) {
  return std::make_unique<CudaDevice>(box, queue);
}

std::shared_ptr<Grid> make_gpu_grid(const Box& box, const Context& context, bool never_compile) {
  return make_grid_on(make_cuda_device(box, context.queue()), box, context.device(), never_compile);
}

}  // namespace psk::planewave
