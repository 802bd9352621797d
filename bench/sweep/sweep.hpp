// Times shapes of the fused GPU kernels, for the fit behind the planner's cost model.
#pragma once

#include <map>

#include "planewave/gpu/cost.hpp"
#include "planewave/gpu/planner.hpp"
#include "psikern/context.hpp"

namespace bench::sweep {

using namespace psk::planewave;

struct Trial {
  Box box;
  Shape shape;
  Part part;
};

// Promising shapes that differ from each other: `count` for the planes, and with pairs as many for the turn.
std::vector<Trial> sample(const Box& box, Kernel kernel, const psk::gpu::Limits& limits, int count);

// Fills the kernel cache, on all cores.
void compile(const std::vector<Trial>& trials, const psk::gpu::Limits& limits);

// Picoseconds for each point of one unit, by the name of each kernel of the trial's part.
std::map<std::string, double> measure(psikern::context& ctx, const Trial& trial);

}  // namespace bench::sweep
