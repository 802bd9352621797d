#pragma once

#include "planewave/cpu/line.hpp"
#include "planewave/plans.hpp"

namespace psk::planewave {

// Shares a job out among the threads, lays out the scratch memory, and takes each batch through the passes.
void run_on_cpu(Context& context, const Box& box, const std::array<Stages, 3>& stages, const Job& job);

}  // namespace psk::planewave
