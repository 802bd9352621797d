// Runs the fused GPU kernels on the host, a phase at a time.
#pragma once

#include <vector>

#include "planewave/gpu/column_kernels.hpp"
#include "planewave/gpu/fused.hpp"
#include "planewave/gpu/plane_kernel.hpp"

namespace test {

// Odd blocks run their threads backwards, so that a missing barrier gives a wrong result.
struct HostBlock {
  int threads;
  bool backwards;

  template <class State>
  std::vector<State> registers() const {
    return std::vector<State>(threads);
  }

  template <class Body>
  __attribute__((noinline)) void each(Body&& body) const {
    for (int i = 0; i < threads; ++i) body(backwards ? threads - 1 - i : i);
  }

  template <class Body>
  void phase(Body&& body) const {
    each(body);
  }

  static void prefetch(const void* address) { (void)*static_cast<const volatile char*>(address); }
};

template <class Config>
class HostKernels : public psk::planewave::FusedKernels {
 public:
  // Few multiprocessors would give one group, and many give several.
  HostKernels(const psk::Context& context, bool pruned, int multiprocessors)
      : FusedKernels(context, Config::shape(), pruned, multiprocessors) {}

 private:
  using Real = typename Config::Real;
  static constexpr auto traits = psk::planewave::traits_of(Config::shape().kernel);

  // body(block, its index, its shared memory, which starts as NaN)
  template <class Body>
  static void for_blocks(psk::Index blocks, int threads, int shared_bytes, Body body) {
    for (unsigned index = 0; index < blocks; ++index) {
      std::vector<char> shared(shared_bytes, -1);
      HostBlock block = {threads, index % 2 == 1};
      body(block, index, shared.data());
    }
  }

  template <class Step>
  static void run_step(const Step& step) {
    for (psk::Index i = 0; i < step.size(); ++i) step.template at<Real>(i);
  }

  void launch_columns(const psk::Context& /*context*/, bool back, psk::Index blocks,
                      const psk::planewave::ColumnArguments& arguments) const override {
    for_blocks(blocks, shape.column_threads, shape.column_shared_bytes(),
               [&](HostBlock& block, unsigned index, void* shared) {
                 const psk::planewave::ColumnTile<Config> tile(arguments, back, index, shared);
                 if constexpr (traits.back) {
                   if (back) return tile.back(block);
                 }
                 if constexpr (traits.forward) tile.forward(block);
               });
  }

  void launch_planes(const psk::Context& /*context*/, psk::Index blocks,
                     const psk::planewave::PlaneArguments& arguments) const override {
    for_blocks(blocks, shape.plane_threads, shape.plane_shared_bytes(),
               [&](HostBlock& block, unsigned index, void* shared) {
                 psk::planewave::Plane<Config>(arguments, index, shared).run(block);
               });
  }

  void launch(const psk::Context& /*context*/, const psk::planewave::AddPartialSums& step) const override {
    run_step(step);
  }
  void launch(const psk::Context& /*context*/, const psk::planewave::Unpack& step) const override {
    run_step(step);
  }
};

}  // namespace test
