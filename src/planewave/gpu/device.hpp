// What the GPU paths need of a device. They are plain host code, so tests can supply a device that loops.
#pragma once

#include <functional>
#include <memory>

#include "planewave/gpu/planner.hpp"
#include "planewave/gpu/steps.hpp"

namespace psk::planewave {

// One entry of one shape, ready to run.
class LoadedEntry {
 public:
  virtual ~LoadedEntry() = default;
  // `arguments` are ArgumentsOf the entry.
  virtual void launch(const Context& context, Index blocks, const void* arguments) const = 0;
};

// Those of transform_shapes(), by their index. They work in place, with no factor.
class BoxTransforms {
 public:
  virtual ~BoxTransforms() = default;
  virtual Index work_bytes(int index) const = 0;
  virtual void run(const Context& context, int index, int sign, void* work, void* data) const = 0;
};

// It serves one grid.
class Device {
 public:
  virtual ~Device() = default;

  virtual gpu::Limits limits() const = 0;
  // Best first. A sweep of the shapes has its own.
  virtual std::vector<Candidate> shapes(const Box& box, Kernel kernel, Pruning pruning) const {
    return candidate_shapes(box, kernel, pruning, limits());
  }
  // body(a context), for uploads that no caller's context asked for.
  virtual void with_own_context(const std::function<void(const Context&)>& body) const = 0;
  // In the order of `entries`; null for one that cannot be had.
  virtual std::vector<std::unique_ptr<LoadedEntry>> load(const Context& context, const Shape& shape,
                                                         const std::vector<Entry>& entries) const = 0;
  // Begins what takes long in that, and returns.
  virtual void start_loading(const Shape& /*shape*/, Entry /*entry*/) const {}
  virtual const BoxTransforms& transforms_for(Context& context) const = 0;
  virtual void launch(const Context& context, const Step& step) const = 0;
};

std::unique_ptr<Device> make_cuda_device(const Box& box, const gpu::Queue& queue);

std::shared_ptr<Grid> make_grid_on(std::unique_ptr<Device> device, const Box& box, psikern_device place,
                                   bool never_compile);

}  // namespace psk::planewave
