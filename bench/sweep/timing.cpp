// Runs an operator on a device that has one shape, and launches only the kernels that are being timed.
#include <cuda_runtime_api.h>

#include <algorithm>

#include "gpu/kernel_cache.hpp"
#include "planewave/gpu/device.hpp"
#include "planewave/gpu/program.hpp"
#include "planewave/problem.hpp"
#include "psikern/buffer.hpp"
#include "psikern/exchange.hpp"
#include "sweep/sweep.hpp"

namespace bench::sweep {
namespace {

using psk::Context;
using Times = std::map<std::string, double>;

std::vector<Entry> entries_of(const Trial& trial) {
  const KernelTraits traits = traits_of(trial.shape.kernel);
  if (trial.part == Part::turn) return {Entry::turn};
  if (traits.pairs()) return {Entry::pairs_out, Entry::turned_pairs_in};
  std::vector<Entry> entries = {Entry::columns_in, Entry::planes};
  if (trial.shape.split()) entries.push_back(Entry::lines_in);
  if (trial.shape.split() && traits.to_sphere) entries.push_back(Entry::lines_out);
  if (traits.to_sphere) entries.push_back(Entry::columns_out);
  return entries;
}

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

// Events around each launch, which are read once all have ended.
class Stopwatch {
 public:
  template <class Launch>
  void time(const char* name, const Context& context, const Launch& launch) {
    const auto now = [&] {
      cudaEvent_t event = nullptr;
      check(cudaEventCreate(&event));
      check(cudaEventRecord(event, static_cast<cudaStream_t>(context.queue().stream)));
      return event;
    };
    cudaEvent_t start = now();
    launch();
    laps_.push_back({name, start, now()});
  }

  Times milliseconds() {
    Times sums;
    for (const Lap& lap : std::exchange(laps_, {})) {
      float time = 0;
      check(cudaEventSynchronize(lap.end));
      check(cudaEventElapsedTime(&time, lap.start, lap.end));
      check(cudaEventDestroy(lap.start));
      check(cudaEventDestroy(lap.end));
      sums[lap.name] += time;
    }
    return sums;
  }

 private:
  struct Lap {
    const char* name;
    cudaEvent_t start, end;
  };
  std::vector<Lap> laps_;
};

struct TimedEntry : LoadedEntry {
  void launch(const Context& context, Index blocks, const void* arguments) const override {
    if (real) watch->time(name, context, [&] { real->launch(context, blocks, arguments); });
  }

  std::unique_ptr<LoadedEntry> real;
  const char* name = nullptr;
  Stopwatch* watch = nullptr;
};

class TimingDevice : public Device {
 public:
  TimingDevice(const Trial& trial, const psk::gpu::Queue& queue, Stopwatch& watch)
      : trial_(trial), real_(make_cuda_device(trial.box, queue)), watch_(watch) {}

  psk::gpu::Limits limits() const override { return real_->limits(); }
  std::vector<Candidate> shapes(const Box& /*box*/, Kernel /*kernel*/, Pruning /*pruning*/) const override {
    return {{trial_.shape, 0}};
  }
  void with_own_context(const std::function<void(const Context&)>& body) const override {
    real_->with_own_context(body);
  }
  const BoxTransforms& transforms_for(Context& context) const override {
    return real_->transforms_for(context);
  }
  void launch(const Context& context, const Step& step) const override { real_->launch(context, step); }

  std::vector<std::unique_ptr<LoadedEntry>> load(const Context& context, const Shape& shape,
                                                 const std::vector<Entry>& entries) const override {
    const std::vector<Entry> timed = entries_of(trial_);
    std::vector<std::unique_ptr<LoadedEntry>> loaded;
    for (const Entry entry : entries) {
      auto one = std::make_unique<TimedEntry>();
      one->name = name_of(entry);
      one->watch = &watch_;
      if (shape.kernel == trial_.shape.kernel && std::count(timed.begin(), timed.end(), entry) > 0)
        one->real = std::move(real_->load(context, shape, {entry}).front());
      loaded.push_back(std::move(one));
    }
    return loaded;
  }

 private:
  const Trial& trial_;
  std::unique_ptr<Device> real_;
  Stopwatch& watch_;
};

// The operands of one box. Exchange's stacks are never filled, and hold what the sweep left in scratch
// memory.
template <class Real>
class Operands {
 public:
  Operands(psikern::context& ctx, const Box& of_box)
      : box(of_box),
        extents_{box.caller_extent(0), box.caller_extent(1), box.caller_extent(2)},
        waves_(planewave::ellipsoid_in(extents_)),
        bands_(std::clamp<Index>((Index{1} << 29) / box.points(), 8, 128)),
        psi_(random<std::complex<Real>>(ctx, {bands_, waves_.plane_waves()})),
        out_(ctx, {bands_, waves_.plane_waves()}),
        weights_(random<Real>(ctx, bands_)),
        field_(random<Real>(ctx, extents_)),
        coulomb_(ctx, extents_, inscribed_ones()) {}

  Times time(psikern::context& ctx, const Trial& trial) {
    constexpr int samples = 3;
    Stopwatch watch;
    psikern::grid_options options;
    options.precision = box.single ? psikern::precision::float32 : psikern::precision::float64;
    const psikern::grid grid(ctx, extents_, options);
    const_cast<psikern_grid*>(grid.handle())->plan =
        make_grid_on(std::make_unique<TimingDevice>(trial, ctx.handle()->queue(), watch), box,
                     ctx.handle()->device(), false);
    const psikern::sphere sphere(grid, psikern::view(waves_.miller.data(), {waves_.plane_waves(), 3}));
    Times best;
    for (int sample = 0; sample < samples; ++sample) {
      const auto points = static_cast<double>(run(ctx, sphere, trial.shape.kernel) * box.points());
      for (const auto& [name, time] : watch.milliseconds())
        best[name] = std::min(1e9 * time / points, sample == 0 ? HUGE_VAL : best[name]);
    }
    return best;
  }

  const Box box;

 private:
  template <class T>
  static psikern::buffer<T> random(psikern::context& ctx, const psikern::shape& extents) {
    psikern::buffer<T> values(ctx, extents);
    std::vector<T> host(values.size());
    for (std::size_t i = 0; i < host.size() * sizeof(T) / sizeof(Real); ++i)
      reinterpret_cast<Real*>(host.data())[i] = static_cast<Real>(random_real(1, static_cast<Index>(i)));
    values.upload(ctx, host.data(), values.size());
    return values;
  }

  std::vector<Real> inscribed_ones() const {
    std::vector<Real> ones(box.points());
    for (const int slot : planewave::inscribed_ellipsoid_in(extents_).slots) ones[slot] = 1;
    return ones;
  }

  // Returns the number of units.
  Index run(psikern::context& ctx, const psikern::sphere& sphere, Kernel kernel) {
    if (kernel == Kernel::density) psikern::accumulate_density(ctx, sphere, psi_, weights_, field_);
    if (kernel == Kernel::potential) psikern::apply_potential(ctx, sphere, field_, psi_, out_);
    if (kernel != Kernel::exchange) return bands_;
    const Index count = box.points() < 1 << 20 ? 16 : 8;
    const auto some = [&](auto& array) { return array.view().slice(0, 0, count); };
    psikern::apply_exchange(ctx, sphere, some(psi_), sphere, some(psi_), some(weights_), coulomb_,
                            some(out_));
    return count * count;
  }

  planewave::Extents extents_;
  planewave::Problem waves_;
  Index bands_;
  psikern::buffer<std::complex<Real>> psi_, out_;
  psikern::buffer<Real> weights_, field_, coulomb_;
};

template <class Real>
Times measure_in(psikern::context& ctx, const Trial& trial) {
  // Never destroyed, since CUDA may have ended by then.
  static auto& operands = *new std::optional<Operands<Real>>;
  if (!operands || operands->box.extent != trial.box.extent) operands.emplace(ctx, trial.box);
  return operands->time(ctx, trial);
}

}  // namespace

void compile(const std::vector<Trial>& trials, const psk::gpu::Limits& limits) {
  std::map<std::string, psk::gpu::Program> by_source;
  for (const Trial& trial : trials) {
    for (const Entry entry : entries_of(trial)) {
      const psk::gpu::Program program = program_of(trial.shape, entry, kernel_headers());
      by_source[program.source] = program;
    }
  }
  const std::vector<std::pair<std::string, psk::gpu::Program>> programs(by_source.begin(), by_source.end());
#pragma omp parallel for schedule(dynamic)
  for (const auto& program : programs) psk::gpu::cached_cubin(program.second, limits.compute_capability);
}

Times measure(psikern::context& ctx, const Trial& trial) {
  return trial.box.single ? measure_in<float>(ctx, trial) : measure_in<double>(ctx, trial);
}

}  // namespace bench::sweep
