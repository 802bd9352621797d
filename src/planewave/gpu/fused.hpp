// The fused path: takes a job through the kernels of one shape, in batches.
#pragma once

#include "context/memory.hpp"
#include "planewave/gpu/shape.hpp"
#include "planewave/gpu/steps.hpp"
#include "planewave/job.hpp"

namespace psk::planewave {

// A subclass launches the kernels: on a GPU or, in tests, as loops on the host.
class FusedKernels {
 public:
  FusedKernels(const Context& context, const Shape& chosen, bool pruned, int multiprocessors);
  virtual ~FusedKernels() = default;

  void run(Context& context, const Job& job) const;

  const Shape shape;

 private:
  virtual void launch_columns(const Context& context, bool back, Index blocks,
                              const ColumnArguments& arguments) const = 0;
  virtual void launch_planes(const Context& context, Index blocks, const PlaneArguments& arguments) const = 0;
  virtual void launch(const Context& context, const AddPartialSums& step) const = 0;
  virtual void launch(const Context& context, const Unpack& step) const = 0;

  class Schedule;

  bool pruned_;
  int multiprocessors_;
  Table<char> twiddles_;
};

}  // namespace psk::planewave
